/* A limit on the address space of this process, as `ulimit -v` sets. */
#pragma once

#include <stddef.h>

/* The bytes of address space that the process may use, or SIZE_MAX. */
size_t memory_limit(void);

/* Keeps threads from using up such a limit with heaps of their own. Call it before they start. */
void memory_fit_limit(void);
