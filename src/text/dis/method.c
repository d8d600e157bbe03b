/* `.method`: all but the code. */
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

enum {
    SIGNATURE_COLUMN = 8,
    FURTHEST_PARAMETER_COLUMN = 100
};

static uint32_t print_pinvoke(Printer *printer, Token method, uint32_t flags)
{
    const Metadata *metadata = printer->metadata;
    uint32_t row = metadata_find_first(metadata, IMPL_MAP_MEMBER, method);
    if (row && !metadata_number(metadata, IMPL_MAP_SCOPE, row)) {
        printer->losses[LOSS_ROWS]++;
        row = 0;
    }
    if (!row && !(flags & METHOD_PINVOKE))
        return 0;
    print(printer, "pinvokeimpl(");
    if (row) {
        uint32_t library = metadata_number(metadata, IMPL_MAP_SCOPE, row);
        spell_quoted(printer->text, metadata_string(metadata, MODULE_REF_NAME, library), '"');
        Span name = metadata_string(metadata, IMPL_MAP_NAME, row);
        if (!span_equal(name, metadata_string(metadata, METHOD_NAME, token_row(method)))) {
            print(printer, " as ");
            spell_quoted(printer->text, name, '"');
        }
        print(printer, " ");
        spell_all_flags(printer->text, PHRASES_PINVOKE,
                        metadata_number(metadata, IMPL_MAP_FLAGS, row));
        printer->text->size--;
    }
    print(printer, ") ");
    return METHOD_PINVOKE;
}

/* Prints the flags that have keywords, the type and the marshalling, and a space. */
static void print_parameter_type(Printer *printer, Cursor *signature, uint32_t row)
{
    uint32_t flags = metadata_number(printer->metadata, PARAM_FLAGS, row);
    size_t start = printer->text->size;
    for (const Phrase *phrase = phrases_of(PHRASES_PARAM); flags && phrase->words[0]; phrase++)
        if (flags & phrase->value)
            buffer_format(printer->text, "[%s]", keyword_spelling(phrase->words[0]));
    print(printer, printer->text->size > start ? " " : "");
    spell_type(&printer->speller, printer->text, signature);
    print(printer, " ");
    print_marshal(printer, token_make(TABLE_PARAM, row));
}

/* An operand can name an argument only if no earlier argument has the same name. */
static void keep_argument_name(MethodState *method, Span name)
{
    bool is_taken = name.size && map_insert(&method->taken_names, name)->value++;
    VECTOR_PUSH(&method->argument_names, is_taken ? (Span){0} : name);
}

/* Of two Param rows with the same sequence number, the first wins. */
static void index_parameters(Printer *printer, uint32_t count)
{
    Numbers *rows = &printer->method.parameters;
    for (rows->count = 0; rows->count <= count;)
        VECTOR_PUSH(rows, 0);
    ROWS_EACH (row, metadata_list(printer->metadata, METHOD_PARAMS, printer->method.row)) {
        uint32_t sequence = metadata_number(printer->metadata, PARAM_SEQUENCE, row);
        if (sequence <= count && !rows->items[sequence])
            rows->items[sequence] = row;
    }
}

static void print_parameters(Printer *printer, Cursor *signature, MethodHead head,
                             size_t line_start)
{
    MethodState *method = &printer->method;
    method->argument_names.count = method->invented_names.count = 0;
    map_clear(&method->taken_names);
    if (convention_implies_this(head.convention))
        keep_argument_name(method, (Span){0});
    print(printer, "(");
    size_t column = MINIMUM(printer->text->size - line_start, FURTHEST_PARAMETER_COLUMN);
    for (uint32_t sequence = 1; sequence <= head.parameter_count && !signature->failed;
         sequence++) {
        if (sequence > 1) {
            print(printer, ",");
            continue_at(printer, column);
        }
        uint32_t row = method->parameters.items[sequence];
        print_parameter_type(printer, signature, row);
        Span name = metadata_string(printer->metadata, PARAM_NAME, row);
        if (!name.size && printer_conventions(printer)->names_unnamed_parameters) {
            name = span_of(arena_format(&method->arena, INVENTED_PARAMETER_PREFIX "%zu",
                                        method->argument_names.count));
            VECTOR_PUSH(&method->invented_names, name);
        }
        speller_simple_name(&printer->speller, printer->text, name);
        keep_argument_name(method, name);
    }
    print(printer, ") ");
}

static void print_method_head(Printer *printer, Token token)
{
    const Metadata *metadata = printer->metadata;
    uint32_t row = token_row(token), flags = metadata_number(metadata, METHOD_FLAGS, row);
    start_declaration(printer, ".method", token);
    uint32_t declared = spell_flags(printer->text, PHRASES_METHOD, flags);
    declared |= print_pinvoke(printer, token, flags) |
                flags_implied_by_method_name(metadata_string(metadata, METHOD_NAME, row));
    printer->text->size--;
    size_t line_start = printer->text->size + 1;
    continue_at(printer, (size_t)printer->indent * 2 + SIGNATURE_COLUMN);

    Cursor signature = cursor_over(speller_signature(&printer->speller, token));
    MethodHead head = signature_method_head(&signature);
    index_parameters(printer, head.parameter_count);
    spell_all_flags(printer->text, PHRASES_CONVENTION,
                    head.convention & ~(unsigned)SIGNATURE_GENERIC);
    print_parameter_type(printer, &signature, printer->method.parameters.items[0]);
    print(printer, " ");
    spell_declared_name(&printer->speller, printer->text, token);
    print_generic_parameters(printer, token);
    print_parameters(printer, &signature, head, line_start);
    spell_all_flags(printer->text, PHRASES_IMPL, metadata_number(metadata, METHOD_IMPL_FLAGS, row));
    printer->text->size--;
    end_line(printer);

    open_block(printer);
    if (metadata_find_first(metadata, DECL_SECURITY_PARENT, token))
        declared |= METHOD_HAS_SECURITY;
    print_flag_notes(printer, flags, declared | (is_in_global_type(printer) ? METHOD_STATIC : 0));
    print_signature_note(printer, METHOD_SIGNATURE, row);
    VECTOR_EACH (name, &printer->method.invented_names)
        PRINT_NOTE(printer, NOTE_UNNAMED, "%.*s", SPAN_ARGS(*name));
}

static uint32_t declared_parameter_flags(const Metadata *metadata, Token parameter)
{
    uint32_t flags = metadata_number(metadata, PARAM_FLAGS, token_row(parameter)), declared = 0;
    for (const Phrase *phrase = phrases_of(PHRASES_PARAM); phrase->words[0]; phrase++)
        declared |= flags & phrase->value;
    if (metadata_find_first(metadata, FIELD_MARSHAL_PARENT, parameter))
        declared |= PARAM_HAS_MARSHAL;
    if (metadata_find_first(metadata, CONSTANT_PARENT, parameter))
        declared |= PARAM_HAS_DEFAULT;
    return declared;
}

static void print_parameter_details(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    Token token = token_make(TABLE_PARAM, row);
    uint32_t sequence = metadata_number(metadata, PARAM_SEQUENCE, row);
    uint32_t flags = metadata_number(metadata, PARAM_FLAGS, row);
    uint32_t declared = declared_parameter_flags(metadata, token);
    Span result_name = sequence ? (Span){0} : metadata_string(metadata, PARAM_NAME, row);
    if (flags == declared && !(declared & PARAM_HAS_DEFAULT) && !result_name.size &&
        !has_annotations(printer, token))
        return;
    start_line(printer, ".param [");
    buffer_decimal(printer->text, sequence);
    print(printer, "]");
    print_constant(printer, token);
    end_line(printer);
    if (result_name.size) {
        start_note(printer, NOTE_NAME);
        print(printer, " ");
        spell_quoted(printer->text, result_name, '\'');
        end_line(printer);
    }
    print_flag_notes(printer, flags, declared);
    print_constant_note(printer);
    print_annotations(printer, token);
}

static void print_extra_parameter(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    start_note(printer, NOTE_EXTRA_PARAMETER);
    buffer_format(printer->text, " %u 0x%x ", metadata_number(metadata, PARAM_SEQUENCE, row),
                  metadata_number(metadata, PARAM_FLAGS, row));
    spell_quoted(printer->text, metadata_string(metadata, PARAM_NAME, row), '\'');
    end_line(printer);
    printer->losses[LOSS_OWNERS] += has_annotations(printer, token_make(TABLE_PARAM, row));
}

static void print_parameter_rows(Printer *printer)
{
    const Numbers *rows = &printer->method.parameters;
    VECTOR_EACH (row, rows)
        if (*row && printer_has_room(printer))
            print_parameter_details(printer, *row);
    ROWS_EACH (row, metadata_list(printer->metadata, METHOD_PARAMS, printer->method.row)) {
        uint32_t sequence = metadata_number(printer->metadata, PARAM_SEQUENCE, row);
        if ((sequence >= rows->count || rows->items[sequence] != row) && printer_has_room(printer))
            print_extra_parameter(printer, row);
    }
}

/* Methods are mostly printed in the order of their rows. */
static void prefetch_next_method(const Printer *printer, uint32_t method)
{
    const Metadata *metadata = printer->metadata;
    metadata_prefetch(metadata, token_make(TABLE_METHOD, method + 1));
    ROWS_EACH (row, metadata_list(metadata, METHOD_PARAMS, method + 1))
        metadata_prefetch(metadata, token_make(TABLE_PARAM, row));
    prefetch(module_body_bytes(&printer->subject->module, method + 1).data);
}

void print_method(Printer *printer, uint32_t method)
{
    Token token = token_make(TABLE_METHOD, method);
    prefetch_next_method(printer, method);
    printer->method.row = method;
    speller_enter(&printer->speller, printer->type, method);
    print_method_head(printer, token);
    if (printer->subject->module.image.entry_point == token)
        print_line(printer, ".entrypoint");
    print_annotations(printer, token);
    print_generic_attributes(printer, token);
    print_parameter_rows(printer);
    print_security(printer, token);
    print_overrides(printer, token);
    print_native_entry(printer, token);
    if (!printer->options->without_code)
        print_code(printer);

    close_block(printer);
    if (!printer->options->is_terse) {
        print(printer, " // end of method ");
        print_member_comment(printer, metadata_string(printer->metadata, METHOD_NAME, method));
    }
    end_line(printer);
    printer_check(printer, token);
    arena_clear(&printer->method.arena);
}
