/* Whether text can say what a signature or a reference means. Obfuscators leave ones that mean
 * nothing where the runtime never looks. */
#pragma once

#include "format/metadata/reader.h"

enum {
    DEEPEST_CLASS_NESTING = 128,
    MOST_DIMENSIONS = 1024,
    MOST_LOCALS = UINT16_MAX,
};

/* A definition always is. A class within a signature may be unsound although its reference is not.
 */
bool reference_is_sound(const Metadata *metadata, Token token);

/* The runtime goes straight to a MethodDef that is a reference's parent. Text can name that
 * reference only by the definition's own signature, with any variable arguments; for any other this
 * gives the definition. */
Token nameable_member(const Metadata *metadata, Token token);

/* The signature of a Field, a MethodDef or a Property, which must also agree with its row. */
bool declaration_is_sound(const Metadata *metadata, Token member);

/* It is sound, and no bytes follow its end. */
bool declaration_says_all(const Metadata *metadata, Token member);

bool locals_are_sound(const Metadata *metadata, Token locals);

/* A definition's signature, or one that stands in for it if it is unsound. */
Span sound_signature(const Metadata *metadata, Token member, Arena *arena);
