/* Opcodes, and the decoding of one instruction. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

typedef enum Opcode {
#define OPCODE(id, value, mnemonic, operand, pops, pushes, flow) OP_##id = (value),
#define ALIAS(mnemonic, id)
#include "format/il/opcodes.def"
    OPCODE_LIMIT
} Opcode;

enum {
    OPCODE_ESCAPE = 0xFE,
    /* The count depends on the signature of the callee, or of the method itself. */
    STACK_VARIES = -1,
};

typedef enum OperandKind {
    OPERAND_NONE,
    OPERAND_INT8,
    OPERAND_UINT8,
    OPERAND_INT32,
    OPERAND_INT64,
    OPERAND_FLOAT32,
    OPERAND_FLOAT64,
    OPERAND_ARG8,
    OPERAND_ARG16,
    OPERAND_LOCAL8,
    OPERAND_LOCAL16,
    OPERAND_BRANCH8,
    OPERAND_BRANCH32,
    OPERAND_SWITCH,
    /* The rest are tokens. */
    OPERAND_METHOD,
    OPERAND_FIELD,
    OPERAND_TYPE,
    OPERAND_TOKEN,
    OPERAND_STRING,
    OPERAND_SIGNATURE,
} OperandKind;

typedef enum Flow {
    FLOW_NEXT,
    FLOW_PREFIX,
    FLOW_CALL,
    FLOW_FORK,  /* To a target or to the next instruction. */
    FLOW_JUMP,  /* Always to the target. */
    FLOW_LEAVE, /* To the target, with the stack emptied. */
    FLOW_EXIT,  /* Out of the method, the filter or the handler. */
} Flow;

/* Spaces follow each mnemonic, so that this many bytes of it can be copied at once. */
#define MNEMONIC_PADDING "                "
#define PADDED_MNEMONIC(text)                                    \
    {                                                            \
        (const uint8_t *)text MNEMONIC_PADDING, sizeof(text) - 1 \
    }

typedef struct OpcodeInfo {
    Span mnemonic; /* Empty for a value that is no opcode. */
    OperandKind operand;
    int pops, pushes;
    Flow flow;
} OpcodeInfo;

extern const OpcodeInfo opcode_infos[OPCODE_LIMIT];

/* For a switch, the size of its count alone. */
static inline unsigned operand_size(OperandKind kind)
{
    static const uint8_t sizes[OPERAND_METHOD + 1] = {
        [OPERAND_INT8] = 1,    [OPERAND_UINT8] = 1,    [OPERAND_ARG8] = 1,    [OPERAND_LOCAL8] = 1,
        [OPERAND_BRANCH8] = 1, [OPERAND_ARG16] = 2,    [OPERAND_LOCAL16] = 2, [OPERAND_INT32] = 4,
        [OPERAND_FLOAT32] = 4, [OPERAND_BRANCH32] = 4, [OPERAND_SWITCH] = 4,  [OPERAND_METHOD] = 4,
        [OPERAND_INT64] = 8,   [OPERAND_FLOAT64] = 8,
    };
    return sizes[MINIMUM(kind, OPERAND_METHOD)];
}

static inline bool operand_is_token(OperandKind kind)
{
    return kind >= OPERAND_METHOD;
}

static inline unsigned opcode_size(Opcode opcode)
{
    return opcode > UINT8_MAX ? 2 : 1;
}

/* Convert between the short and the long form of a branch. */
Opcode opcode_long_branch(Opcode short_branch);
Opcode opcode_short_branch(Opcode long_branch);

typedef struct Instruction {
    uint32_t offset, end;
    Opcode opcode;
    const OpcodeInfo *info;
    int64_t
        operand; /* A number, a float's bits, a token, a branch's distance or a switch's count. */
    Span distances; /* A switch's jump table. */
} Instruction;

ALWAYS_INLINE unsigned opcode_read(Cursor *code)
{
    unsigned value = cursor_u8(code);
    return value == OPCODE_ESCAPE ? 0x100 | cursor_u8(code) : value;
}

static inline bool opcode_exists(unsigned value)
{
    return value < OPCODE_LIMIT && opcode_infos[value].mnemonic.size;
}

/* Avoids a switch on the operand's kind, which the processor would often mispredict. */
ALWAYS_INLINE int64_t operand_read(Cursor *code, OperandKind kind)
{
    enum {
        SIGNED_KINDS =
            1 << OPERAND_INT8 | 1 << OPERAND_INT32 | 1 << OPERAND_BRANCH8 | 1 << OPERAND_BRANCH32
    };
    unsigned size = operand_size(kind);
    uint64_t bits = cursor_little_endian(code, size);
    uint64_t sign = (uint64_t)(SIGNED_KINDS >> kind & 1) << (8 * size - 1) % 64;
    return (int64_t)((bits ^ sign) - sign);
}

/* Decodes the instruction at the cursor, which runs over a method's code from its first byte. It is
 * inline so that a loop over all code keeps its cursor in registers. */
MUST_CHECK ALWAYS_INLINE bool instruction_read(Cursor *code, Instruction *instruction)
{
    uint32_t offset = (uint32_t)code->offset;
    unsigned value = opcode_read(code);
    if (!opcode_exists(value))
        return false;
    const OpcodeInfo *info = &opcode_infos[value];
    int64_t operand = operand_read(code, info->operand);
    Span distances =
        info->operand == OPERAND_SWITCH ? cursor_span(code, (uint64_t)operand * 4) : (Span){0};
    *instruction = (Instruction){offset, (uint32_t)code->offset, value, info, operand, distances};
    return !code->failed;
}

/* The same, and says what is wrong. */
MUST_CHECK bool instruction_decode(Cursor *code, Instruction *instruction, Error *error);

/* The targets of a branch or a switch. In invalid IL a target can lie outside the method. */
uint32_t instruction_target_count(const Instruction *instruction);
int64_t instruction_target(const Instruction *instruction, uint32_t index);
