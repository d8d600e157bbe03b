/* The NativeFormat encodings of a ReadyToRun image: integers, arrays and hash tables. As with a
 * Cursor, a failure is sticky and can be checked once at the end. */
#pragma once

#include "base/cursor.h"

/* Reads a variable-length integer. The low bits of its first byte say how many bytes follow. */
uint32_t r2r_unsigned(Cursor *cursor);

/* A sparse array. Each block of 16 elements is a small binary tree. */
typedef struct R2rArray {
    Span bytes; /* Starts at the table of block offsets. */
    uint32_t count;
    unsigned offset_size;
    bool failed;
} R2rArray;

R2rArray r2r_array(Span section);

/* Sets `element` to a cursor at the element with this index. Returns false if there is none. */
bool r2r_array_get(R2rArray *array, uint32_t index, Cursor *element);

/* A walk over all the entries of a hash table. */
typedef struct R2rEntries {
    Span bytes;     /* Starts at the table of bucket offsets. */
    Cursor buckets; /* The bucket contents that remain to be read. */
    size_t unread;
    bool failed;
} R2rEntries;

R2rEntries r2r_entries(Span section);

/* False after the last, or after a failure. */
bool r2r_entries_next(R2rEntries *entries, Cursor *entry);

/* Accounts for the bytes that were read from an entry. Entries cannot overlap, so the walk fails if
 * their total exceeds the table's size. That bounds the work. */
void r2r_entries_finish(R2rEntries *entries, const Cursor *entry);

/* A reader of bits, least significant first, which is how debug information is encoded. */
typedef struct R2rBits {
    Cursor cursor;
    uint64_t held;
    unsigned held_count;
} R2rBits;

/* Reads `count` bits, at most 32. */
uint32_t r2r_bits(R2rBits *bits, unsigned count);

/* Reads a nibble-encoded number: each nibble has three value bits and a continuation bit. */
uint32_t r2r_nibbles(R2rBits *bits);

/* Passes over the rest of the present byte. */
void r2r_bits_align(R2rBits *bits);
