/* One lock for the few tables that all threads of the process share. It is held only briefly, and
 * a thread that holds it may take it again. */
#pragma once

#include <stdatomic.h>

void global_lock(void);
void global_unlock(void);

/* A static Once needs no initialiser. */
typedef atomic_bool Once;

/* Calls `initialise` if no thread has yet. No thread returns from this before that call has
 * finished. */
void run_once(Once *once, void (*initialise)(void));
