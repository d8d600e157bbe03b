/* Keeps the runtime's debugging library from taking us down.
 *
 * It waits for a process without any time limit, and when one dies in the middle of a call, it may
 * deadlock or crash. So each call into it can be walked away from. The library is then lost: its
 * locks are held for good, and every later call fails at once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CALL_WORD_COUNT = 7
};

/* All the library's methods take integers and pointers, and ignore any that they do not need. */
typedef int32_t WordMethod(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                           uintptr_t);

/* Starts to catch faults, and to count the calls of this thread. */
void containment_begin(void);

/* Fails if the library is lost, or becomes so. */
bool contained_call(WordMethod *method, const uintptr_t words[CALL_WORD_COUNT], int32_t *result);

bool library_is_lost(void);

/* On any stack that holds a runtime-async frame, the library of .NET 10 reads that method's
 * signature at the target's address, but in our process. While this is on, such a read finds zeros,
 * which costs only that frame's variables. */
void containment_forgive_stray_reads(bool is_on);

/* For another thread. The first gives a number for the call that is under way, or zero if none is;
 * the second makes that call fail. */
uint64_t contained_call_number(void);
void contained_call_abandon(void);
