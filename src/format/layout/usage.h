/* Which references and strings of a module its text mentions. The layout must hold the others. */
#pragma once

#include <stdatomic.h>

#include "format/metadata/reader.h"

/* Any number of threads may mark tokens at once. */
typedef struct Usage {
    const Metadata *metadata;
    atomic_bool *rows[TABLE_COUNT]; /* By row, for the tables whose rows the layout places. */
    atomic_bool *strings;           /* By offset in the heap. */
    Arena arena;
} Usage;

void usage_init(Usage *usage, const Metadata *metadata);
void usage_deinit(Usage *usage);

/* A token of any other kind, or one out of range, is ignored and counts as unused. */
void usage_mark(const Usage *usage, Token token);
bool usage_has(const Usage *usage, Token token);

/* The tables whose rows the layout places, each after those that its rows' parents lie in. */
enum {
    SLOTTED_TABLE_COUNT = 5
};
extern const Table slotted_tables[SLOTTED_TABLE_COUNT];
