#include "text/dis/instruction.h"

#include "syntax/literal.h"

enum {
    MNEMONIC_WIDTH = 10
};

/* The four low digits of a number in hexadecimal, in the order in which they are stored. */
ALWAYS_INLINE uint32_t four_digits(uint32_t number)
{
    uint32_t digits =
        (number >> 12 & 0xF) | (number & 0xF00) | (number & 0xF0) << 12 | (number & 0xF) << 24;
    uint32_t letters = (digits + 0x06060606) >> 4 & 0x01010101;
    return digits + 0x30303030 + letters * ('a' - '0' - 10);
}

ALWAYS_INLINE void spell_offset_label(Buffer *text, uint32_t offset)
{
    buffer_text(text, "IL_");
    if (offset > UINT16_MAX)
        buffer_hex(text, offset >> 16, 1);
    buffer_u32(text, four_digits(offset));
}

void spell_label(Buffer *text, uint32_t offset, const InstructionStyle *style)
{
    if (style->label_numbers) {
        buffer_text(text, "L");
        buffer_decimal(text, style->label_numbers[offset]);
    } else {
        spell_offset_label(text, offset);
    }
}

static void spell_targets(Buffer *text, const Instruction *instruction,
                          const InstructionStyle *style)
{
    for (uint32_t i = 0; i < instruction_target_count(instruction); i++) {
        int64_t target = instruction_target(instruction, i);
        if (i)
            buffer_text(text, ", ");
        if (target >= 0 &&
            (!style->labelled || ((size_t)target <= style->code_size && style->labelled[target])))
            spell_label(text, (uint32_t)target, style);
        else
            buffer_decimal(text, target - instruction->end);
    }
}

static void spell_variable(const Speller *speller, Buffer *text, const Span *names, size_t count,
                           int64_t index)
{
    if ((size_t)index < count && names[index].size)
        speller_simple_name(speller, text, names[index]);
    else
        buffer_decimal(text, index);
}

static void spell_float_operand(const Speller *speller, Buffer *text, uint64_t bits, unsigned size)
{
    if (dialect_conventions(&speller->dialect)->literals.float_operand(text, bits, size))
        return;
    uint8_t bytes[sizeof bits];
    store_u32(bytes, (uint32_t)bits);
    store_u32(bytes + 4, (uint32_t)(bits >> 32));
    spell_bytes(text, span_make(bytes, size));
}

bool token_fits(Speller *speller, OperandKind kind, Token token)
{
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
    case TABLE_TYPE_REF:
    case TABLE_TYPE_SPEC:
        return kind == OPERAND_TYPE || kind == OPERAND_TOKEN;
    case TABLE_FIELD:
    case TABLE_METHOD:
    case TABLE_METHOD_SPEC:
    case TABLE_MEMBER_REF:
        return kind == OPERAND_TOKEN ||
               kind == (speller_is_field(speller, token) ? OPERAND_FIELD : OPERAND_METHOD);
    default:
        return kind == OPERAND_SIGNATURE && token_table(token) == TABLE_STAND_ALONE_SIG;
    }
}

/* The assembler renumbers references and strings, which could make an invalid token valid. So such
 * a token is given a row number that stays out of range. */
static Token keep_token_invalid(const Metadata *metadata, OperandKind kind, Token token)
{
    Table table = kind == OPERAND_STRING ? TABLE_USER_STRING : token_table(token);
    bool is_renumbered =
        table_has_references(table) || table == TABLE_STAND_ALONE_SIG || table == TABLE_USER_STRING;
    size_t count = table == TABLE_USER_STRING ? metadata->user_strings.size
                   : is_renumbered            ? metadata->rows[table]
                                              : 0;
    bool is_far = token_row(token) > MAXIMUM(2 * count, INT16_MAX);
    bool is_nil = !token_row(token) && table != TABLE_USER_STRING;
    return is_renumbered && !is_nil && !is_far ? token | TOKEN_MAX_ROW : token;
}

void spell_token_operand(Speller *speller, Buffer *text, OperandKind kind, Token token)
{
    Span units;
    /* The runtime does not look at a string token's table. */
    Token string = (Token)TABLE_USER_STRING << 24 | token_row(token);
    if (kind == OPERAND_STRING && metadata_user_string(speller->metadata, string, &units)) {
        speller_string(speller, text, units);
    } else if (token_fits(speller, kind, token) &&
               (!speller->makes_sound || speller_can_spell(speller, token))) {
        (kind == OPERAND_TOKEN ? spell_tagged_token : spell_token)(speller, text, token);
    } else {
        buffer_format(text, "mdtoken(0x%08x)",
                      speller->makes_sound ? keep_token_invalid(speller->metadata, kind, token)
                                           : token);
        speller->unsound_references++;
    }
}

static void spell_operand(Speller *speller, Buffer *text, const Instruction *instruction,
                          const InstructionStyle *style)
{
    OperandKind kind = instruction->info->operand;
    int64_t operand = instruction->operand;
    switch (kind) {
    case OPERAND_INT8:
    case OPERAND_UINT8:
        buffer_decimal(text, operand);
        break;
    case OPERAND_INT32:
    case OPERAND_INT64:
        buffer_text(text, "0x");
        buffer_hex(text, kind == OPERAND_INT32 ? (uint32_t)operand : (uint64_t)operand, 1);
        break;
    case OPERAND_FLOAT32:
    case OPERAND_FLOAT64:
        spell_float_operand(speller, text, (uint64_t)operand, operand_size(kind));
        break;
    case OPERAND_ARG8:
    case OPERAND_ARG16:
        spell_variable(speller, text, style->names.arguments, style->names.argument_count, operand);
        break;
    case OPERAND_LOCAL8:
    case OPERAND_LOCAL16:
        spell_variable(speller, text, style->names.locals, style->names.local_count, operand);
        break;
    case OPERAND_BRANCH8:
    case OPERAND_BRANCH32:
        spell_targets(text, instruction, style);
        break;
    case OPERAND_SWITCH:
        buffer_char(text, '(');
        spell_targets(text, instruction, style);
        buffer_char(text, ')');
        break;
    default:
        spell_token_operand(speller, text, kind, (Token)operand);
    }
}

/* A numbered label has its own line, so that adding or removing it changes only that line in a
 * diff. */
static void spell_own_label(Buffer *text, uint32_t offset, const InstructionStyle *style)
{
    if (!style->label_numbers) {
        spell_offset_label(text, offset);
        buffer_text(text, ":  ");
    } else if (style->label_numbers[offset]) {
        size_t indent = buffer_last_line(text).size;
        spell_label(text, offset, style);
        buffer_text(text, ":\n");
        buffer_spaces(text, indent);
    }
}

static void spell_encoding(Buffer *text, const Instruction *instruction)
{
    OperandKind kind = instruction->info->operand;
    uint64_t operand = (uint64_t)instruction->operand;
    unsigned size = operand_size(kind), opcode = instruction->opcode;
    buffer_format(text, opcode > UINT8_MAX ? "/* FE%02X | " : "/* %02X   | ", opcode & UINT8_MAX);
    size_t start = text->size;
    if (operand_is_token(kind))
        buffer_format(text, "(%02X)%06X", token_table((Token)operand), token_row((Token)operand));
    else if (size)
        buffer_hex_upper(text, operand & UINT64_MAX >> 8 * (sizeof operand - size), 2 * (int)size);
    buffer_spaces(text, 2 * sizeof operand - (text->size - start));
    buffer_text(text, " */ ");
}

/* Returns how many of the bytes that it stores count: with an operand, the padding does too. */
ALWAYS_INLINE size_t store_mnemonic(uint8_t *place, const OpcodeInfo *info)
{
    memcpy(place, info->mnemonic.data, strlen(MNEMONIC_PADDING));
    size_t size = info->mnemonic.size;
    return info->operand == OPERAND_NONE ? size : MAXIMUM(size, MNEMONIC_WIDTH) + 1;
}

/* Most lines start like this, so it is written in one piece. */
ALWAYS_INLINE void spell_usual_start(Buffer *text, const Instruction *instruction)
{
    static const char label[] = "IL_0000:  ";
    uint8_t *line = buffer_room(text, sizeof label + sizeof MNEMONIC_PADDING);
    size_t size = text->size + strlen(label);
    memcpy(line, label, strlen(label));
    store_u32(line + strlen("IL_"), four_digits(instruction->offset));
    text->size = size + store_mnemonic(line + strlen(label), instruction->info);
}

void spell_instruction(Speller *speller, Buffer *text, const Instruction *instruction,
                       const InstructionStyle *style)
{
    if (!style->label_numbers && !style->with_bytes && instruction->offset <= UINT16_MAX) {
        spell_usual_start(text, instruction);
    } else {
        spell_own_label(text, instruction->offset, style);
        if (style->with_bytes)
            spell_encoding(text, instruction);
        size_t size = store_mnemonic(buffer_room(text, sizeof MNEMONIC_PADDING), instruction->info);
        text->size += size;
    }
    if (instruction->info->operand != OPERAND_NONE)
        spell_operand(speller, text, instruction, style);
}
