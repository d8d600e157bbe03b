/* The types of one module, by name. A zeroed TypeIndex is ready, and fills itself on first use. */
#pragma once

#include "base/map.h"
#include "format/metadata/reader.h"

typedef struct TypeIndex {
    Map defined, exported;
} TypeIndex;

void type_index_deinit(TypeIndex *index);

/* The TypeDef row with this name, as in List`1, or zero. `enclosing` is zero for a top-level
 * type. */
uint32_t type_index_defined(TypeIndex *index, const Metadata *metadata, uint32_t enclosing,
                            Span space, Span name);

/* The ExportedType row of a type that is not nested, or zero. */
uint32_t type_index_exported(TypeIndex *index, const Metadata *metadata, Span space, Span name);
