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

bool instruction_decode(Cursor *code, Instruction *instruction, Error *error)
{
    Cursor start = *code;
    if (instruction_read(code, instruction))
        return true;
    unsigned value = opcode_read(&start);
    return opcode_exists(value) ? FAIL(error, "the code ends within an instruction")
                                : FAIL(error, "0x%s%02x is not an opcode",
                                       value > UINT8_MAX ? "fe" : "", value & UINT8_MAX);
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
