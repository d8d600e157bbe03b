/* Methods as the interpreter has loaded them: instantiated, and with their IL decoded on first use.
 * Each is loaded once for a machine. These functions give null on a failure. */
#pragma once

#include "debug/interpreter/types.h"

/* One instruction, and what its token has been found to stand for. */
typedef struct ResolvedInstruction {
    Instruction instruction;
    void *resolved;
} ResolvedInstruction;

typedef struct MethodVariable {
    LoadedType *storage;
    uint32_t offset; /* In the frame. */
} MethodVariable;

typedef struct MethodCode {
    ResolvedInstruction *operations;
    uint32_t operation_count;
    uint32_t *indexes; /* For each offset: one more than its operation's index; or zero. */
    uint32_t size;
    const Clause *clauses;
    size_t clause_count;

    MethodVariable *variables; /* The arguments, then the locals. */
    uint32_t variable_count, frame_size;
} MethodCode;

typedef struct IntrinsicCall IntrinsicCall;

/* See intrinsics.h. */
typedef bool Intrinsic(IntrinsicCall *call);

struct LoadedMethod {
    MethodInstance
        method; /* The methods that the runtime makes up for an array have only a name. */
    LoadedType *owner;
    bool has_this;
    uint32_t argument_count; /* With `this`. */
    Intrinsic *intrinsic;
    bool is_trusted; /* See trusted.h. */

    /* The rest is filled in when it is first asked for. */
    LoadedType *result; /* Its storage; null for `void`. */
    MethodCode code;    /* No operations if the runtime supplies the code. */
    bool is_prepared;
    uint64_t handle; /* What `ldftn` gives. */
};

static inline bool method_is_named(const LoadedMethod *method, const char *name)
{
    return span_is(method->method.member.name, name);
}

/* A pattern is a name, or the start of one and a `*`. */
static inline bool name_fits_pattern(Span name, const char *pattern)
{
    Span start = span_of(pattern);
    return span_ends_with(start, SPAN("*"))
               ? span_starts_with(name, span_make(start.data, start.size - 1))
               : span_equal(name, start);
}

LoadedMethod *method_load(Machine *machine, const Member *member, TypeList type_arguments);

/* By the names of its parameters' types, as for method_find. */
LoadedMethod *method_load_named(Machine *machine, LoadedType *type, const char *name,
                                const char *parameters);

/* Fills in `result` and `code`. */
MUST_CHECK bool method_prepare(Machine *machine, LoadedMethod *method);

/* `Type.Method`, for a message. */
const char *method_text(Machine *machine, const LoadedMethod *method);

/* Tokens (tokens.c). */

/* What a token of this module stands for, with these generic arguments in place. */
LoadedMethod *token_method(Machine *machine, DebugModule *module, const Generics *generics,
                           Token token);

/* What the operand of one of the running method's instructions stands for. */
LoadedType *operation_type(Machine *machine, ResolvedInstruction *operation);
LoadedField *operation_field(Machine *machine, ResolvedInstruction *operation);
LoadedMethod *operation_method(Machine *machine, ResolvedInstruction *operation);

/* Whether two methods have the same name and signature, with their types' arguments in place. */
bool methods_match(Machine *machine, const Member *a, const Member *b);

/* Virtual calls (dispatch.c). */

/* The method that runs when `method` is called on an object of this type, or for a static member of
 * an interface, on the type itself. */
LoadedMethod *method_dispatch(Machine *machine, LoadedType *type, LoadedMethod *method);
