/* The statements of a method body. */
#include "text/asm/parse/body_parser.h"

void body_parser_deinit(BodyParser *body)
{
    parser_deinit(&body->parser);
    arena_deinit(&body->code_arena);
    buffer_deinit(&body->bytes);
    void *vectors[] = {&body->fixups,        &body->labels,      &body->jumps,  &body->widened,
                       &body->handlers,      &body->slot_types,  &body->locals, &body->lines,
                       &body->lines_of_text, &body->open_scopes, &body->awaits, &body->hoisted,
                       &body->known_operands};
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        vector_deinit(vectors[i]);
    Map *maps[] = {&body->wanted_labels, &body->visible_locals, &body->arguments};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_deinit(maps[i]);
    method_body_deinit(&body->measured);
    stack_meter_deinit(&body->meter);
}

static Declared *parse_parameter_details(BodyParser *body)
{
    body->is.last_operand = NULL;
    Parser *parser = &body->parser;
    Method *method = body->is.method;
    if (!accept(parser, '['))
        return parse_generic_owner(parser, &method->generics);
    Parameter *parameter = method->parameters.first;
    for (uint32_t sequence = parse_unsigned(parser, method->parameters.count - 1); sequence > 0;
         sequence--)
        parameter = parameter->next;
    expect(parser, ']');
    if (accept(parser, '='))
        extras_of(parser, &parameter->is)->constant = parse_constant(parser);
    return &parameter->is;
}

static void parse_override(Parser *parser, Method *method)
{
    Override *override = PARSER_NEW(parser, Override);
    override->place = here(parser);
    if (accept(parser, KW_METHOD)) {
        override->declaration = parse_method_reference(parser);
    } else {
        Reference wanted = {REFERENCE_METHOD, .signature = method->signature, .call = method->call,
                            .place = here(parser)};
        wanted.parent = parse_type_spec(parser);
        expect(parser, SYMBOL_DOUBLE_COLON);
        wanted.name = parse_method_name(parser);
        override->declaration = reference_intern(&parser->references, wanted);
    }
    LIST_APPEND(&method->overrides, override);
}

static void parse_unnamed(Parser *parser, const Method *method)
{
    TextPlace place = here(parser);
    Span name = parse_name(parser);
    LIST_EACH (parameter, &method->parameters) {
        if (span_equal(parameter->is.name, name)) {
            parameter->is_unnamed = true;
            return;
        }
    }
    WARN(parser, place, "the method has no parameter `%.*s`, so the line is ignored",
         SPAN_ARGS(name));
}

static bool parse_body_note(Parser *parser, Note note, void *state)
{
    BodyParser *body = state;
    switch (note) {
    case NOTE_LOW_STACK:
        body->is.keeps_low_stack = true;
        return true;
    case NOTE_UNNAMED:
        parse_unnamed(parser, body->is.method);
        return true;
    case NOTE_NAME:
        if (body->is.owner != &body->is.method->parameters.first->is)
            return false;
        body->is.owner->name = parse_name(parser);
        return true;
    default:
        return parse_mark_note(body, note) || parse_junk_note(body, note) ||
               parse_owner_note(parser, note, body->is.owner);
    }
}

/* Parses a directive in a body that describes the method rather than its code. */
static bool accept_declaration(BodyParser *body)
{
    Parser *parser = &body->parser;
    Method *method = body->is.method;
    TextPlace place = here(parser);
    if (accept(parser, KW_DOT_CUSTOM))
        parse_custom_of(parser, body->is.owner,
                        is_exact_here(parser) ? NULL : body->is.last_operand);
    else if (accept(parser, KW_DOT_PARAM))
        body->is.owner = parse_parameter_details(body);
    else if (accept(parser, KW_DOT_OVERRIDE))
        parse_override(parser, method);
    else if (accept(parser, KW_DOT_ENTRYPOINT))
        method->entry_point = place;
    else if (accept(parser, KW_DOT_DATA))
        parse_data(parser, &method->data, (DataItem){0});
    else if (accept(parser, KW_DOT_LANGUAGE))
        method->language = parse_language(parser);
    else
        return accept_security(parser, &method->is) || accept_native_entry(parser, method);
    return true;
}

static bool accept_code_directive(BodyParser *body)
{
    Parser *parser = &body->parser;
    if (accept(parser, KW_DOT_LINE)) {
        parse_line_mark(body);
    } else if (accept(parser, KW_DOT_MAXSTACK)) {
        body->is.has_max_stack = true;
        body->is.code.max_stack = (uint16_t)parse_unsigned(parser, UINT16_MAX);
    } else if (accept(parser, KW_DOT_LOCALS)) {
        parse_locals(body);
    } else if (accept(parser, KW_DOT_TRY)) {
        parse_try(body);
    } else if (accept(parser, KW_DOT_ZEROINIT)) {
        body->is.code.init_locals = true;
    } else if (accept(parser, KW_DOT_EMITBYTE)) {
        buffer_u8(&body->bytes, (uint32_t)parse_bits(parser, 1));
    } else {
        return false;
    }
    return true;
}

static Span parse_any_label(Parser *parser)
{
    Lexer before = parser->lexer;
    Span name = parse_name(parser);
    if (!accept(parser, ':')) {
        parser->lexer = before;
        parser->panicking = false;
        expected(parser, "an instruction, a directive, or a label with its `:`");
    }
    check_identifier(parser, &before.now);
    return name;
}

static void parse_label(BodyParser *body)
{
    Label label = {body->parser.lexer.now.text, code_offset(body)};
    if (!lexer_take_label(&body->parser.lexer))
        label.name = parse_any_label(&body->parser);
    VECTOR_PUSH(&body->labels, label);
}

/* Disassembled text has a label on every instruction. */
static void parse_labelled_statement(BodyParser *body)
{
    parse_label(body);
    if (now(&body->parser) >= WORD_FIRST_OPCODE)
        parse_instruction(body);
}

static bool accept_body_statement(Parser *parser, void *state)
{
    BodyParser *body = state;
    if (now(parser) >= WORD_FIRST_OPCODE)
        parse_instruction(body);
    else if (at_name(parser))
        parse_labelled_statement(body);
    else if (now(parser) == SYMBOL_NOTE)
        parse_note(parser, parse_body_note, body);
    else if (now(parser) == '{')
        parse_inner_block(body);
    else
        return accept_code_directive(body) || accept_declaration(body);
    return true;
}

static void parse_statement_block(BodyParser *body)
{
    parse_block(&body->parser, accept_body_statement, body,
                "an instruction, a directive, a label or `}`");
}

static void parse_to_end(BodyParser *body)
{
    parse_statements(&body->parser, accept_body_statement, body,
                     "an instruction, a directive or a label");
}

/* Parses with `rule` in a new lexical scope. The locals that it declares are hidden afterwards. */
static void parse_as_block(BodyParser *body, void (*rule)(BodyParser *))
{
    Scope *outer = body->is.block, *block = PARSER_NEW(&body->parser, Scope);
    size_t outer_locals = body->locals.count;
    block->start = code_offset(body);
    block->imports = body->open_scopes.count ? VECTOR_LAST(&body->open_scopes)->scope->imports : 0;
    body->is.block = block;
    rule(body);
    body->is.block = outer;
    block->end = code_offset(body);
    hide_locals(body, outer_locals);
}

void parse_inner_block(BodyParser *body)
{
    parse_as_block(body, parse_statement_block);
}

void parse_inserted_text(BodyParser *body, Span text)
{
    Lexer outer = body->parser.lexer;
    parser_start(&body->parser, text);
    parse_as_block(body, parse_to_end);
    body->parser.lexer = outer;
}

/* Until the linker writes a token, its place in the code holds the number of its fixup. */
static CallShape shape_of_call(void *state, Token fixup)
{
    const BodyParser *body = state;
    return fixup < body->fixups.count ? body->fixups.items[fixup].target->call : (CallShape){0};
}

static void raise_max_stack(BodyParser *body, Code *code)
{
    body->measured.code = buffer_span(&body->bytes);
    body->measured.clauses.count = 0;
    for (uint32_t i = 0; i < code->handlers.count; i++)
        VECTOR_PUSH(&body->measured.clauses, code->handlers.items[i].clause);
    body->meter.shape_of = shape_of_call;
    body->meter.context = body;
    uint32_t depth = stack_meter_measure(&body->meter, &body->measured);
    code->max_stack = (uint16_t)MAXIMUM(code->max_stack, MINIMUM(depth, UINT16_MAX));
}

static bool wants_code(const BodyParser *body)
{
    return body->bytes.size || (body->is.has_max_stack && is_exact_here(&body->parser));
}

static void finish_code(BodyParser *body)
{
    Code *code = &body->is.code;
    body->is.size_as_written = code_offset(body);
    finish_branches(body);
    code->locals = finish_locals(body);
    finish_marks(body);
    if (body->parser.diagnostics.errors)
        return;
    const Program *program = body->parser.program;
    bool is_exact = is_exact_here(&body->parser);
    if (!body->is.keeps_low_stack &&
        (!conventions_of(program->options).keeps_max_stack || is_exact))
        raise_max_stack(body, code);
    /* As ilasm does, set this flag to force a fat header, which keeps a low `.maxstack`. */
    if (!is_exact && code->max_stack < DEFAULT_MAX_STACK && !code->locals &&
        !code->handlers.count && body->bytes.size <= TINY_MAX_CODE_SIZE)
        code->init_locals = true;
    code->bytes.items = (uint8_t *)arena_copy(&body->code_arena, buffer_span(&body->bytes)).data;
    code->bytes.count = code_offset(body);
    KEEP_ARRAY(body, &code->fixups, &body->fixups);
    body->is.method->code = memcpy(ARENA_NEW(&body->code_arena, Code, 1), code, sizeof *code);
}

void parse_body(BodyParser *body, Method *method)
{
    Parser *parser = &body->parser;
    parser->class = method->owner;
    parser->type_generics = &method->owner->generics;
    parser_start(parser, method->text);
    if (method->has_unread_head)
        parse_method_head(parser, method);
    if (method->head_failed)
        return;
    body->is = (BodyState){method, .code.max_stack = DEFAULT_MAX_STACK, .owner = &method->is,
                           .machine.catch_offset = NO_OFFSET};
    body->bytes.size = body->fixups.count = body->labels.count = body->jumps.count = 0;
    body->widened.count = body->handlers.count = body->slot_types.count = body->locals.count = 0;
    body->lines.count = body->lines_of_text.count = body->open_scopes.count = 0;
    body->awaits.count = body->hoisted.count = 0;
    map_clear(&body->visible_locals);
    map_clear(&body->arguments);

    parser->method_generics = &method->generics;
    size_t earlier_errors = parser->diagnostics.errors;
    parse_statement_block(body);
    if (parser->diagnostics.errors == earlier_errors && wants_code(body))
        finish_code(body);
}
