/* Types, signatures and references to members, as ILAsm text on one line.
 *
 * A speller keeps each spelling that does not depend on the generic context, so it belongs to one
 * thread. What cannot be spelled, because it is damaged, prints as `?` and sets `failed`,
 * which the caller clears before it goes on. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "format/metadata/reader.h"
#include "format/metadata/signature.h"
#include "syntax/conventions.h"

/* A zeroed one is ilk's own. */
typedef struct Dialect {
    const TextConventions *conventions; /* Read it through dialect_conventions. */
    bool quotes_all_names;
    bool shows_tokens;
} Dialect;

static inline const TextConventions *dialect_conventions(const Dialect *dialect)
{
    return dialect->conventions ? dialect->conventions : &ilk_conventions;
}

typedef struct Speller {
    Dialect dialect;
    const Metadata *metadata;
    const Map *twins; /* Optional, from twins_find. */
    size_t most_text; /* Optional. It fails once a buffer holds more than this. */
    bool failed;

    /* If set, what is unsound is no failure. A reference is spelled `mdtoken(0)` and counted, and a
     * member has a signature that stands in for its own. */
    bool makes_sound;
    size_t unsound_references;

    /* The GenericParam rows whose names stand for !0… and !!0…. Without them, numbers are used. */
    Rows type_parameters, method_parameters;

    unsigned depth;
    bool used_context;
    struct TokenCacheEntry *known[TABLE_COUNT];
    size_t kept_size,
        most_kept; /* The second is optional. Beyond it, the spellings are forgotten. */
    Arena arena, kept;
} Speller;

enum {
    /* Enough for any sound type, whose specifications and names count here as well. */
    DEEPEST_SPELLING = 4 * SIGNATURE_MAX_DEPTH,
    /* Type specifications can name each other so that their text doubles at each step. */
    LONGEST_SPELLING = 1 << 20,
};

static inline bool speller_is_full(const Speller *speller, const Buffer *text)
{
    return speller->most_text && text->size > speller->most_text;
}

void speller_init(Speller *speller, const Metadata *metadata);
void speller_deinit(Speller *speller);

/* Sets the generic context to that of a TypeDef row and a MethodDef row. Either may be zero. */
void speller_enter(Speller *speller, uint32_t type, uint32_t method);

/* As spell_name, spell_simple_name and spell_string, in the speller's dialect. */
void speller_name(const Speller *speller, Buffer *text, Span name);
void speller_simple_name(const Speller *speller, Buffer *text, Span name);
void speller_full_name(const Speller *speller, Buffer *text, Span space, Span name);
void speller_string(const Speller *speller, Buffer *text, Span units);

/* The token as a comment, if the dialect shows those. */
void speller_token_comment(const Speller *speller, Buffer *text, Token token);

/* That of a member or a call site, as it is spelled. */
Span speller_signature(Speller *speller, Token token);

bool speller_has_spelled(const Speller *speller, Token token);

bool speller_can_spell(Speller *speller, Token token);

/* As member_is_field, which it asks only once. */
bool speller_is_field(Speller *speller, Token member);

/* That of a call as it is spelled, and so as the assembler will measure it. */
CallShape speller_call_shape(Speller *speller, Token token);

/* The type at the cursor. */
void spell_type(Speller *speller, Buffer *text, Cursor *signature);

/* A type, a member, an assembly, a module or the signature of a `calli`, as an operand names it. */
void spell_token(Speller *speller, Buffer *text, Token token);

/* The same, led by `field` or `method` for a member, as `ldtoken` needs it. */
void spell_tagged_token(Speller *speller, Buffer *text, Token token);

/* A method of the context's own type, with that type's names for its variables. */
void spell_own_method(Speller *speller, Buffer *text, Token method);

/* `(int32, string)`: the next `count` types. */
void spell_parameter_types(Speller *speller, Buffer *text, Cursor *signature, uint32_t count);

/* Adds what is the same for two members if text cannot tell their signatures apart. Those may
 * differ as bytes, as when two references name one type. */
void spell_signature_key(Speller *speller, Buffer *key, Token member);

/* The name of a TypeDef, TypeRef, Field or MethodDef token, with its mark if it is a twin. */
void spell_declared_name(const Speller *speller, Buffer *text, Token definition);

/* The name that stands for one of these GenericParam rows. Empty unless it has one of its own. */
Span generic_parameter_name(const Metadata *metadata, Rows parameters, uint32_t number);

/* An assembly that has one goes by an alias. */
bool speller_has_twin(const Speller *speller, Token token);

/* Whether a Field, MethodDef, MemberRef or MethodSpec token is a field's. */
bool member_is_field(const Metadata *metadata, Token member);
