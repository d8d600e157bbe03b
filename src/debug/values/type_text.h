/* Types as C# spells them. */
#pragma once

#include "debug/values/type.h"

/* Without namespaces and enclosing types, if `brief`. */
void type_spell(Buffer *text, const Type *type, bool brief);

/* The brief spelling, for a message. */
const char *type_text(Arena *arena, const Type *type);

/* Whether the user's text names the type, with or without namespaces, keywords and spaces. */
bool type_is_spelled(const Type *type, Span text);
