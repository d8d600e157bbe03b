/* Advice to the system about memory. It changes no result, only what that costs. */
#pragma once

#include "base/span.h"

/* For part of a file that is mapped to be read, and for no other memory: the process stops holding
 * those pages, and reads them from the system's cache if it needs them again. */
void pages_let_go(Span mapped);

/* Writes to fresh memory that would otherwise be read first. A read maps the system's page of
 * zeros, and to replace that later interrupts every thread. */
void pages_claim(void *zeros, size_t size);

/* Has the system supply all pages of a block at once, which costs half as much as a fault for each.
 * It is meant for memory_when_filling. */
void pages_populate(void *block, size_t size);

/* For a block of many megabytes that will be filled from its start: has the system supply it in
 * huge pages, which takes far fewer faults. */
void pages_prefer_huge(void *block, size_t size);
