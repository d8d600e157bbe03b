#include "os/thread.h"

#include <stdlib.h>

#include "base/memory.h"
#include "os/system.h"

struct OsThread {
    uv_thread_t handle;
};

struct Semaphore {
    uv_sem_t handle;
};

OsThread *os_thread_start(void (*run)(void *argument), void *argument, Error *error)
{
    OsThread *thread = memory_allocate(1, sizeof *thread);
    int result = system_start_background_thread(&thread->handle, run, argument);
    if (result == 0)
        return thread;
    error_format(error, "cannot start a thread: %s", strerror(system_errno_of(result)));
    free(thread);
    return NULL;
}

void os_thread_join(OsThread *thread)
{
    uv_thread_join(&thread->handle);
    free(thread);
}

Semaphore *thread_semaphore_create(void)
{
    Semaphore *semaphore = memory_allocate(1, sizeof *semaphore);
    if (uv_sem_init(&semaphore->handle, 0) != 0)
        memory_exhausted();
    return semaphore;
}

void thread_semaphore_destroy(Semaphore *semaphore)
{
    uv_sem_destroy(&semaphore->handle);
    free(semaphore);
}

void thread_semaphore_post(Semaphore *semaphore)
{
    uv_sem_post(&semaphore->handle);
}

void thread_semaphore_wait(Semaphore *semaphore)
{
    uv_sem_wait(&semaphore->handle);
}
