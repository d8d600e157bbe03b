/* One instruction, and its operand. */
#include "text/asm/parse/body_parser.h"

enum {
    LONG_VARIABLE_FORM = OP_LDARG - OP_LDARG_S,
    NUMBERED_FORMS = 4,
    TEXT_PER_OPERAND = 256,
    FEWEST_KNOWN_OPERANDS = 1 << 8,
    MOST_KNOWN_OPERANDS = 1 << 15,
};

static void emit_opcode(BodyParser *body, Opcode opcode)
{
    if (opcode_size(opcode) == 2)
        buffer_u8(&body->bytes, OPCODE_ESCAPE);
    buffer_u8(&body->bytes, opcode);
}

static void emit_number(BodyParser *body, uint64_t value, unsigned size)
{
    buffer_u64(&body->bytes, value);
    body->bytes.size -= sizeof value - size;
}

/* Indexes the parameters by name. Of two with the same name, the first wins. */
static void index_arguments(BodyParser *body)
{
    const Method *method = body->is.method;
    uint32_t index = method->has_this;
    for (const Parameter *each = method->parameters.first->next; each; each = each->next) {
        MapEntry *entry = map_insert(&body->arguments, each->is.name);
        index++;
        entry->value = entry->value ? entry->value : index;
    }
}

static uint32_t parse_argument(BodyParser *body)
{
    Parser *parser = &body->parser;
    TextPlace place = here(parser);
    Span name = parse_identifier(parser);
    if (!body->arguments.count)
        index_arguments(body);
    uint32_t found = (uint32_t)map_get(&body->arguments, name);
    if (!found)
        COMPLAIN(parser, place, "the method has no parameter `%.*s`", SPAN_ARGS(name));
    return found ? found - 1 : 0;
}

static uint32_t parse_local(BodyParser *body)
{
    Parser *parser = &body->parser;
    TextPlace place = here(parser);
    Span name = parse_identifier(parser);
    const Local *local = find_local(body, name);
    if (!local)
        COMPLAIN(parser, place, "the method has no local `%.*s`", SPAN_ARGS(name));
    return local ? local->slot : 0;
}

/* `ldloc.0` and the like, or OP_NOP if the instruction has no such forms. */
static Opcode first_numbered_form(Opcode short_form)
{
    return short_form == OP_LDARG_S   ? OP_LDARG_0
           : short_form == OP_LDLOC_S ? OP_LDLOC_0
           : short_form == OP_STLOC_S ? OP_STLOC_0
                                      : OP_NOP;
}

static Opcode shortest_variable_form(Opcode opcode, uint32_t index)
{
    Opcode short_form = opcode >= OP_LDARG ? opcode - LONG_VARIABLE_FORM : opcode;
    return index < NUMBERED_FORMS && first_numbered_form(short_form)
               ? first_numbered_form(short_form) + index
               : short_form;
}

static void parse_shortest_integer(BodyParser *body)
{
    int32_t value = (int32_t)parse_bits(&body->parser, sizeof value);
    Opcode opcode = value >= -1 && value <= OP_LDC_I4_8 - OP_LDC_I4_0 ? OP_LDC_I4_0 + value
                    : value >= INT8_MIN && value <= INT8_MAX          ? OP_LDC_I4_S
                                                                      : OP_LDC_I4;
    emit_opcode(body, opcode);
    emit_number(body, (uint64_t)value, operand_size(opcode_infos[opcode].operand));
}

/* A short form becomes the long form if the variable's index exceeds 255. */
static void parse_variable_instruction(BodyParser *body, Opcode opcode, OperandKind kind)
{
    bool is_argument = kind == OPERAND_ARG8 || kind == OPERAND_ARG16;
    uint32_t index = now(&body->parser) == SYMBOL_INTEGER
                         ? parse_unsigned(&body->parser, UINT16_MAX)
                     : is_argument ? parse_argument(body)
                                   : parse_local(body);
    if (body->parser.program->options->shortens_instructions)
        opcode = shortest_variable_form(opcode, index);
    if (index > UINT8_MAX && opcode < OP_LDARG)
        opcode += LONG_VARIABLE_FORM;
    emit_opcode(body, opcode);
    emit_number(body, index, operand_size(opcode_infos[opcode].operand));
}

static void parse_float_operand(BodyParser *body, unsigned size)
{
    Parser *parser = &body->parser;
    if (now(parser) != '(') {
        emit_number(body, parse_float(parser, size, false), size);
        return;
    }
    TextPlace place = here(parser);
    Span bytes = parse_bytes(parser);
    if (bytes.size == sizeof(float))
        emit_number(body, convert_float(load_u32(bytes.data), sizeof(float), size), size);
    else if (bytes.size == sizeof(double))
        emit_number(body, convert_float(load_u64(bytes.data), sizeof(double), size), size);
    else
        COMPLAIN(parser, place, "expected %u bytes, but found %zu", size, bytes.size);
}

/* A number is a distance from the end of the instruction. */
static void parse_jump(BodyParser *body, unsigned size)
{
    Parser *parser = &body->parser;
    Jump jump = {.target.place = here(parser), .operand = code_offset(body), .is_short = size == 1};
    if (now(parser) == SYMBOL_INTEGER)
        jump.target.offset = (int32_t)parse_bits(parser, sizeof(int32_t));
    else if (at_name(parser))
        jump.target.label = parse_identifier(parser);
    else
        expected(parser, "a label");
    VECTOR_PUSH(&body->jumps, jump);
    emit_number(body, 0, size);
}

static void parse_switch(BodyParser *body)
{
    Parser *parser = &body->parser;
    uint32_t count_offset = code_offset(body), count = 0;
    buffer_u32(&body->bytes, 0);
    expect(parser, '(');
    while (now(parser) != ')' && now(parser) != SYMBOL_END) {
        parse_jump(body, sizeof(int32_t));
        count++;
        if (!accept(parser, ','))
            break;
    }
    if (!accept(parser, ')'))
        expected(parser, "`,` or `)`");
    store_u32(body->bytes.data + count_offset, count);
}

static Reference *parse_user_string(Parser *parser)
{
    TextPlace place = here(parser);
    size_t start = parser->scratch.size;
    if (accept(parser, KW_ANSI)) {
        expect(parser, '(');
        buffer_add(&parser->scratch, parse_string(parser));
        expect(parser, ')');
    } else {
        add_utf16(parser);
    }
    if ((parser->scratch.size - start) % 2)
        buffer_u8(&parser->scratch, 0);
    Span units = buffer_since(&parser->scratch, start);
    parser->scratch.size = start;
    return named_reference(parser, REFERENCE_STRING, NULL, units, place);
}

static bool implies_this(const Parser *parser, Opcode opcode)
{
    return (opcode == OP_NEWOBJ || opcode == OP_CALLVIRT) &&
           is_corrected_at(parser->program, here(parser));
}

static Reference *parse_token_operand(Parser *parser, Opcode opcode)
{
    if (now(parser) == KW_MDTOKEN)
        return accept_raw_token(parser);
    switch (opcode_infos[opcode].operand) {
    case OPERAND_METHOD:
        return parse_called_method(parser, implies_this(parser, opcode) ? SIGNATURE_HAS_THIS : 0);
    case OPERAND_FIELD:
        return parse_field_reference(parser);
    case OPERAND_TYPE:
        return parse_type_spec(parser);
    case OPERAND_STRING:
        return parse_user_string(parser);
    case OPERAND_SIGNATURE:
        return parse_call_site(parser);
    default:
        return parse_any_reference(parser);
    }
}

static KnownOperand *place_of_operand(BodyParser *body, Fingerprint text)
{
    if (!body->known_operands.count) {
        size_t count = FEWEST_KNOWN_OPERANDS;
        while (count <
               MINIMUM(body->parser.source->text.size / TEXT_PER_OPERAND, MOST_KNOWN_OPERANDS))
            count *= 2;
        while (body->known_operands.count < count)
            VECTOR_PUSH(&body->known_operands, (KnownOperand){0});
    }
    return &body->known_operands.items[text.low & (body->known_operands.count - 1)];
}

/* The same few members are named repeatedly, so an operand that fills the rest of its statement is
 * cached by its text, unless its meaning depends on the context. */
static Reference *parse_cached_operand(BodyParser *body, Opcode opcode)
{
    Parser *parser = &body->parser;
    Span text = lexer_rest_of_statement(&parser->lexer);
    unsigned reading = opcode_infos[opcode].operand << 2 | is_exact_here(parser) << 1 |
                       implies_this(parser, opcode);
    Fingerprint key = fingerprint_of(text, 0); /* Long text is much slower to hash with a seed. */
    key.low ^= reading;
    KnownOperand *known = place_of_operand(body, key);
    /* A hit is likely, so the lexer goes on while the entry is being fetched. */
    prefetch(known);
    Lexer before = parser->lexer;
    lexer_skip_to(&parser->lexer, text.data + text.size);
    if (known->reference && span_equal(MAP_KEY(known->text), MAP_KEY(key))) {
        prefetch(known->reference);
        return known->reference;
    }
    parser->lexer = before;
    size_t messages = parser->diagnostics.list.count;
    parser->used_context = false;
    Reference *parsed = parse_token_operand(parser, opcode);
    if (!parser->used_context && !parser->panicking && parser->diagnostics.list.count == messages &&
        parser->lexer.previous_end == text.data + text.size)
        *known = (KnownOperand){key, parsed};
    return parsed;
}

static void parse_operand(BodyParser *body, Opcode opcode)
{
    OperandKind kind = opcode_infos[opcode].operand;
    unsigned size = operand_size(kind);
    if (operand_is_token(kind)) {
        bool is_member = kind == OPERAND_METHOD || kind == OPERAND_FIELD;
        Fixup fixup = {code_offset(body), is_member ? parse_cached_operand(body, opcode)
                                                    : parse_token_operand(&body->parser, opcode)};
        buffer_u32(&body->bytes, (uint32_t)body->fixups.count);
        VECTOR_PUSH(&body->fixups, fixup);
        if (kind != OPERAND_STRING && kind != OPERAND_SIGNATURE)
            body->is.last_operand = fixup.target;
    } else if (kind == OPERAND_BRANCH8 || kind == OPERAND_BRANCH32) {
        parse_jump(body, size);
    } else if (kind == OPERAND_SWITCH) {
        parse_switch(body);
    } else if (kind == OPERAND_FLOAT32 || kind == OPERAND_FLOAT64) {
        parse_float_operand(body, size);
    } else if (size) {
        emit_number(body, parse_bits(&body->parser, size), size);
    }
}

/* `ilk dis` writes this operand signed, so in its text 200 means 200, and not the bits of -56. */
static bool has_outgrown_short_form(const Parser *parser, Opcode opcode)
{
    int64_t value = (int64_t)parser->lexer.now.number;
    return opcode == OP_LDC_I4_S && is_exact_here(parser) && now(parser) == SYMBOL_INTEGER &&
           (value < INT8_MIN || value > INT8_MAX);
}

void emit_branch(BodyParser *body)
{
    emit_opcode(body, OP_BR_S);
    uint32_t operand = code_offset(body);
    emit_number(body, 0, 1);
    VECTOR_PUSH(&body->jumps,
                (Jump){.operand = operand, .instruction_end = operand + 1, .is_short = true});
}

void parse_after_mnemonic(BodyParser *body, Opcode opcode)
{
    Parser *parser = &body->parser;
    OperandKind kind = opcode_infos[opcode].operand;
    bool shortens = parser->program->options->shortens_instructions;
    size_t first_jump = body->jumps.count;
    if (kind >= OPERAND_ARG8 && kind <= OPERAND_LOCAL16) {
        parse_variable_instruction(body, opcode, kind);
    } else if ((shortens && (opcode == OP_LDC_I4 || opcode == OP_LDC_I4_S)) ||
               has_outgrown_short_form(parser, opcode)) {
        parse_shortest_integer(body);
    } else {
        /* A short branch is widened again if it does not reach. */
        opcode = shortens && kind == OPERAND_BRANCH32 ? opcode_short_branch(opcode) : opcode;
        emit_opcode(body, opcode);
        parse_operand(body, opcode);
    }
    for (size_t i = first_jump; i < body->jumps.count; i++) {
        body->jumps.items[i].instruction_end = code_offset(body);
        body->jumps.items[i].target.offset += code_offset(body);
    }
}

void parse_instruction(BodyParser *body)
{
    Parser *parser = &body->parser;
    if (body->is.method->insertions) {
        parser->program->options->extension.parse_instruction(body);
        return;
    }
    Opcode opcode = now(parser) - WORD_FIRST_OPCODE;
    uint32_t offset = code_offset(body);
    TextPlace start = here(parser);
    advance(parser);
    parse_after_mnemonic(body, opcode);
    note_instruction(body, offset, start);
}
