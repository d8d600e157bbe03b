/* The table for x86-64. Its machine code is spelled in Intel's syntax. */
#include <Zydis/Zydis.h>

#include "arch/result.h"
#include "base/macros.h"
#include "format/pe/format.h"

enum {
    LONGEST_TEXT = 256
};

typedef struct Decoded {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
} Decoded;

static bool decode(Span bytes, Decoded *decoded)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes.data, bytes.size,
                                               &decoded->instruction, decoded->operands));
}

static bool spell_inner_branch(Buffer *text, const Decoded *decoded, uint32_t offset, size_t size)
{
    const ZydisDecodedOperand *operand = &decoded->operands[0];
    ZyanU64 target;
    if (!decoded->instruction.operand_count_visible ||
        operand->type != ZYDIS_OPERAND_TYPE_IMMEDIATE || !operand->imm.is_relative ||
        ZYAN_FAILED(ZydisCalcAbsoluteAddress(&decoded->instruction, operand, offset, &target)) ||
        target >= size)
        return false;
    buffer_format(text, "%s <+%u>", ZydisMnemonicGetString(decoded->instruction.mnemonic),
                  (unsigned)target);
    return true;
}

static bool spell_plainly(Buffer *text, const Decoded *decoded, uint64_t address)
{
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                              ZYDIS_PADDING_DISABLED);
    char spelled[LONGEST_TEXT];
    if (ZYAN_FAILED(ZydisFormatterFormatInstruction(
            &formatter, &decoded->instruction, decoded->operands,
            decoded->instruction.operand_count_visible, spelled, sizeof spelled, address, NULL)))
        return false;
    buffer_text(text, spelled);
    return true;
}

static bool is_relative(const ZydisDecodedOperand *operand)
{
    return (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative) ||
           (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP);
}

static void name_operands(Buffer *text, const Decoded *decoded, uint64_t address,
                          const AddressNamer *namer)
{
    for (unsigned i = 0; i < decoded->instruction.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        ZyanU64 target;
        if (is_relative(operand) && ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(
                                        &decoded->instruction, operand, address, &target)))
            address_namer_comment(namer, text, target, operand->type == ZYDIS_OPERAND_TYPE_MEMORY);
    }
}

static bool spell_decoded(Buffer *text, const Decoded *decoded, uint64_t address,
                          const AddressNamer *namer)
{
    if (!spell_plainly(text, decoded, address))
        return false;
    name_operands(text, decoded, address, namer);
    return true;
}

static uint32_t spell_instruction(Buffer *text, Span code, uint64_t address, uint32_t offset,
                                  const AddressNamer *namer)
{
    Decoded decoded;
    if (decode(span_skip(code, offset), &decoded) &&
        (spell_inner_branch(text, &decoded, offset, code.size) ||
         spell_decoded(text, &decoded, address + offset, namer)))
        return decoded.instruction.length;
    buffer_format(text, "db 0x%02x", span_at(code, offset));
    return 1;
}

static uint32_t measure_instruction(Span code, uint32_t offset, MachineFlow *flow)
{
    Decoded decoded;
    *flow = MACHINE_GOES_ON;
    if (!decode(span_skip(code, offset), &decoded))
        return 1;
    ZydisInstructionCategory category = decoded.instruction.meta.category;
    const ZydisDecodedOperand *target = &decoded.operands[0];
    if (category == ZYDIS_CATEGORY_CALL)
        *flow = MACHINE_CALLS;
    else if ((category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR) &&
             (target->type != ZYDIS_OPERAND_TYPE_IMMEDIATE || target->imm.value.s < 0))
        *flow = MACHINE_MAY_JUMP_BACK;
    return decoded.instruction.length;
}

/* A prologue pushes registers, and then subtracts from rsp. */
static uint32_t measure_frame(Span code, uint32_t offset)
{
    uint32_t size = 0;
    Decoded decoded;
    for (uint32_t at = 0; at < offset && decode(span_skip(code, at), &decoded);
         at += decoded.instruction.length) {
        const ZydisDecodedOperand *operands = decoded.operands;
        if (decoded.instruction.mnemonic == ZYDIS_MNEMONIC_SUB &&
            operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            operands[0].reg.value == ZYDIS_REGISTER_RSP &&
            operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
            return size + (uint32_t)operands[1].imm.value.u;
        if (decoded.instruction.mnemonic != ZYDIS_MNEMONIC_PUSH)
            break;
        size += sizeof(uint64_t);
    }
    return size;
}

/* The runtime's CONTEXT, which is that of Windows. */
enum {
    CONTEXT_SIZE = 1232,
    CONTEXT_FLAGS_OFFSET = 48,
    EFLAGS_OFFSET = 68,
    RAX_OFFSET = 120, /* The other integer registers follow, in the order of their encodings. */
    RIP_OFFSET = 248,
    XMM0_OFFSET = 416,

    CONTEXT_CONTROL = 0x100001,
    CONTEXT_INTEGER = 0x100002,
    CONTEXT_FLOATING_POINT = 0x100008,
};

_Static_assert((int)CONTEXT_SIZE <= (int)LARGEST_CONTEXT_SIZE, "a ThreadContext must hold it");

#define INTEGER(name, encoding, survival) \
    name, REGISTER_INTEGER, RAX_OFFSET + 8 * (encoding), survival
#define XMM(number) "xmm" #number, REGISTER_VECTOR, XMM0_OFFSET + 16 * (number), LOST_IN_CALLS

/* In gdb's order. Calls keep the registers that the system's ABI says they must. */
static const RegisterInfo registers[] = {
    {INTEGER("rax", 0, LOST_IN_CALLS)},
    {INTEGER("rbx", 3, SURVIVES_CALLS)},
    {INTEGER("rcx", 1, LOST_IN_CALLS)},
    {INTEGER("rdx", 2, LOST_IN_CALLS)},
    {INTEGER("rsi", 6, SURVIVES_ON_WINDOWS)},
    {INTEGER("rdi", 7, SURVIVES_ON_WINDOWS)},
    {INTEGER("rbp", 5, SURVIVES_CALLS)},
    {INTEGER("rsp", 4, SURVIVES_CALLS)},
    {INTEGER("r8", 8, LOST_IN_CALLS)},
    {INTEGER("r9", 9, LOST_IN_CALLS)},
    {INTEGER("r10", 10, LOST_IN_CALLS)},
    {INTEGER("r11", 11, LOST_IN_CALLS)},
    {INTEGER("r12", 12, SURVIVES_CALLS)},
    {INTEGER("r13", 13, SURVIVES_CALLS)},
    {INTEGER("r14", 14, SURVIVES_CALLS)},
    {INTEGER("r15", 15, SURVIVES_CALLS)},
    {"rip", REGISTER_INSTRUCTION, RIP_OFFSET, SURVIVES_CALLS},
    {"eflags", REGISTER_FLAGS, EFLAGS_OFFSET, LOST_IN_CALLS},
    {XMM(0)},
    {XMM(1)},
    {XMM(2)},
    {XMM(3)},
    {XMM(4)},
    {XMM(5)},
    {XMM(6)},
    {XMM(7)},
    {XMM(8)},
    {XMM(9)},
    {XMM(10)},
    {XMM(11)},
    {XMM(12)},
    {XMM(13)},
    {XMM(14)},
    {XMM(15)},
};

const Architecture architecture_x64 = {
    .name = "x64",
    .pe_machine = PE_MACHINE_AMD64,
    .registers = registers,
    .register_count = COUNT_OF(registers),
    .stack_pointer = "rsp",
    .flag_names = {"CF", [2] = "PF", [4] = "AF", [6] = "ZF", "SF", [10] = "DF", "OF"},
    .single_step_flag = 0x100, /* The trap flag. */
    .context = {CONTEXT_SIZE, CONTEXT_FLAGS_OFFSET, CONTEXT_CONTROL | CONTEXT_INTEGER,
                CONTEXT_FLOATING_POINT},
    .spell_instruction = spell_instruction,
    .measure_instruction = measure_instruction,
    .measure_frame = measure_frame,
    .find_result = result_find_x64,
};
