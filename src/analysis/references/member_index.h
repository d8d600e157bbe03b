/* Finds the fields and methods of a type by their names. Each type is indexed when it is first
 * searched. A zeroed index is ready. */
#pragma once

#include "base/effort.h"
#include "base/map.h"
#include "format/metadata/reader.h"

typedef struct MemberIndex {
    Map by_name, indexed_types;
    size_t members;
    Arena arena;
} MemberIndex;

/* A list of the members of one name, in row order. */
typedef struct MemberChain {
    uint32_t row;
    const struct MemberChain *next;
} MemberChain;

void member_index_deinit(MemberIndex *index);

/* `table` is TABLE_FIELD or TABLE_METHOD, and `type` a TypeDef row. Null if there is none. */
const MemberChain *member_index_find(MemberIndex *index, const Metadata *metadata, Table table,
                                     uint32_t type, Span name, Effort *effort);
