/* Twins are definitions whose names and signatures print alike, as obfuscators make them. In text,
 * a twin's name ends in TWIN_MARK and its token, which is how ILAsm writes `privatescope`
 * members. */
#pragma once

#include "base/map.h"
#include "format/metadata/reader.h"

#define TWIN_MARK "$PST"
#define TWIN_SUFFIX_FORMAT TWIN_MARK "%08X"

/* Adds the token of each type, field, method, AssemblyRef and TypeRef that prints like an earlier
 * one. */
void twins_find(Map *twins, const Metadata *metadata);

/* `name` without the mark and the token at its end, if it has those. */
Span name_without_twin_mark(Span name);

/* Zero if the name has no mark. */
Token token_in_twin_mark(Span name);

/* Appends a type's full name, without any twin mark. Returns the size of its namespace. */
size_t add_full_type_name(Buffer *text, const Metadata *metadata, Column name, uint32_t row);
