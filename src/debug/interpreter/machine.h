/* An interpreter of IL, which works out what a method would return without running it in the
 * stopped program. It reads the program's memory and writes only to an overlay (overlay.h), so the
 * method can neither change the program nor wait for it. Where the method needs more than IL and
 * memory, the machine gives up and says why.
 *
 * A failure is sticky. Once `state` is not MACHINE_RUNNING, reads give zeros, writes do nothing and
 * lookups give harmless stand-ins, so the state needs checking only once for each instruction.
 *
 * A machine holds addresses of objects, so it is valid only until the process next runs. */
#pragma once

#include "debug/interpreter/overlay.h"
#include "debug/values/member.h"
#include "os/wait.h"

typedef struct LoadedType LoadedType;
typedef struct LoadedMethod LoadedMethod;
typedef struct TrustedCalls TrustedCalls;

/* The kinds of value on the evaluation stack (ECMA-335 III.1.1). No object ever moves, so
 * references, pointers and native integers are all HOLDS_INT64. */
typedef enum StackValueKind {
    HOLDS_INT32,
    HOLDS_INT64,
    HOLDS_FLOAT32,
    HOLDS_FLOAT64,
    HOLDS_STRUCT,
} StackValueKind;

typedef struct StackValue {
    StackValueKind holds;
    union {
        uint64_t bits; /* An int32 is extended by its sign. For a struct: the address of a copy. */
        double real;
    };
} StackValue;

static inline StackValue stack_int32(uint64_t bits)
{
    return (StackValue){HOLDS_INT32, .bits = (uint64_t)(int32_t)bits};
}

static inline StackValue stack_int64(uint64_t bits)
{
    return (StackValue){HOLDS_INT64, .bits = bits};
}

static inline StackValue stack_real(StackValueKind holds, double real)
{
    return (StackValue){holds, .real = holds == HOLDS_FLOAT32 ? (float)real : real};
}

static inline bool stack_is_real(StackValue value)
{
    return value.holds == HOLDS_FLOAT32 || value.holds == HOLDS_FLOAT64;
}

/* One call that is under way. */
typedef struct Activation {
    struct Activation *caller;
    LoadedMethod *method;
    const StackValue *arguments; /* As they were passed, with `this` first. */
    StackValue result;

    uint64_t variables;   /* The address of its arguments and locals. */
    uint64_t temporaries; /* From here on lie the structs of its evaluation stack. */
    StackValue *bottom;   /* Of its evaluation stack. */

    uint32_t offset;         /* Of the instruction that is running. */
    uint32_t next;           /* The index of the instruction that runs after it. */
    LoadedType *constrained; /* The operand of a `constrained.` that waits for its call. */
    bool has_left;           /* The method, the handler or the filter has come to its end. */

    bool is_in_filter;
    size_t next_clause; /* The first clause that an exception has still to pass. */
    uint64_t caught;    /* The address of the exception that each clause has caught. */
} Activation;

typedef enum MachineState {
    MACHINE_RUNNING,
    MACHINE_FAULTED,  /* An instruction has failed, and `fault` is about to be thrown. */
    MACHINE_THROWING, /* An exception is on its way to its handler. */
    MACHINE_ESCAPED,  /* An exception has no handler, which ends the evaluation. */
    MACHINE_GAVE_UP,
} MachineState;

typedef struct Thrown {
    uint64_t exception;
    const Activation *catcher;
    const Clause *clause;
} Thrown;

typedef struct Machine {
    Session *session;
    unsigned epoch;
    Arena arena;
    Memory memory;

    /* What the loader has made: see types.h and methods.h. */
    DebugModule *core_library;
    LoadedType *object, *string, *native_int;
    Map types, types_by_table, casts, methods, overrides, delegates;
    VECTOR(struct Handle) handles;
    unsigned loader_depth;

    /* The evaluation that is under way. */
    MachineState state;
    Error reason;      /* For which it gave up. */
    const char *fault; /* The name of an exception in the namespace System. */
    Thrown thrown;
    TrustedCalls *trusted_calls;
    Deadline deadline;
    bool is_out_of_time;
    uint32_t steps;
    unsigned depth;
    Activation *frame;
    StackValue *values, *top, *values_end; /* The evaluation stacks of all frames. */
    uint64_t stack_pointer;
} Machine;

/* The session's machine. It is made anew if the process has run since it was last used. */
Machine *session_machine(Session *session);

/* Accepts null. */
void machine_destroy(Machine *machine);

/* Starts an evaluation, which sees and writes to this overlay. */
void machine_begin(Machine *machine, Overlay *overlay, Deadline deadline,
                   TrustedCalls *trusted_calls);

static inline bool machine_runs(const Machine *machine)
{
    return machine->state == MACHINE_RUNNING;
}

/* Both end the evaluation. machine_give_up takes a reason such as "it would wait for a lock".
 * machine_needs_runtime is for what only the runtime's native code can do, and first proposes a
 * trusted call (trusted.h) that would get past it. */
void machine_give_up(Machine *machine, const char *format, ...) PRINTF_LIKE(2);
void machine_needs_runtime(Machine *machine, const char *what);

/* Has the running instruction throw this exception of the namespace System. */
void machine_fault(Machine *machine, const char *exception);

/* Gives up if the time is over, or if the user has cancelled the evaluation. */
void machine_check_time(Machine *machine);

/* The evaluation stack. */

static inline void machine_push(Machine *machine, StackValue value)
{
    if (machine->top < machine->values_end)
        *machine->top++ = value;
    else
        machine_give_up(machine, "its calls nest too deeply");
}

/* The top `count` values, which stay on the stack; or null. */
StackValue *machine_peek(Machine *machine, size_t count);

static inline StackValue machine_pop(Machine *machine)
{
    return machine_peek(machine, 1) ? *--machine->top : stack_int64(0);
}

/* Memory. */

uint64_t machine_read(Machine *machine, uint64_t address, unsigned size);
void machine_write(Machine *machine, uint64_t address, uint64_t bits, unsigned size);
void machine_read_bytes(Machine *machine, uint64_t address, size_t size, Buffer *bytes);
void machine_write_bytes(Machine *machine, uint64_t address, Span bytes);

/* The two ranges may overlap. */
void machine_copy(Machine *machine, uint64_t to, uint64_t from, uint64_t size);
void machine_fill(Machine *machine, uint64_t address, uint8_t byte, uint64_t size);

static inline uint64_t machine_read_pointer(Machine *machine, uint64_t address)
{
    return machine_read(machine, address, POINTER_SIZE);
}

static inline void machine_write_pointer(Machine *machine, uint64_t address, uint64_t pointer)
{
    machine_write(machine, address, pointer, POINTER_SIZE);
}

/* Zeroed memory, in the overlay's heap or in the running frame. */
uint64_t machine_allocate(Machine *machine, uint64_t size);
uint64_t machine_allocate_on_stack(Machine *machine, uint64_t size);

/* Faults if the address is null. Gives the address. */
uint64_t machine_not_null(Machine *machine, uint64_t address);

/* Handles identify the interpreter's types, methods and fields where the runtime would use a
 * pointer to its own data structure. They are addresses at which there is no memory. */

typedef enum HandleKind {
    HANDLE_OF_TYPE,
    HANDLE_OF_METHOD,
    HANDLE_OF_FIELD,
} HandleKind;

typedef struct Handle {
    HandleKind kind;
    void *record;
} Handle;

uint64_t machine_new_handle(Machine *machine, HandleKind kind, void *record);

/* Null if the address is no handle of this kind. */
void *machine_handle_record(const Machine *machine, HandleKind kind, uint64_t handle);
