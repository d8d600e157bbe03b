#include "arch/x64.h"

#include <Zydis/Zydis.h>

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

static void add_comment(Buffer *text, const X64Namer *namer, uint64_t target, bool is_cell)
{
    size_t start = text->size;
    namer->name(namer->context, text, target, is_cell);
    if (text->size > start)
        buffer_insert(text, start, SPAN("  ; "));
}

static void name_operands(Buffer *text, const Decoded *decoded, uint64_t address,
                          const X64Namer *namer)
{
    for (unsigned i = 0; i < decoded->instruction.operand_count_visible; i++) {
        const ZydisDecodedOperand *operand = &decoded->operands[i];
        ZyanU64 target;
        if (is_relative(operand) && ZYAN_SUCCESS(ZydisCalcAbsoluteAddress(
                                        &decoded->instruction, operand, address, &target)))
            add_comment(text, namer, target, operand->type == ZYDIS_OPERAND_TYPE_MEMORY);
    }
}

static bool spell_decoded(Buffer *text, const Decoded *decoded, uint64_t address,
                          const X64Namer *namer)
{
    if (!spell_plainly(text, decoded, address))
        return false;
    if (namer)
        name_operands(text, decoded, address, namer);
    return true;
}

uint32_t x64_spell_named(Buffer *text, Span code, uint64_t address, uint32_t offset,
                         const X64Namer *namer)
{
    Decoded decoded;
    if (decode(span_skip(code, offset), &decoded) &&
        (spell_inner_branch(text, &decoded, offset, code.size) ||
         spell_decoded(text, &decoded, address + offset, namer)))
        return decoded.instruction.length;
    buffer_format(text, "db 0x%02x", span_at(code, offset));
    return 1;
}

uint32_t x64_spell_instruction(Buffer *text, Span code, uint64_t address, uint32_t offset)
{
    return x64_spell_named(text, code, address, offset, NULL);
}

uint32_t x64_measure(Span code, uint32_t offset, bool *may_jump_back)
{
    Decoded decoded;
    *may_jump_back = false;
    if (!decode(span_skip(code, offset), &decoded))
        return 1;
    ZydisInstructionCategory category = decoded.instruction.meta.category;
    const ZydisDecodedOperand *target = &decoded.operands[0];
    if (category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR)
        *may_jump_back = target->type != ZYDIS_OPERAND_TYPE_IMMEDIATE || target->imm.value.s < 0;
    return decoded.instruction.length;
}
