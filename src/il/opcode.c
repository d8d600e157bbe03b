#include "il/opcode.h"

#define VARIES STACK_VARIES

const OpcodeInfo opcode_infos[OPCODE_LIMIT] = {
#define OPCODE(id, value, mnemonic, operand, pops, pushes, flow)    \
    [value] = {{(const uint8_t *)(mnemonic), sizeof(mnemonic) - 1}, \
               OPERAND_##operand,                                   \
               pops,                                                \
               pushes,                                              \
               FLOW_##flow},
#define ALIAS(mnemonic, id)
#include "il/opcodes.def"
};

unsigned operand_size(OperandKind kind)
{
    switch (kind) {
    case OPERAND_NONE:
        return 0;
    case OPERAND_INT8:
    case OPERAND_UINT8:
    case OPERAND_ARG8:
    case OPERAND_LOCAL8:
    case OPERAND_BRANCH8:
        return 1;
    case OPERAND_ARG16:
    case OPERAND_LOCAL16:
        return 2;
    case OPERAND_INT64:
    case OPERAND_FLOAT64:
        return 8;
    default:
        return 4;
    }
}

Opcode opcode_long_branch(Opcode short_branch)
{
    return short_branch == OP_LEAVE_S ? OP_LEAVE : short_branch + (OP_BR - OP_BR_S);
}

Opcode opcode_short_branch(Opcode long_branch)
{
    return long_branch == OP_LEAVE ? OP_LEAVE_S : long_branch - (OP_BR - OP_BR_S);
}

static int64_t read_operand(Cursor *code, OperandKind kind)
{
    switch (operand_size(kind)) {
    case 1:
        return kind == OPERAND_INT8 || kind == OPERAND_BRANCH8 ? (int64_t)(int8_t)cursor_u8(code)
                                                               : cursor_u8(code);
    case 2:
        return cursor_u16(code);
    case 4:
        return kind == OPERAND_INT32 || kind == OPERAND_BRANCH32
                   ? (int64_t)(int32_t)cursor_u32(code)
                   : cursor_u32(code);
    case 8:
        return (int64_t)cursor_u64(code);
    default:
        return 0;
    }
}

bool instruction_decode(Cursor *code, Instruction *instruction, Error *error)
{
    uint32_t offset = (uint32_t)code->offset;
    unsigned value = cursor_u8(code);
    if (value == OPCODE_ESCAPE)
        value = 0x100 | cursor_u8(code);
    if (value >= OPCODE_LIMIT || !opcode_infos[value].mnemonic.size)
        return FAIL(error, "0x%s%02x is not an opcode", value > UINT8_MAX ? "fe" : "",
                    value & UINT8_MAX);

    const OpcodeInfo *info = &opcode_infos[value];
    int64_t operand = read_operand(code, info->operand);
    Span distances = cursor_span(code, info->operand == OPERAND_SWITCH ? (uint64_t)operand * 4 : 0);
    *instruction = (Instruction){offset, (uint32_t)code->offset, value, info, operand, distances};
    return !code->failed || FAIL(error, "the code ends within an instruction");
}

uint32_t instruction_target_count(const Instruction *instruction)
{
    OperandKind kind = instruction->info->operand;
    return kind == OPERAND_SWITCH ? (uint32_t)instruction->operand
                                  : kind == OPERAND_BRANCH8 || kind == OPERAND_BRANCH32;
}

int64_t instruction_target(const Instruction *instruction, uint32_t index)
{
    if (instruction->info->operand != OPERAND_SWITCH)
        return instruction->end + instruction->operand;
    return (int64_t)instruction->end +
           (int32_t)load_u32(instruction->distances.data + (size_t)index * 4);
}
