/* Where a method leaves its result, by the calling convention of each architecture. */
#pragma once

#include "arch/thread_context.h"

typedef enum PartKind {
    PART_INTEGER,
    PART_REFERENCE,
    PART_BY_REF,
    PART_REAL,
    PART_VECTOR, /* Vector64, Vector128 or Vector<T>, which the conventions do not look into. */
} PartKind;

typedef struct ValuePart {
    PartKind kind;
    uint32_t offset, size;
} ValuePart;

/* A value as its scalar parts, with nested structs and inline arrays flattened. */
typedef struct ValueLayout {
    uint32_t size;
    bool is_struct;
    VECTOR(ValuePart) parts;
} ValueLayout;

static inline void value_layout_deinit(ValueLayout *layout)
{
    vector_deinit(&layout->parts);
}

/* A thread at the machine instruction after a call. */
typedef struct AfterCall {
    const ThreadContext *context;
    Span code; /* The caller's machine code, up to that instruction. */
} AfterCall;

/* A result that is in registers is appended to `bytes`. For one in memory, `address` is set. */
typedef struct CallResult {
    Buffer bytes;
    uint64_t address;
} CallResult;

static inline void call_result_deinit(CallResult *result)
{
    buffer_deinit(&result->bytes);
}

/* For the tables. Each fails if the result is in memory at an address that cannot be found. */
MUST_CHECK bool result_find_x64(const AfterCall *call, const ValueLayout *layout,
                                CallResult *result);
MUST_CHECK bool result_find_arm64(const AfterCall *call, const ValueLayout *layout,
                                  CallResult *result);

/* The address that the code before a call has put in x8, for the callee's result. */
MUST_CHECK bool arm64_find_result_buffer(const AfterCall *call, uint64_t *address);
