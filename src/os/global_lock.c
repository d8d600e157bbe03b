#include "os/global_lock.h"

#include <stdbool.h>
#include <uv.h>

#include "base/memory.h"

static uv_mutex_t mutex;

static void create_mutex(void)
{
    if (uv_mutex_init_recursive(&mutex) != 0)
        memory_exhausted();
}

void global_lock(void)
{
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, create_mutex);
    uv_mutex_lock(&mutex);
}

void global_unlock(void)
{
    uv_mutex_unlock(&mutex);
}

void run_once(Once *once, void (*initialise)(void))
{
    if (*once)
        return;
    global_lock();
    if (!*once)
        initialise();
    *once = true;
    global_unlock();
}
