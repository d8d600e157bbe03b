/* Local scopes, with their variables and constants. */
#include "format/metadata/flags.h"
#include "syntax/literal.h"
#include "text/dis/parts.h"

static void print_variable(Printer *printer, uint32_t row)
{
    const MethodState *method = &printer->method;
    uint32_t index = metadata_number(printer->pdb, LOCAL_VARIABLE_INDEX, row);
    Span name = metadata_string(printer->pdb, LOCAL_VARIABLE_NAME, row);
    bool declared = index < method->local_names.count;
    start_note(printer, NOTE_LOCAL);
    print(printer, " ");
    if (declared)
        spell_simple_name(printer->text, method->local_names.items[index]);
    else
        buffer_decimal(printer->text, index);
    if (!declared || !span_equal(name, method->local_names.items[index])) {
        print(printer, " as ");
        spell_simple_name(printer->text, name);
    }
    uint32_t flags = metadata_number(printer->pdb, LOCAL_VARIABLE_FLAGS, row);
    if (flags == LOCAL_VARIABLE_HIDDEN)
        print(printer, " hidden");
    else if (flags)
        buffer_format(printer->text, " flags(0x%x)", flags);
    print_records_inline(printer, token_make(TABLE_LOCAL_VARIABLE, row));
    end_line(printer);
}

static void print_modifiers(Printer *printer, Cursor *signature)
{
    while (cursor_peek(signature) == ELEMENT_REQUIRED_MODIFIER ||
           cursor_peek(signature) == ELEMENT_OPTIONAL_MODIFIER) {
        print(printer, cursor_u8(signature) == ELEMENT_REQUIRED_MODIFIER ? "modreq(" : "modopt(");
        print_token(printer, signature_type_token(signature));
        print(printer, ") ");
    }
}

static bool print_number(Printer *printer, ElementType type, Cursor *signature)
{
    if (!spell_constant(printer->text, type, cursor_span(signature, element_size(type)),
                        &ilk_conventions.literals))
        return false;
    if (cursor_remaining(signature)) {
        print(printer, " enum ");
        print_token(printer, signature_type_token(signature));
    }
    return true;
}

/* Portable PDB, "LocalConstantSig Blob". Returns false for a form that the text has no words for.
 */
static bool print_constant_value(Printer *printer, Cursor *signature)
{
    ElementType type = cursor_u8(signature);
    if (type == ELEMENT_CLASS || type == ELEMENT_VALUE_TYPE) {
        print(printer, type == ELEMENT_CLASS ? "class (" : "valuetype (");
        print_token(printer, signature_type_token(signature));
        print(printer, ") ");
        spell_bytes(printer->text, cursor_rest(signature));
    } else if (type == ELEMENT_OBJECT) {
        print(printer, "nullref");
    } else if (type == ELEMENT_STRING) {
        Span units = cursor_rest(signature);
        if (span_equal(units, SPAN("\xFF")))
            print(printer, "string(nullref)");
        else
            spell_string(printer->text, units);
    } else if (!print_number(printer, type, signature)) {
        return false;
    }
    return cursor_finished(signature);
}

static void print_local_constant(Printer *printer, uint32_t row)
{
    start_note(printer, NOTE_CONSTANT);
    print(printer, " ");
    spell_simple_name(printer->text, metadata_string(printer->pdb, LOCAL_CONSTANT_NAME, row));
    print(printer, " = ");
    Cursor signature = cursor_over(metadata_blob(printer->pdb, LOCAL_CONSTANT_SIGNATURE, row));
    print_modifiers(printer, &signature);
    size_t start = printer->text->size;
    Span value = span_skip(signature.bytes, signature.offset);
    if (!print_constant_value(printer, &signature)) {
        printer->text->size = start;
        spell_bytes(printer->text, value);
    }
    print_records_inline(printer, token_make(TABLE_LOCAL_CONSTANT, row));
    end_line(printer);
}

static uint32_t start_of(const Printer *printer, uint32_t scope)
{
    return metadata_number(printer->pdb, LOCAL_SCOPE_START, scope);
}

static uint32_t end_of(const Printer *printer, uint32_t scope)
{
    uint64_t end = (uint64_t)start_of(printer, scope) +
                   metadata_number(printer->pdb, LOCAL_SCOPE_LENGTH, scope);
    return (uint32_t)MINIMUM(end, UINT32_MAX);
}

static void print_label(Printer *printer, uint32_t label)
{
    if (label)
        buffer_format(printer->text, " %u", label);
}

static void mark_scope_start(Printer *printer, uint32_t scope, uint32_t label)
{
    MarkScope outer = begin_mark(printer, start_of(printer, scope), MARK_OPENING);
    start_note(printer, NOTE_SCOPE);
    print_label(printer, label);
    uint32_t imports = metadata_number(printer->pdb, LOCAL_SCOPE_IMPORTS, scope);
    if (imports) {
        print(printer, " imports ");
        buffer_decimal(printer->text, imports);
    }
    print_records_inline(printer, token_make(TABLE_LOCAL_SCOPE, scope));
    print(printer, " {\n");
    ROWS_EACH (variable, metadata_list(printer->pdb, LOCAL_SCOPE_VARIABLES, scope))
        if (printer_has_room(printer))
            print_variable(printer, variable);
    ROWS_EACH (constant, metadata_list(printer->pdb, LOCAL_SCOPE_CONSTANTS, scope))
        if (printer_has_room(printer))
            print_local_constant(printer, constant);
    end_mark(printer, outer);
}

static void mark_scope_end(Printer *printer, uint32_t scope, uint32_t label)
{
    uint32_t end = end_of(printer, scope);
    MarkScope outer =
        begin_mark(printer, end, end == start_of(printer, scope) ? MARK_OPENING : MARK_ENDING);
    start_note(printer, NOTE_END_SCOPE);
    print_label(printer, label);
    end_line(printer);
    end_mark(printer, outer);
}

typedef struct Start {
    uint32_t offset, scope;
} Start;

Rows scopes_by_start(Printer *printer, const Metadata *pdb)
{
    Rows scopes =
        metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, printer->method.row));
    uint32_t count = rows_count(scopes);
    if (count < 2)
        return scopes;
    Start *starts = ARENA_NEW(&printer->method.arena, Start, count);
    uint32_t *order = ARENA_NEW(&printer->method.arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        starts[i] = (Start){metadata_number(pdb, LOCAL_SCOPE_START, rows_at(scopes, i)),
                            rows_at(scopes, i)};
    vector_sort(starts, count, sizeof *starts, compare_u32);
    for (uint32_t i = 0; i < count; i++)
        order[i] = starts[i].scope;
    return (Rows){0, count, order};
}

/* Whether each scope lies within or after those before it. */
static bool scopes_nest(const Printer *printer, Rows scopes)
{
    CLEANUP(vector_deinit) Numbers open_ends = {0};
    ROWS_EACH (scope, scopes) {
        uint32_t start = start_of(printer, scope), end = end_of(printer, scope);
        while (open_ends.count && *VECTOR_LAST(&open_ends) <= start)
            open_ends.count--;
        if (open_ends.count && end > *VECTOR_LAST(&open_ends))
            return false;
        VECTOR_PUSH(&open_ends, end);
    }
    return true;
}

/* Scopes that do not nest properly are numbered, so that each end can be paired with its start. */
void mark_scopes(Printer *printer)
{
    Rows scopes = scopes_by_start(printer, printer->pdb);
    bool nested = rows_count(scopes) < 2 || scopes_nest(printer, scopes);
    for (uint32_t i = 0; i < rows_count(scopes); i++) {
        mark_scope_start(printer, rows_at(scopes, i), nested ? 0 : i + 1);
        mark_scope_end(printer, rows_at(scopes, i), nested ? 0 : i + 1);
    }
}
