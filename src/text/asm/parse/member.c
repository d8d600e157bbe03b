/* Fields, the heads of methods, events and properties. */
#include "syntax/defaults.h"
#include "syntax/twins.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/grammar.h"

static void accept_default(Parser *parser, Declared *owner)
{
    if (accept(parser, '='))
        extras_of(parser, owner)->constant = parse_constant(parser);
}

/* There is no instance of the global class, so its members are static whatever they say. */
static bool is_global(const Parser *parser)
{
    return !parser->class;
}

Field *parse_field(Parser *parser, Class *class)
{
    Field *field = PARSER_NEW(parser, Field);
    field->has_offset = accept(parser, '[');
    if (field->has_offset) {
        field->offset = (uint32_t)parse_bits(parser, 4);
        expect(parser, ']');
    }
    accept_flags(parser, PHRASES_FIELD, &field->is.flags);
    accept_marshal(parser, &field->is);
    accept_flags(parser, PHRASES_FIELD, &field->is.flags);

    size_t start = parser->scratch.size;
    buffer_u8(&parser->scratch, SIGNATURE_FIELD);
    add_type(parser);
    field->signature = keep_scratch(parser, start);
    field->is.place = here(parser);
    field->is.name = keep(parser, parse_name(parser));
    field->is.flags |= flags_implied_by_field_name(name_without_twin_mark(field->is.name)) |
                       (is_global(parser) ? FIELD_STATIC : 0);
    if (accept(parser, KW_AT))
        field->data_label = keep(parser, parse_identifier(parser));
    accept_default(parser, &field->is);
    LIST_APPEND(&class->fields, field);
    return field;
}

static void parse_pinvoke(Parser *parser, Method *method)
{
    Pinvoke pinvoke = {0};
    expect(parser, '(');
    bool has_library = now(parser) == SYMBOL_STRING;
    if (has_library)
        pinvoke.library = parse_string(parser);
    pinvoke.has_name = has_library && accept(parser, KW_AS);
    if (pinvoke.has_name)
        pinvoke.name = parse_string(parser);
    accept_flags(parser, PHRASES_PINVOKE, &pinvoke.flags);
    expect(parser, ')');
    method->is.flags |= METHOD_PINVOKE;
    if (has_library)
        method->pinvoke = memcpy(PARSER_NEW(parser, Pinvoke), &pinvoke, sizeof pinvoke);
}

/* The result is declared like a parameter, but has no name. */
static Parameter *add_parameter(Parser *parser, Method *method)
{
    Parameter *parameter = PARSER_NEW(parser, Parameter);
    parameter->is.place = here(parser);
    parameter->is.flags = parse_parameter_flags(parser);
    add_type(parser);
    accept_marshal(parser, &parameter->is);
    LIST_APPEND(&method->parameters, parameter);
    return parameter;
}

/* As in Microsoft's assembler, an unnamed parameter gets a name such as `A_0`; `''` means no
 * name. */
static void add_parameters(Parser *parser, Method *method)
{
    expect(parser, '(');
    if (accept(parser, ')'))
        return;
    do {
        if (accept(parser, SYMBOL_ELLIPSIS))
            continue;
        Parameter *parameter = add_parameter(parser, method);
        uint32_t argument = method->parameters.count - 2;
        parameter->is.name =
            at_name(parser)
                ? keep(parser, parse_identifier(parser))
                : span_of(arena_format(&parser->arena, INVENTED_PARAMETER_PREFIX "%u", argument));
    } while (accept(parser, ','));
    if (!accept(parser, ')'))
        expected(parser, "`,` or `)`");
}

static void parse_method_flags(Parser *parser, Method *method)
{
    accept_flags(parser, PHRASES_METHOD, &method->is.flags);
    if (accept(parser, KW_PINVOKEIMPL))
        parse_pinvoke(parser, method);
    accept_flags(parser, PHRASES_METHOD, &method->is.flags);
    if (is_global(parser))
        method->is.flags |= METHOD_STATIC;
}

/* A generic head is read twice. Meanwhile another thread may be linking the next method to this. */
static void forget_head(Method *method)
{
    method->is = (Declared){0};
    method->impl_flags = 0;
    method->generics = (GenericParameters){0};
    method->parameters = (Parameters){0};
    method->pinvoke = NULL;
}

static void read_method_head(Parser *parser, void *declaration)
{
    Method *method = declaration;
    forget_head(method);
    parse_method_flags(parser, method);
    SignatureDraft draft = {.start = parser->scratch.size};
    draft.head.convention = (uint8_t)parse_convention(parser);
    if (!(method->is.flags & METHOD_STATIC))
        draft.head.convention |= SIGNATURE_HAS_THIS;
    else if (is_corrected_at(parser->program, here(parser)))
        draft.head.convention &= (uint8_t) ~(SIGNATURE_HAS_THIS | SIGNATURE_EXPLICIT_THIS);
    method->has_this = convention_implies_this(draft.head.convention);
    add_parameter(parser, method);
    method->is.place = here(parser);
    method->is.name = keep(parser, parse_method_name(parser));
    method->is.flags |= flags_implied_by_method_name(name_without_twin_mark(method->is.name));
    parse_generic_parameters(parser, &method->generics);
    add_parameters(parser, method);
    accept_flags(parser, PHRASES_IMPL, &method->impl_flags);

    draft.head.generic_count = method->generics.count;
    draft.head.parameter_count = method->parameters.count - 1;
    method->call = finish_signature(parser, &draft);
    method->signature = keep_scratch(parser, draft.start);
}

void parse_method_head(Parser *parser, Method *method)
{
    parse_generic_head(parser, read_method_head, method, &method->generics,
                       &parser->method_generics);
    parser->method_generics = NULL;
    method->head_failed = parser->panicking;
}

void parse_method(Parser *parser, Program *program, Class *class)
{
    Method *method = PARSER_NEW(parser, Method);
    method->owner = class;
    TextPlace start = here(parser);
    method->has_unread_head =
        parser->bodies && !is_global(parser) && lexer_skip_to_block(&parser->lexer);
    if (!method->has_unread_head)
        parse_method_head(parser, method);
    if (!parser_reach_block(parser))
        return;
    Span block = lexer_skip_block(&parser->lexer);
    start = method->has_unread_head ? start : block.data;
    method->text = span_make(start, (size_t)(block.data - start) + block.size);
    method->file_before = program->pdb.next_file;
    program->pdb.next_file = (Span){0};
    LIST_APPEND(&class->methods, method);
    VECTOR_PUSH(&program->methods, method);
    if (parser->bodies)
        body_queue_offer(parser->bodies);
}

static bool accept_accessor(Parser *parser, void *declaration)
{
    Association *association = declaration;
    Accessor accessor = {.place = here(parser)};
    if (!accept_phrase(parser, PHRASES_ACCESSOR, &accessor.kind))
        return accept_annotation(parser, &association->is);
    accessor.method = parse_method_reference(parser);
    Accessor *kept = memcpy(PARSER_NEW(parser, Accessor), &accessor, sizeof accessor);
    LIST_APPEND(&association->accessors, kept);
    return true;
}

void parse_event(Parser *parser, Class *class)
{
    Association *event = PARSER_NEW(parser, Association);
    accept_flags(parser, PHRASES_ASSOCIATION, &event->is.flags);
    if (!at_name(parser) || peek(parser) != '{')
        event->type = parse_type_spec(parser);
    event->is.place = here(parser);
    event->is.name = keep(parser, parse_name(parser));
    parse_block(parser, accept_accessor, event, "`.addon`, `.removeon`, `.fire`, `.other` or `}`");
    LIST_APPEND(&class->events, event);
}

void parse_property(Parser *parser, Class *class)
{
    Association *property = PARSER_NEW(parser, Association);
    accept_flags(parser, PHRASES_ASSOCIATION, &property->is.flags);
    SignatureDraft draft = begin_signature(parser);
    draft.head.convention |= SIGNATURE_PROPERTY;
    property->is.place = here(parser);
    property->is.name = keep(parser, parse_name(parser));
    add_parameter_types(parser, &draft);
    finish_signature(parser, &draft);
    property->signature = keep_scratch(parser, draft.start);
    accept_default(parser, &property->is);
    parse_block(parser, accept_accessor, property, "`.get`, `.set`, `.other` or `}`");
    LIST_APPEND(&class->properties, property);
}
