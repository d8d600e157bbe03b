/* Twins: definitions that text cannot tell from another by name, as obfuscators make them. Their
 * names end in TWIN_MARK and their token there, which is how ILAsm writes `privatescope` members.
 */
#pragma once

#include "base/map.h"
#include "format/metadata/reader.h"

#define TWIN_MARK "$PST"
#define TWIN_SUFFIX_FORMAT TWIN_MARK "%08X"

/* Adds the token of each type, field, method and reference to an assembly or a type that an earlier
 * one is spelled like. */
void twins_find(Map *twins, const Metadata *metadata);

/* `name` without the mark and the token at its end, if it has those. */
Span name_without_twin_mark(Span name);

/* Zero if the name has no mark. */
Token token_in_twin_mark(Span name);

/* Adds the name by which text knows a type, with no mark. Returns the size of its namespace. */
size_t add_full_type_name(Buffer *text, const Metadata *metadata, Column name, uint32_t row);
