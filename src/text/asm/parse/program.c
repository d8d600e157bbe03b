/* The statements outside any class. */
#include "format/pe/writer.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/grammar.h"

static uint32_t parse_power_of_two(Parser *parser, uint32_t least, uint32_t most)
{
    TextPlace place = here(parser);
    uint32_t value = (uint32_t)parse_integer(parser, least, most);
    if (value & (value - 1))
        COMPLAIN(parser, place, "expected a power of two");
    return value;
}

static uint16_t parse_u16(Parser *parser)
{
    return (uint16_t)parse_unsigned(parser, UINT16_MAX);
}

static void parse_format_version(Parser *parser, Program *program)
{
    TextPlace place = here(parser);
    uint32_t version = parse_unsigned(parser, UINT32_MAX);
    if (version > NOTE_FORMAT_VERSION)
        COMPLAIN(parser, place,
                 "this text is in format %u, from a later ilk; this one reads up to %d", version,
                 NOTE_FORMAT_VERSION);
    if (!may_change_context(parser))
        return;
    program->has_format_note = true;
    program->format = version;
}

/* Before format 2 there was no fingerprint, and an MVID always stayed. */
static void parse_mvid(Parser *parser, Program *program)
{
    program->has_mvid = true;
    program->mvid = parse_guid(parser);
    program->mvid_is_fixed = accept_word(parser, "always") || program->format < 2;
}

/* A damaged line is no error, since the text is whole without its layout. The checksum tells. */
static void parse_layout(Parser *parser, LayoutSource *layout)
{
    if (!layout->place)
        layout->place = here(parser);
    if (now(parser) == SYMBOL_QUOTED_NAME) {
        layout->file = parse_name(parser);
        if (now(parser) == SYMBOL_INTEGER)
            layout->checksum = parse_bits(parser, sizeof layout->checksum);
        return;
    }
    Span line = parser->lexer.now.text;
    span_take(&line, SPAN("\""));
    buffer_add(&layout->encoded, span_split(&line, '"'));
    parser->lexer.now.symbol = SYMBOL_END;
}

static bool parse_image_note(Parser *parser, Note note, Program *program)
{
    PeSettings *settings = &program->settings;
    switch (note) {
    case NOTE_MACHINE:
        if (!may_change_context(parser))
            return true;
        settings->machine = parse_u16(parser);
        settings->is_64_bit = parse_power_of_two(parser, 32, 64) == 64;
        return true;
    case NOTE_CHARACTERISTICS:
        program->has_characteristics = true;
        settings->characteristics = parse_u16(parser);
        settings->dll_characteristics = parse_u16(parser);
        return true;
    case NOTE_SUBSYSTEM_VERSION:
        settings->subsystem_major = parse_u16(parser);
        settings->subsystem_minor = parse_u16(parser);
        return true;
    case NOTE_STRONG_NAME:
        program->has_strong_name_size = true;
        settings->strong_name_size = parse_unsigned(parser, PE_LARGEST_STRONG_NAME);
        return true;
    case NOTE_REPRODUCIBLE:
        program->reproducible = true;
        return true;
    case NOTE_WIN32_RESOURCES:
        program->win32_resources = parse_content(parser);
        return true;
    default:
        return false;
    }
}

static void parse_type_name_split(Parser *parser, Program *program)
{
    Span space = parse_name(parser), name = parse_name(parser);
    const char *full = arena_format(&parser->arena, "%.*s%s%.*s", SPAN_ARGS(space),
                                    space.size ? "." : "", SPAN_ARGS(name));
    map_put(&program->namespace_sizes, span_of(full), space.size + 1);
}

static void parse_global_type_name(Parser *parser, Program *program)
{
    Class *global = program_global_class(program);
    program_class_entry(program, NULL, global->is.name, &parser->references.key)->pointer = NULL;
    global->is.name = parse_name(parser);
    program_class_entry(program, NULL, global->is.name, &parser->references.key)->pointer = global;
}

static void parse_ordered_class(Parser *parser, ReferenceList *order)
{
    Reference *class = parse_class_name(parser);
    VECTOR_PUSH(order, class);
}

static void parse_pin(Parser *parser, Program *program)
{
    Pin pin = {.place = here(parser)};
    pin.token = parse_unsigned(parser, UINT32_MAX);
    if (now(parser) != SYMBOL_END)
        pin.reference = parse_any_reference(parser);
    VECTOR_PUSH(&program->pins, pin);
}

static bool parse_metadata_note(Parser *parser, Note note, Program *program)
{
    switch (note) {
    case NOTE_FORMAT:
        parse_format_version(parser, program);
        return true;
    case NOTE_MVID:
        parse_mvid(parser, program);
        return true;
    case NOTE_FINGERPRINT:
        program->has_fingerprint = true;
        program->fingerprint = parse_bits(parser, sizeof program->fingerprint);
        return true;
    case NOTE_LAYOUT:
        parse_layout(parser, &program->layout);
        return true;
    case NOTE_METADATA_VERSION:
        program->metadata_version = parse_name(parser);
        return true;
    case NOTE_NESTED_LAST:
        program->nested_last = true;
        program->last_outermost = now(parser) == SYMBOL_END ? NULL : parse_class_name(parser);
        return true;
    case NOTE_DELETED_ROWS:
        program->has_deleted_rows = true;
        return true;
    case NOTE_TOKEN:
        parse_pin(parser, program);
        return true;
    case NOTE_TYPE_ORDER:
        parse_ordered_class(parser, &program->type_order);
        return true;
    case NOTE_PROPERTY_ORDER:
        parse_ordered_class(parser, &program->property_order);
        return true;
    case NOTE_EVENT_ORDER:
        parse_ordered_class(parser, &program->event_order);
        return true;
    case NOTE_TYPE_NAME:
        parse_type_name_split(parser, program);
        return true;
    case NOTE_GLOBAL_TYPE:
        parse_global_type_name(parser, program);
        return true;
    case NOTE_ALIGN:
        program->next_data.alignment = parse_power_of_two(parser, 1, LARGEST_DATA_ALIGNMENT);
        program->next_data.remainder = parse_unsigned(parser, program->next_data.alignment - 1);
        return true;
    default:
        return false;
    }
}

static bool parse_outer_note(Parser *parser, Note note, void *state)
{
    DeclarationContext *context = state;
    Program *program = context->program;
    return parse_image_note(parser, note, program) || parse_metadata_note(parser, note, program) ||
           parse_pdb_note(parser, note, &program->pdb) ||
           parse_owner_note(parser, note, context->owner);
}

static void parse_module(Parser *parser, Program *program)
{
    if (accept(parser, KW_EXTERN)) {
        Name *module = PARSER_NEW(parser, Name);
        module->text = parse_name(parser);
        LIST_APPEND(&program->module_refs, module);
    } else if (at_name(parser)) {
        program->module.name = parse_name(parser);
    }
}

static bool accept_setting(Parser *parser, PeSettings *settings)
{
    if (accept(parser, KW_DOT_IMAGEBASE))
        settings->image_base = parse_bits(parser, sizeof settings->image_base);
    else if (accept(parser, KW_DOT_STACKRESERVE))
        settings->stack_reserve = parse_bits(parser, sizeof settings->stack_reserve);
    else if (accept(parser, KW_DOT_SUBSYSTEM))
        settings->subsystem = parse_u16(parser);
    else if (accept(parser, KW_DOT_CORFLAGS))
        settings->cli_flags = parse_unsigned(parser, UINT32_MAX);
    else
        return accept(parser, KW_DOT_MSCORLIB);
    return true;
}

static void parse_type_list(Parser *parser, Program *program)
{
    expect(parser, '{');
    while (now(parser) != '}' && now(parser) != SYMBOL_END)
        parse_ordered_class(parser, &program->type_order);
    expect(parser, '}');
}

static bool accept_outer_statement(Parser *parser, void *state);

static void parse_namespace(Parser *parser, const DeclarationContext *outer)
{
    DeclarationContext inner = *outer;
    Span name = parse_name(parser);
    inner.space = outer->space.size
                      ? span_of(arena_format(&parser->arena, "%.*s.%.*s", SPAN_ARGS(outer->space),
                                             SPAN_ARGS(name)))
                      : name;
    parse_block(parser, accept_outer_statement, &inner, "a declaration, or `}`");
}

static bool accept_outer_statement(Parser *parser, void *state)
{
    DeclarationContext *context = state;
    Program *program = context->program;
    if (now(parser) == SYMBOL_NOTE) {
        parse_note(parser, parse_outer_note, context);
        return true;
    }
    if (accept_member(parser, context))
        return true;
    context->owner = &program->module;
    if (accept(parser, KW_DOT_CLASS)) {
        if (accept(parser, KW_EXTERN))
            parse_exported_type(parser, program);
        else
            parse_class(parser, context);
    } else if (accept(parser, KW_DOT_FILE)) {
        if (accept(parser, KW_ALIGNMENT))
            program->settings.file_alignment =
                parse_power_of_two(parser, PE_LEAST_FILE_ALIGNMENT, PE_MOST_FILE_ALIGNMENT);
        else
            context->owner = parse_file(parser, program);
    } else if (accept(parser, KW_DOT_ASSEMBLY)) {
        parse_assembly(parser, program);
    } else if (accept(parser, KW_DOT_MODULE)) {
        parse_module(parser, program);
    } else if (accept(parser, KW_DOT_MRESOURCE)) {
        parse_resource(parser, program);
    } else if (accept(parser, KW_DOT_NAMESPACE)) {
        parse_namespace(parser, context);
    } else if (accept(parser, KW_DOT_VTFIXUP)) {
        parse_vtable(parser, program);
    } else if (accept(parser, KW_DOT_TYPELIST)) {
        parse_type_list(parser, program);
    } else {
        return accept_setting(parser, &program->settings);
    }
    return true;
}

void parse_program(Parser *parser, Program *program)
{
    DeclarationContext context = {.program = program, .owner = &program->module};
    parse_statements(parser, accept_outer_statement, &context,
                     "a declaration, such as `.class` or `.assembly`");
}
