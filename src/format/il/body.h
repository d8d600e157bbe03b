/* Method bodies: the header, the code and the exception clauses (ECMA-335 II.25.4). */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"
#include "format/metadata/schema.h"

typedef enum ClauseKind {
    CLAUSE_CATCH = 0,
    CLAUSE_FILTER = 1,
    CLAUSE_FINALLY = 2,
    CLAUSE_FAULT = 4,
} ClauseKind;

typedef struct Clause {
    ClauseKind kind;
    uint32_t try_start, try_end;
    uint32_t handler_start, handler_end;
    uint32_t filter_start; /* Only for CLAUSE_FILTER. */
    Token caught;          /* The exception type, only for CLAUSE_CATCH. */
    uint32_t other_flags;  /* The flag bits other than the kind. The JIT ignores them. */
} Clause;

typedef VECTOR(Clause) Clauses;

/* A zeroed MethodBody is ready, and can be reused for many reads. It borrows the code. */
typedef struct MethodBody {
    Span code;
    uint16_t max_stack;
    bool init_locals;
    Token locals; /* A StandAloneSig, or 0. */
    Clauses clauses;
    size_t stored_size; /* Of a body that was read: from its header to the end of its clauses. */
} MethodBody;

enum {
    DEFAULT_MAX_STACK =
        8, /* What a tiny header implies, and what text without `.maxstack` means. */
    TINY_MAX_CODE_SIZE = 63,
};

void method_body_deinit(MethodBody *body);

/* `bytes` start at the header, and may go on beyond the body. */
MUST_CHECK bool method_body_read(MethodBody *body, Span bytes, Error *error);

/* The size of the code as the header gives it, unchecked. */
uint32_t method_body_claimed_size(Span bytes);

/* Adjusts the bytes of a malformed body, so that it stays malformed wherever it is placed. */
void method_body_keep_unreadable(Buffer *bytes);

/* Whether the body has locals or a `localloc`. Otherwise its `init_locals` means nothing. */
bool method_body_allocates(const MethodBody *body);

/* Whether the body needs only a header of one byte. Any other must lie at a multiple of four. */
bool method_body_is_tiny(const MethodBody *body);

/* Appends the body in its smallest form and returns where it starts, which is after any padding.
 * The buffer's own start must lie at a multiple of four. */
size_t method_body_write(const MethodBody *body, Buffer *output);
