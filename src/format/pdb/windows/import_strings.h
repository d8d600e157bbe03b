/* The notations in which the C# and VB compilers write an import as the name of a namespace.
 *
 * The parsers give an ImportEntry that borrows from the text. Its kind is zero if the text is no
 * import, or if the module has no row for the type or the assembly that it names. */
#pragma once

#include "format/pdb/imports.h"
#include "format/pdb/windows/type_finder.h"

/* "Zalias Assembly" says what an extern alias stands for, in the whole module. */
ImportEntry parse_extern_alias(Span text, TypeFinder *types);

/* `extern_aliases` maps each of those aliases to its AssemblyRef token. */
ImportEntry parse_csharp_import(Span text, TypeFinder *types, const Map *extern_aliases);

/* `level` is "@F" for the imports of the file, or "@P" for those of the project. */
ImportEntry parse_basic_import(Span text, Span level, TypeFinder *types);
