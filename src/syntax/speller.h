/* The speller prints types, signatures and member references as ILAsm text on one line.
 *
 * A speller caches all text that does not depend on the generic context, so it belongs to one
 * thread. Anything too damaged to print appears as `?` and sets `failed`, which the caller must
 * clear. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "format/metadata/reader.h"
#include "format/metadata/signature.h"
#include "syntax/conventions.h"

/* A zeroed Dialect is ilk's own. */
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
    size_t most_text; /* Optional. Spelling fails once the output buffer is larger than this. */
    bool failed;

    /* If set, unsound metadata (see soundness.h) is not a failure. An unsound reference prints as
     * `mdtoken(0)` and is counted, and an unsound member gets a placeholder signature. */
    bool makes_sound;
    size_t unsound_references;

    /* The GenericParam rows whose names stand for !0… and !!0…. Without them, numbers are used. */
    Rows type_parameters, method_parameters;

    unsigned depth;
    bool used_context;
    struct TokenCacheEntry *known[TABLE_COUNT];
    size_t kept_size,
        most_kept; /* The cache's size, and an optional limit at which it is emptied. */
    Arena arena, kept;
} Speller;

enum {
    /* Enough for any sound type, given that TypeSpecs and nested names also add to the depth. */
    DEEPEST_SPELLING = 4 * SIGNATURE_MAX_DEPTH,
    /* TypeSpecs can refer to each other so that their text grows exponentially. */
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

/* Appends the token as a comment, if the dialect shows tokens. */
void speller_token_comment(const Speller *speller, Buffer *text, Token token);

/* The signature of a member or a call site as printed, which may be a placeholder. */
Span speller_signature(Speller *speller, Token token);

/* As declaration_says_all, but cached. */
bool speller_says_all(Speller *speller, Token definition);

/* Start to load what spelling the token will read into the processor's cache. The second reads what
 * the first loads, so call the first for many tokens, and then the second. */
void speller_prefetch(const Speller *speller, Token token);
void speller_prefetch_text(const Speller *speller, Token token);

bool speller_has_spelled(const Speller *speller, Token token);

bool speller_can_spell(Speller *speller, Token token);

/* As member_is_field, but cached. */
bool speller_is_field(Speller *speller, Token member);

/* The stack effect of a call as printed, which is what the assembler will compute from the text. */
CallShape speller_call_shape(Speller *speller, Token token);

/* The type at the cursor. */
void spell_type(Speller *speller, Buffer *text, Cursor *signature);

/* A type, a member, an assembly, a module or the signature of a `calli`, as an operand names it. */
void spell_token(Speller *speller, Buffer *text, Token token);

/* The same, led by `field` or `method` for a member, as `ldtoken` needs it. */
void spell_tagged_token(Speller *speller, Buffer *text, Token token);

/* Prints a method of the current type, using that type's names for its generic parameters. */
void spell_own_method(Speller *speller, Buffer *text, Token method);

/* `(int32, string)`: the next `count` types. */
void spell_parameter_types(Speller *speller, Buffer *text, Cursor *signature, uint32_t count);

/* Appends a key that is equal for two members whose signatures print alike. The blobs may still
 * differ, as when two TypeRefs name one type. */
void spell_signature_key(Speller *speller, Buffer *key, Token member);

/* The name of a TypeDef, TypeRef, Field or MethodDef token, with its mark if it is a twin. */
void spell_declared_name(const Speller *speller, Buffer *text, Token definition);

/* The name of generic parameter `number`; empty if it has none, or repeats an earlier name. */
Span generic_parameter_name(const Metadata *metadata, Rows parameters, uint32_t number);

/* Whether the token is a twin (see twins.h). An AssemblyRef that is a twin is printed by an
 * alias. */
bool speller_has_twin(const Speller *speller, Token token);

/* Whether a Field, MethodDef, MemberRef or MethodSpec token is a field's. */
bool member_is_field(const Metadata *metadata, Token member);
