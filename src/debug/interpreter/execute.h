/* Running methods. */
#pragma once

#include "debug/interpreter/methods.h"

/* Calls a method, which may be null after a failure. The arguments are on the evaluation stack, and
 * the result replaces them. machine_call_virtual dispatches on the object, as `callvirt` does. */
void machine_call(Machine *machine, LoadedMethod *method);
void machine_call_virtual(Machine *machine, LoadedMethod *method);

/* The same for a constructor, without `this`. It leaves the new object or struct. */
void machine_construct(Machine *machine, LoadedMethod *constructor);

/* Gives up if another thread holds the object's lock. */
void machine_lock(Machine *machine, uint64_t object);

/* For this folder's instructions alone. */

enum {
    DEEPEST_CALL = 1000 /* Counts calls and frame_run alike; both recurse in C. */
};

/* Runs a frame's code from the start of a range until it leaves that: by returning, at the end of a
 * handler or a filter, or by an exception. */
void frame_run(Machine *machine, Activation *frame, IlRange range);

void frame_jump(Machine *machine, int64_t offset);

/* Exceptions (exceptions.c). */

void machine_throw(Machine *machine, uint64_t exception);

/* Turns a fault into its exception. */
void machine_raise_fault(Machine *machine);

/* Takes the exception that is being thrown through the frame's clauses within the range. The
 * machine runs again if one of them catches it. */
void frame_unwind(Machine *machine, Activation *frame, IlRange range);

/* Each instruction has a handler. `detail` tells apart the opcodes that share one. */
typedef void InstructionHandler(Machine *machine, ResolvedInstruction *operation, int detail);

#define INSTRUCTION(name)                                                                       \
    void run_##name(MAYBE_UNUSED Machine *machine, MAYBE_UNUSED ResolvedInstruction *operation, \
                    MAYBE_UNUSED int detail)
#define MAYBE_UNUSED __attribute__((unused))

#define HANDLER(name) InstructionHandler run_##name;
#include "debug/interpreter/instructions.def"

enum {
    FROM_OPERAND = -1, /* The number or the type is the instruction's operand. */

    /* Added to a comparison, an arithmetic opcode, or the element that a conversion gives. */
    IS_UNSIGNED = 1 << 12,
    IS_CHECKED = 1 << 13,

    /* The outcomes for which a comparison holds. */
    IF_LESS = 1,
    IF_EQUAL = 2,
    IF_GREATER = 4,
};
