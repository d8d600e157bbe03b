/* Whether a reference's signature is that of a definition, which may be in another module. */
#pragma once

#include "analysis/references/references.h"
#include "format/metadata/signature.h"

/* What !0… stand for in a base class: the type arguments with which a derived class extends it. */
typedef struct Substitution {
    const Metadata *metadata;         /* The derived class's. */
    Span arguments;                   /* A count, then that many types. */
    const struct Substitution *outer; /* The substitution for any variables in `arguments`. */
} Substitution;

typedef struct ScopedSignature {
    const Metadata *metadata;
    Span bytes;
    const Substitution *substitution; /* Null if variables are not substituted. */
} ScopedSignature;

/* Compares two field signatures or two method signatures. Custom modifiers must match; variable
 * arguments, after a sentinel, are ignored. */
bool signatures_match(References *references, ScopedSignature reference,
                      ScopedSignature definition);
