#include "target/launch/stray_reads.h"

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
    PAGE = 4096,
    NULL_REACH = 1 << 16, /* A fault below this comes from a null pointer. */
};

static struct sigaction earlier_action;

/* A write to the page still faults. */
static bool map_zeros_at(char *address)
{
    return (uintptr_t)address >= NULL_REACH &&
           mmap(address - (uintptr_t)address % PAGE, PAGE, PROT_READ,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != MAP_FAILED;
}

/* Any other fault recurs on return, and then meets the earlier handler. */
static void on_fault(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (details->si_code != SEGV_MAPERR || !map_zeros_at(details->si_addr))
        sigaction(number, &earlier_action, NULL);
}

void forgive_stray_reads(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &earlier_action);
}
