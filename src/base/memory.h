/* Heap allocation that cannot fail.
 *
 * Counts read from input are checked against the input's size before they reach these functions, so
 * running out of memory is never the input's doing, and it ends the process. */
#pragma once

#include <stddef.h>

/* The result is zeroed, and never null. */
void *memory_allocate(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);

/* For CLEANUP, on a variable of any pointer type. */
void memory_release(void *address_of_pointer);

/* Reports a failed allocation: calls the handler set by memory_when_exhausted, or else aborts. */
_Noreturn void memory_exhausted(void);
void memory_when_exhausted(void (*end)(void));

/* Says that all of a block is about to be written. That does nothing until a program has named a
 * function which tells the system so. */
void memory_will_fill(void *block, size_t size);
void memory_when_filling(void (*advise)(void *block, size_t size));
