/* Whether a reference's signature is that of a definition, which may be in another module. */
#pragma once

#include "analysis/references/references.h"
#include "format/metadata/signature.h"

/* What !0… stand for in a base class: the arguments with which its heir extends it. */
typedef struct Substitution {
    const Metadata *metadata;         /* The heir's. */
    Span arguments;                   /* A count, then that many types. */
    const struct Substitution *outer; /* For the variables in those. */
} Substitution;

typedef struct ScopedSignature {
    const Metadata *metadata;
    Span bytes;
    const Substitution *substitution; /* Null where a variable stands for itself. */
} ScopedSignature;

/* Both are of fields or of methods. Modifiers count, and what follows a sentinel does not. */
bool signatures_match(References *references, ScopedSignature reference,
                      ScopedSignature definition);
