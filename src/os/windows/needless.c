/* What Windows has no need of, or no way to do. None of it changes a result. */
#include "os/faults.h"
#include "os/memory_limit.h"
#include "os/pages.h"
#include "os/system.h"

/* A mapped file cannot be cut short, and there is no limit on a file's size. */

void system_copy_in_place(Span mapped)
{
    (void)mapped;
}

void faults_catch_for_mapped_files(void (*end)(const char *path))
{
    (void)end;
}

void faults_survive_file_size_limit(void)
{
}

/* A process has no limit on its address space. */

size_t memory_limit(void)
{
    return SIZE_MAX;
}

void memory_fit_limit(void)
{
}

/* Advice that Linux takes. */

void pages_let_go(Span mapped)
{
    (void)mapped;
}

void pages_claim(void *zeros, size_t size)
{
    (void)zeros;
    (void)size;
}

void pages_prefer_huge(void *block, size_t size)
{
    (void)block;
    (void)size;
}

void pages_populate(void *block, size_t size)
{
    (void)block;
    (void)size;
}

void system_spread_thread(uv_thread_t thread)
{
    (void)thread;
}
