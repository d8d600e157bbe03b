/* Finds a module's types by name or by signature. A Windows PDB names types in those ways, where a
 * Portable PDB has tokens. */
#pragma once

#include "base/buffer.h"
#include "base/effort.h"
#include "base/map.h"
#include "format/metadata/reader.h"

/* Start zeroed, with the first two fields set. Each map is filled when it is first needed. */
typedef struct TypeFinder {
    const Metadata *metadata;
    Effort *effort;
    Map by_name, by_signature, assemblies;
    Buffer key;
} TypeFinder;

void type_finder_deinit(TypeFinder *finder);

/* Each returns zero if the module has no such row. */

/* `name` is as reflection writes it, with or without assemblies. VB has `.` in place of `+`. */
Token type_finder_named(TypeFinder *finder, Span name);

/* The TypeSpec that has this signature. */
Token type_finder_specified(TypeFinder *finder, Span signature);

/* The AssemblyRef for a name, whose version, culture and key are ignored. */
Token type_finder_assembly(TypeFinder *finder, Span name);
