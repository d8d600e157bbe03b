/* What Linux and macOS each do in their own way, beyond POSIX. A function that fails sets errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Gives a name to a file from system_open_unnamed. */
bool link_unnamed(int descriptor, const char *path);

/* Swaps the names of two files in one step. */
bool exchange_files(const char *path, const char *other);

/* Runs a function to its end with all signals blocked, and gives its result, from 0 to 255. On
 * Linux that goes on even if this process or its group is killed meanwhile, since it is done by
 * another process that shares the memory. So it must be brief, need little stack, and neither
 * allocate nor take a lock. EINTR means that the other process was killed. */
int run_despite_kills(int (*work)(void *), void *argument);

/* For the child of a fork: has it killed when its parent ends, where the system can do that. */
void die_with_parent(void);

/* Lets the C library's heaps hold no more than that much address space in reserve. */
void limit_heaps(size_t reserve);

/* These ask for all of the pages at once, and for huge ones, where the system can supply them so.
 */
void populate_pages(void *start, size_t size);
void advise_huge_pages(void *start, size_t size);
