/* The compact numbers and tables of a ReadyToRun image. Failure is the cursor's, and is sticky. */
#pragma once

#include "base/cursor.h"

/* The low bits of the first byte say how many follow. */
uint32_t r2r_unsigned(Cursor *cursor);

/* A sparse array. Each block of 16 elements is a small binary tree. */
typedef struct R2rArray {
    Span bytes; /* From the blocks' offsets on. */
    uint32_t count;
    unsigned offset_size;
    bool failed;
} R2rArray;

R2rArray r2r_array(Span section);

/* Puts a cursor over the array at an element. False if there is none at that index. */
bool r2r_array_get(R2rArray *array, uint32_t index, Cursor *element);

/* A walk over all the entries of a hash table. */
typedef struct R2rEntries {
    Span bytes;     /* From the buckets' offsets on. */
    Cursor buckets; /* What is left of their contents. */
    size_t unread;
    bool failed;
} R2rEntries;

R2rEntries r2r_entries(Span section);

/* False after the last, or after a failure. */
bool r2r_entries_next(R2rEntries *entries, Cursor *entry);

/* Takes back the cursor of an entry that was read. No two entries share bytes, so this fails if
 * they add up to more than the table has, which bounds the work. */
void r2r_entries_finish(R2rEntries *entries, const Cursor *entry);

/* Bits from the lowest up, as debug information is written. */
typedef struct R2rBits {
    Cursor cursor;
    uint64_t held;
    unsigned held_count;
} R2rBits;

/* At most 32. */
uint32_t r2r_bits(R2rBits *bits, unsigned count);

/* A number in nibbles, each with three of its bits and one that says whether more follow. */
uint32_t r2r_nibbles(R2rBits *bits);

/* Passes over the rest of the present byte. */
void r2r_bits_align(R2rBits *bits);
