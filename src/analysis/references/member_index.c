#include "analysis/references/member_index.h"

#include "base/digest.h"

enum {
    LONGEST_USUAL_NAME = 1024
};

void member_index_deinit(MemberIndex *index)
{
    map_deinit(&index->by_name);
    map_deinit(&index->indexed_types);
    arena_deinit(&index->arena);
}

/* A small input may refer to a large type, so indexing is not charged to the budget unless the
 * metadata is pathological: types whose member lists overlap, or members with very long names. */
static size_t cost_of_member(MemberIndex *index, const Metadata *metadata, Span name)
{
    bool is_shared = ++index->members > metadata->rows[TABLE_FIELD] + metadata->rows[TABLE_METHOD];
    return (is_shared ? EFFORT_OF_KEEPING * sizeof(MapEntry) : 0) +
           (name.size > LONGEST_USUAL_NAME ? name.size : 0);
}

/* `owner` packs the members' table with the TypeDef row of their type. */
static void add_members(MemberIndex *index, const Metadata *metadata, Token owner, Effort *effort)
{
    bool are_fields = token_table(owner) == TABLE_FIELD;
    Rows rows =
        metadata_list(metadata, are_fields ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS, token_row(owner));
    for (uint32_t left = rows_count(rows); left > 0; left--) {
        uint32_t row = rows_at(rows, left - 1);
        Span name = metadata_string(metadata, are_fields ? FIELD_NAME : METHOD_NAME, row);
        effort_spend(effort, cost_of_member(index, metadata, name));
        Fingerprint key = fingerprint_of(name, owner);
        MapEntry *entry = map_insert(&index->by_name, MAP_KEY(key));
        MemberChain *first = ARENA_NEW(&index->arena, MemberChain, 1);
        *first = (MemberChain){row, entry->pointer};
        entry->pointer = first;
    }
}

const MemberChain *member_index_find(MemberIndex *index, const Metadata *metadata, Table table,
                                     uint32_t type, Span name, Effort *effort)
{
    Token owner = token_make(table, type);
    if (!effort_spend(effort, EFFORT_OF_STEP + name.size))
        return NULL;
    if (!map_insert(&index->indexed_types, MAP_KEY(owner))->value++)
        add_members(index, metadata, owner, effort);
    Fingerprint key = fingerprint_of(name, owner);
    return map_get_pointer(&index->by_name, MAP_KEY(key));
}
