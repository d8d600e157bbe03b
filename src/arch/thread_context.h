/* A thread's registers, in the runtime's CONTEXT structure for some architecture. */
#pragma once

#include "arch/architecture.h"
#include "base/vector.h"

enum {
    LARGEST_CONTEXT_SIZE = 1232
};

typedef struct ThreadContext {
    _Alignas(16) uint8_t bytes[LARGEST_CONTEXT_SIZE]; /* The runtime reads and writes these. */
    uint32_t size;                                    /* How many of them the architecture uses. */
    uint32_t parts;                                   /* The ContextFlags that were asked for. */
    const Architecture *architecture;
} ThreadContext;

/* Prepares a context for the runtime to fill in. */
void thread_context_init(ThreadContext *context, const Architecture *architecture,
                         bool with_vectors);

/* The bytes of a register that the architecture has. */
const uint8_t *thread_context_register(const ThreadContext *context, const char *name);

uint64_t thread_context_instruction(const ThreadContext *context);
bool thread_context_is_single_stepping(const ThreadContext *context);

/* Makes the thread go on at an address in one of its frames, whose context is `frame`. */
void thread_context_resume_in(ThreadContext *context, const ThreadContext *frame, uint64_t address);

typedef struct Register {
    const RegisterInfo *info;
    uint64_t value;
    uint64_t high; /* The upper half of a vector register. */
} Register;

typedef VECTOR(Register) Registers;

/* Appends the registers. With `is_calling`, only the callee-saved registers are known. */
void thread_context_list_registers(const ThreadContext *context, bool is_calling,
                                   Registers *registers);
