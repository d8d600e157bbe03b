/* Marks tie PDB data to IL offsets: sequence points, scopes, awaits and hoisted locals. */
#include "syntax/defaults.h"
#include "text/asm/parse/body_parser.h"

static Line line_of_text(const BodyParser *body, uint32_t offset, TextPlace start)
{
    Position position = source_position(body->lined_source, start);
    Position end = source_position(body->lined_source, body->parser.lexer.previous_end - 1);
    uint32_t line = position.line, column = MINIMUM(position.column, LAST_COLUMN - 1);
    bool on_one_line = end.file == position.file && end.line == line;
    size_t last_column = on_one_line ? end.column : position_line(&position).size;
    uint32_t end_column = (uint32_t)MINIMUM(MAXIMUM(last_column, column) + 1, LAST_COLUMN);
    const SourceFile *file = position.file;
    return (Line){{offset, 0, line, column, line, end_column},
                  .file = span_of(file->document ? file->document : file->path)};
}

static uint32_t mark_offset(BodyParser *body)
{
    int64_t offset = code_offset(body) + (body->is.has_shift ? body->is.shift : 0);
    body->is.has_shift = false;
    return (uint32_t)MINIMUM(MAXIMUM(offset, 0), FURTHEST_MARK);
}

/* A PDB has at most one sequence point per offset, in ascending order. */
static void add_line(BodyParser *body, uint32_t offset)
{
    body->is.line.point.offset = offset;
    if (!body->lines.count || VECTOR_LAST(&body->lines)->point.offset < offset)
        VECTOR_PUSH(&body->lines, body->is.line);
    body->is.has_line = false;
}

/* A `.line` with no file inherits that of a pending `.line` whose instructions were deleted. */
void parse_line_mark(BodyParser *body)
{
    Line line = parse_line_directive(&body->parser);
    if (!line.file.size && !line.in_nameless_file && body->is.has_line) {
        line.file = body->is.line.file;
        line.in_nameless_file = body->is.line.in_nameless_file;
    }
    body->is.line = line;
    body->is.has_line = true;
    if (body->is.has_shift)
        add_line(body, mark_offset(body));
}

void note_instruction(BodyParser *body, uint32_t offset, TextPlace start)
{
    body->is.has_shift = false;
    const Program *program = body->parser.program;
    if (is_added_at(program, start)) {
        body->is.line = line_of_text(body, offset, start);
        body->is.has_line = true;
    }
    if (body->is.has_line)
        add_line(body, offset);
    if (body->lined_source && !extends_compiled_module(program->options))
        VECTOR_PUSH(&body->lines_of_text, line_of_text(body, offset, start));
}

static void parse_shift(BodyParser *body)
{
    body->is.has_shift = true;
    body->is.shift = parse_integer(&body->parser, INT32_MIN, UINT32_MAX);
}

static uint32_t accept_scope_label(Parser *parser)
{
    return now(parser) == SYMBOL_INTEGER ? parse_unsigned(parser, UINT32_MAX) : 0;
}

static void parse_scope_start(BodyParser *body)
{
    Parser *parser = &body->parser;
    Scope *scope = PARSER_NEW(parser, Scope);
    *scope = (Scope){.place = here(parser), .start = mark_offset(body)};
    OpenScope open = {scope, accept_scope_label(parser)};
    if (accept_word(parser, "imports"))
        scope->imports = parse_unsigned(parser, UINT32_MAX);
    parse_inline_records(parser, &scope->records);
    expect(parser, '{');
    LIST_APPEND(&body->is.code.scopes, scope);
    VECTOR_PUSH(&body->open_scopes, open);
}

static void parse_scope_end(BodyParser *body)
{
    TextPlace place = body->parser.lexer.previous_end - 1;
    uint32_t label = accept_scope_label(&body->parser);
    for (size_t i = body->open_scopes.count; i > 0; i--) {
        OpenScope *open = &body->open_scopes.items[i - 1];
        if (open->label == label) {
            open->scope->end = mark_offset(body);
            memmove(open, open + 1, (body->open_scopes.count-- - i) * sizeof *open);
            return;
        }
    }
    WARN(&body->parser, place, "no scope is open here, so the line is ignored");
}

/* Null, after a warning, if there is none. */
static Scope *innermost_scope(BodyParser *body, const ScopeEntry *entry)
{
    if (body->open_scopes.count)
        return VECTOR_LAST(&body->open_scopes)->scope;
    WARN(&body->parser, entry->place, "no scope is open here, so the line is ignored");
    return NULL;
}

static void parse_variable(BodyParser *body)
{
    Parser *parser = &body->parser;
    ScopeEntry *variable = PARSER_NEW(parser, ScopeEntry);
    variable->place = here(parser);
    bool by_number = now(parser) == SYMBOL_INTEGER;
    if (by_number)
        variable->index = (uint16_t)parse_unsigned(parser, UINT16_MAX);
    Span declared = variable->name = by_number ? (Span){0} : parse_name(parser);
    if (accept(parser, KW_AS))
        variable->name = parse_name(parser);
    variable->name = keep(parser, variable->name);
    uint32_t flags = accept_word(parser, "hidden") ? LOCAL_VARIABLE_HIDDEN : 0;
    accept_flags(parser, PHRASES_PARAM, &flags);
    variable->flags = (uint16_t)flags;
    parse_inline_records(parser, &variable->records);

    Local *local = by_number ? NULL : find_local(body, declared);
    if (!by_number && !local) {
        WARN(parser, variable->place, "the method has no local `%.*s`, so the line is ignored",
             SPAN_ARGS(declared));
        return;
    }
    Scope *scope = innermost_scope(body, variable);
    if (scope && local) {
        local->noted = true;
        variable->index = (uint16_t)local->slot;
    }
    if (scope)
        LIST_APPEND(&scope->variables, variable);
}

static void add_type_in_parentheses(Parser *parser, ElementType element)
{
    advance(parser);
    expect(parser, '(');
    Reference *type = parse_type_spec(parser);
    expect(parser, ')');
    buffer_u8(&parser->scratch, element);
    signature_add_reference(&parser->scratch, type);
}

static void add_constant_value(Parser *parser)
{
    if (now(parser) == KW_CLASS || now(parser) == KW_VALUETYPE)
        add_type_in_parentheses(parser,
                                now(parser) == KW_CLASS ? ELEMENT_CLASS : ELEMENT_VALUE_TYPE);
    if (now(parser) == '(') {
        signature_add_bytes(&parser->scratch, parse_bytes(parser));
    } else if (accept(parser, KW_NULLREF)) {
        buffer_u8(&parser->scratch, ELEMENT_OBJECT);
    } else if (accept(parser, KW_STRING)) {
        expect(parser, '(');
        expect(parser, KW_NULLREF);
        expect(parser, ')');
        signature_add_bytes(&parser->scratch, SPAN("\x0E\xFF"));
    } else {
        Constant constant = parse_constant(parser);
        buffer_u8(&parser->scratch, constant.type);
        signature_add_bytes(&parser->scratch, constant.value);
        if (accept(parser, KW_ENUM))
            signature_add_reference(&parser->scratch, parse_type_spec(parser));
    }
}

static void parse_local_constant(BodyParser *body)
{
    Parser *parser = &body->parser;
    ScopeEntry *constant = PARSER_NEW(parser, ScopeEntry);
    constant->place = here(parser);
    constant->name = keep(parser, parse_name(parser));
    expect(parser, '=');
    size_t start = parser->scratch.size;
    while (now(parser) == KW_MODREQ || now(parser) == KW_MODOPT)
        add_type_in_parentheses(parser, now(parser) == KW_MODREQ ? ELEMENT_REQUIRED_MODIFIER
                                                                 : ELEMENT_OPTIONAL_MODIFIER);
    add_constant_value(parser);
    constant->signature = keep_scratch(parser, start);
    parse_inline_records(parser, &constant->records);
    Scope *scope = innermost_scope(body, constant);
    if (scope)
        LIST_APPEND(&scope->constants, constant);
}

static void extend_pairs(NumberedPairs *pairs, size_t count)
{
    while (pairs->count < count)
        VECTOR_PUSH(pairs, (NumberedPair){{NO_OFFSET, NO_OFFSET}, NULL});
}

static OffsetPair *parse_pair_number(BodyParser *body, NumberedPairs *pairs)
{
    TextPlace place = here(&body->parser);
    size_t number = (size_t)parse_integer(&body->parser, 1, UINT16_MAX);
    extend_pairs(pairs, number);
    pairs->items[number - 1].place = place;
    return &pairs->items[number - 1].offsets;
}

static bool parse_state_machine_note(BodyParser *body, Note note)
{
    StateMachine *machine = &body->is.machine;
    switch (note) {
    case NOTE_KICKOFF:
        machine->kickoff_place = here(&body->parser);
        machine->kickoff = parse_method_reference(&body->parser);
        return true;
    case NOTE_ASYNC:
        machine->is_async = true;
        return true;
    case NOTE_ASYNC_CATCH:
        machine->catch_offset = mark_offset(body);
        return true;
    case NOTE_YIELD:
        parse_pair_number(body, &body->awaits)->first = mark_offset(body);
        return true;
    case NOTE_RESUME:
        parse_pair_number(body, &body->awaits)->second = mark_offset(body);
        return true;
    case NOTE_HOISTED:
        machine->has_hoisted = true;
        extend_pairs(&body->hoisted, parse_unsigned(&body->parser, UINT16_MAX));
        return true;
    case NOTE_HOIST:
        parse_pair_number(body, &body->hoisted)->first = mark_offset(body);
        return true;
    case NOTE_END_HOIST:
        parse_pair_number(body, &body->hoisted)->second = mark_offset(body);
        return true;
    default:
        return false;
    }
}

bool parse_mark_note(BodyParser *body, Note note)
{
    if (note == NOTE_SHIFT)
        parse_shift(body);
    else if (note == NOTE_SCOPE)
        parse_scope_start(body);
    else if (note == NOTE_END_SCOPE)
        parse_scope_end(body);
    else if (note == NOTE_LOCAL)
        parse_variable(body);
    else if (note == NOTE_CONSTANT)
        parse_local_constant(body);
    else
        return parse_state_machine_note(body, note);
    return true;
}
