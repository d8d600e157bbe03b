#include "format/il/opcode.h"

#define VARIES STACK_VARIES

const OpcodeInfo opcode_infos[OPCODE_LIMIT] = {
#define OPCODE(id, value, mnemonic, operand, pops, pushes, flow) \
    [value] = {PADDED_MNEMONIC(mnemonic), OPERAND_##operand, pops, pushes, FLOW_##flow},
#define ALIAS(mnemonic, id)
#include "format/il/opcodes.def"
};

Opcode opcode_long_branch(Opcode short_branch)
{
    return short_branch == OP_LEAVE_S ? OP_LEAVE : short_branch + (OP_BR - OP_BR_S);
}

Opcode opcode_short_branch(Opcode long_branch)
{
    return long_branch == OP_LEAVE ? OP_LEAVE_S : long_branch - (OP_BR - OP_BR_S);
}

/* Avoids a switch on the operand's kind, which the processor would often mispredict. */
static int64_t read_operand(Cursor *code, OperandKind kind)
{
    enum {
        SIGNED_KINDS =
            1 << OPERAND_INT8 | 1 << OPERAND_INT32 | 1 << OPERAND_BRANCH8 | 1 << OPERAND_BRANCH32
    };
    unsigned size = operand_size(kind);
    uint64_t bits = cursor_little_endian(code, size);
    return SIGNED_KINDS >> kind & 1 ? sign_extend(bits, size) : (int64_t)bits;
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
    Span distances =
        info->operand == OPERAND_SWITCH ? cursor_span(code, (uint64_t)operand * 4) : (Span){0};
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
