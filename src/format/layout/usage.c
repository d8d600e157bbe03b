#include "format/layout/usage.h"

const Table slotted_tables[SLOTTED_TABLE_COUNT] = {
    TABLE_TYPE_REF, TABLE_TYPE_SPEC, TABLE_MEMBER_REF, TABLE_METHOD_SPEC, TABLE_STAND_ALONE_SIG};

void usage_init(Usage *usage, const Metadata *metadata)
{
    *usage = (Usage){.metadata = metadata};
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++)
        usage->rows[slotted_tables[i]] =
            ARENA_NEW(&usage->arena, atomic_bool, metadata->rows[slotted_tables[i]] + 1);
    usage->strings = ARENA_NEW(&usage->arena, atomic_bool, metadata->user_strings.size);
}

void usage_deinit(Usage *usage)
{
    arena_deinit(&usage->arena);
}

static atomic_bool *mark_of(const Usage *usage, Token token)
{
    uint32_t row = token_row(token);
    if (token_table(token) == TABLE_USER_STRING)
        return row < usage->metadata->user_strings.size ? &usage->strings[row] : NULL;
    return metadata_has(usage->metadata, token) && usage->rows[token_table(token)]
               ? &usage->rows[token_table(token)][row]
               : NULL;
}

void usage_mark(const Usage *usage, Token token)
{
    atomic_bool *mark = mark_of(usage, token);
    if (mark)
        atomic_store_explicit(mark, true, memory_order_relaxed);
}

bool usage_has(const Usage *usage, Token token)
{
    atomic_bool *mark = mark_of(usage, token);
    return mark && atomic_load_explicit(mark, memory_order_relaxed);
}
