/* A method's parameter types as people write them: in C#, as in `(int, List<string>)`, or in IL. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/reader.h"

/* `method` is a MethodDef, a MemberRef or a MethodSpec. `list` is the text within the parentheses.
 * A type goes by any tail of its name, and `*` stands for any type. */
bool parameters_are_spelled(const Metadata *metadata, Token method, Span list);

/* Appends the list in C#, with its parentheses and without namespaces. */
void parameter_types_spell(Buffer *text, const Metadata *metadata, Token method);
