/* What depends on the processor, as one table for each architecture. Code elsewhere names no
 * register and decodes no instruction. To add an architecture, write its table as x64.c does, and
 * list it in architecture.c. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

typedef enum RegisterKind {
    REGISTER_INTEGER,     /* 64 bits. */
    REGISTER_INSTRUCTION, /* The instruction pointer, of 64 bits. */
    REGISTER_FLAGS,       /* 32 bits. */
    REGISTER_VECTOR,      /* 128 bits. */
} RegisterKind;

/* Whether a register's value is known in a frame that is making a call. */
typedef enum Survival {
    LOST_IN_CALLS,
    SURVIVES_CALLS,
    SURVIVES_ON_WINDOWS,
} Survival;

typedef struct RegisterInfo {
    const char *name;
    RegisterKind kind;
    uint16_t offset; /* In the thread context. */
    Survival survival;
} RegisterInfo;

/* The layout of the runtime's CONTEXT structure, apart from the registers' offsets. */
typedef struct ContextLayout {
    uint32_t size;
    uint16_t parts_offset;  /* Of ContextFlags, which says which registers are filled in. */
    uint32_t integer_parts; /* ContextFlags for all but the vector registers. */
    uint32_t vector_parts;
} ContextLayout;

/* Names what an instruction refers to outside its method. */
typedef struct AddressNamer {
    /* Appends the name, or nothing. `is_cell` is false for the target of a direct call or jump, and
     * true for an operand in memory, such as the pointer that an indirect call goes through. */
    void (*name)(void *context, Buffer *text, uint64_t address, bool is_cell);
    void *context;
} AddressNamer;

typedef enum MachineFlow {
    MACHINE_GOES_ON,
    MACHINE_CALLS,
    MACHINE_MAY_JUMP_BACK, /* To itself or to earlier code. Every loop has such a jump. */
} MachineFlow;

struct AfterCall;
struct ValueLayout;
struct CallResult;

typedef struct Architecture {
    const char *name; /* As in a runtime identifier, such as linux-x64. */
    uint16_t pe_machine;

    const RegisterInfo *registers; /* In the order in which they are shown. */
    size_t register_count;
    const char *stack_pointer; /* The name of that register. */

    bool has_link_register; /* A call puts the return address there, and not on the stack. */

    const char *flag_names[32]; /* Of those bits of the flags register that are shown. */
    uint32_t single_step_flag;  /* With it set, the processor traps after the next instruction. */

    ContextLayout context;

    /* Null, or what must succeed before spell_instruction is called. */
    bool (*prepare_spelling)(Error *error);

    /* Appends the instruction at `offset` in a method's code, which lies at `address`, and returns
     * its size. A branch within the method names its target by offset, as in `jnz <+42>`, and any
     * other name follows as a comment. Bytes that start no instruction are spelled as data. */
    uint32_t (*spell_instruction)(Buffer *text, Span code, uint64_t address, uint32_t offset,
                                  const AddressNamer *namer);

    /* Returns the size of the instruction at `offset`, and says what kind it is. */
    uint32_t (*measure_instruction)(Span code, uint32_t offset, MachineFlow *flow);

    /* How far the prologue has moved the stack pointer once `offset` is reached. Null with a link
     * register, where every method has a frame pointer. */
    uint32_t (*measure_frame)(Span code, uint32_t offset);

    /* See result.h. */
    bool (*find_result)(const struct AfterCall *call, const struct ValueLayout *layout,
                        struct CallResult *result);
} Architecture;

extern const Architecture architecture_x64, architecture_arm64;

/* The architecture of the processes that this build of ilk can debug. */
const Architecture *architecture_of_host(void);

/* Null if ilk has no table for that machine. */
const Architecture *architecture_of_machine(uint16_t pe_machine);

MUST_CHECK bool architecture_prepare_spelling(const Architecture *architecture, Error *error);

/* For the tables: appends "  ; NAME" if the namer has one for the address. */
void address_namer_comment(const AddressNamer *namer, Buffer *text, uint64_t address, bool is_cell);

/* The first register of a kind. Every architecture has one of each. */
const RegisterInfo *architecture_register(const Architecture *architecture, RegisterKind kind);

/* Appends the names of the flags that are set, as in `[ CF ZF ]`. */
void architecture_spell_flags(const Architecture *architecture, Buffer *text, uint64_t flags);
