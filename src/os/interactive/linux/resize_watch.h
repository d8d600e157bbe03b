/* Hearing that the terminal has been resized. */
#pragma once

#include "os/stream.h"

/* Can be released when zeroed. */
typedef struct ResizeWatch {
    Stream notices;
} ResizeWatch;

/* Every other thread must have been started by os/thread.h. */
void resize_watch_init(ResizeWatch *watch);
void resize_watch_deinit(ResizeWatch *watch);

/* It is ready when resize_watch_take would give true. */
Waitable resize_watch_waitable(const ResizeWatch *watch);

/* Whether the terminal has been resized since the last call. Does not wait. */
bool resize_watch_take(const ResizeWatch *watch);
