/* A signature or a reference is "sound" if it is well formed enough for IL text to express it.
 * Obfuscators leave meaningless ones in places that the runtime never reads. */
#pragma once

#include "format/metadata/reader.h"

enum {
    DEEPEST_CLASS_NESTING = 128,
    MOST_DIMENSIONS = 1024,
    MOST_LOCALS = UINT16_MAX,
};

/* A definition's token is always sound. A sound reference may still have an unsound class within
 * its signature. */
bool reference_is_sound(const Metadata *metadata, Token token);

/* The token that text should name for a member. If a MemberRef's parent is a MethodDef, the runtime
 * calls that method whatever the reference's signature is. Text can express such a reference only
 * if it has the definition's signature, plus any variable arguments; otherwise this returns the
 * MethodDef. */
Token nameable_member(const Metadata *metadata, Token token);

/* Whether the signature of a Field, a MethodDef or a Property is sound, and agrees with its row. */
bool declaration_is_sound(const Metadata *metadata, Token member);

/* Whether the member's signature is sound and has no trailing bytes. */
bool declaration_says_all(const Metadata *metadata, Token member);

bool locals_are_sound(const Metadata *metadata, Token locals);

/* A definition's signature, or a placeholder for it if it is unsound. */
Span sound_signature(const Metadata *metadata, Token member, Arena *arena);

/* The blob of a Field, MethodDef or Property row, sound or not. */
Span declared_signature(const Metadata *metadata, Token member);
