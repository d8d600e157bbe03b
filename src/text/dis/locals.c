/* `.locals`, with the names that the source gave them. */
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/soundness.h"
#include "text/dis/parts.h"

enum {
    LOCALS_COLUMN = 9
};

static bool has_source_names(const Printer *printer)
{
    return printer_conventions(printer)->names_locals_only_with_lines
               ? printer->subject->prints_pdb
               : pdb_is_open(&printer->subject->pdb);
}

/* Sibling scopes may reuse a name. The text has one scope, so a duplicate gets its slot number
 * added. */
static Span unique_name(MethodState *method, Span name, uint32_t index)
{
    while (is_numbered_local_name(name) || map_insert(&method->taken_names, name)->value++)
        name = span_of(arena_format(&method->arena, "%.*s_%u", SPAN_ARGS(name), index));
    return name;
}

static void name_from_source(Printer *printer)
{
    MethodState *method = &printer->method;
    const Metadata *pdb = &printer->subject->pdb.metadata;
    map_clear(&method->taken_names);
    ROWS_EACH (scope, scopes_by_start(printer, pdb)) {
        ROWS_EACH (variable, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope)) {
            uint32_t index = metadata_number(pdb, LOCAL_VARIABLE_INDEX, variable);
            Span name = metadata_string(pdb, LOCAL_VARIABLE_NAME, variable);
            if (name.size && index < method->local_names.count &&
                !method->local_names.items[index].size)
                method->local_names.items[index] = unique_name(method, name, index);
        }
    }
}

static void name_locals(Printer *printer, uint32_t count)
{
    MethodState *method = &printer->method;
    while (method->local_names.count < count)
        VECTOR_PUSH(&method->local_names, (Span){0});
    if (has_source_names(printer))
        name_from_source(printer);

    Buffer *scratch = &method->mark_text;
    for (uint32_t index = 0; index < count; index++) {
        if (method->local_names.items[index].size)
            continue;
        buffer_text(scratch, NUMBERED_LOCAL_PREFIX);
        buffer_decimal(scratch, index);
        method->local_names.items[index] = arena_copy(&method->arena, buffer_span(scratch));
        scratch->size = 0;
    }
}

static void print_raw_locals(Printer *printer, Span signature)
{
    const MethodBody *body = &printer->method.body;
    printer->losses[LOSS_RAW_SIGNATURES]++;
    if (body->init_locals)
        print_line(printer, ".zeroinit");
    start_note(printer, NOTE_RAW_LOCALS);
    print(printer, " ");
    if (token_table(body->locals) == TABLE_STAND_ALONE_SIG &&
        metadata_has(printer->metadata, body->locals))
        spell_bytes(printer->text, signature);
    else
        spell_token_operand(&printer->speller, printer->text, OPERAND_SIGNATURE, body->locals);
    end_line(printer);
}

void print_locals(Printer *printer)
{
    MethodState *method = &printer->method;
    method->local_names.count = 0;
    if (!method->body.locals)
        return;
    Cursor signature = cursor_over(metadata_call_signature(printer->metadata, method->body.locals));
    if (!locals_are_sound(printer->metadata, method->body.locals)) {
        print_raw_locals(printer, signature.bytes);
        return;
    }
    cursor_skip(&signature, 1);
    uint32_t count = cursor_count(&signature);
    name_locals(printer, count);

    start_line(printer, method->body.init_locals ? ".locals init (" : ".locals (");
    for (uint32_t index = 0; index < count && !signature.failed; index++) {
        if (index) {
            print(printer, ",");
            continue_at(printer, (size_t)printer->indent * 2 + LOCALS_COLUMN);
        }
        if (has_source_names(printer) && !printer->options->diffable) {
            print(printer, "[");
            buffer_decimal(printer->text, index);
            print(printer, "] ");
        }
        spell_type(&printer->speller, printer->text, &signature);
        print(printer, " ");
        speller_simple_name(&printer->speller, printer->text, method->local_names.items[index]);
    }
    print(printer, ")\n");
}
