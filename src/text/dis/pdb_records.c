/* The PDB's custom debug information. A well-formed record of a known kind is written in readable
 * form, and any other as raw bytes. */
#include "base/path.h"
#include "syntax/literal.h"
#include "text/dis/parts.h"

/* Prints one kind of record. It must consume the whole value, and fail the cursor if it is
 * malformed. */
typedef void PrintValue(Printer *printer, Cursor *value);

static void print_string(Printer *printer, Span text)
{
    print(printer, " ");
    spell_quoted(printer->text, text, '"');
}

static void print_text(Printer *printer, Cursor *value)
{
    print_string(printer, cursor_rest(value));
}

static void print_name_list(Printer *printer, Cursor *value)
{
    print(printer, " {");
    while (cursor_remaining(value)) {
        print(printer, value->offset ? "," : "");
        print_string(printer, cursor_terminated(value));
    }
    print(printer, " }");
}

static void print_document_list(Printer *printer, Cursor *value)
{
    print(printer, " {");
    while (cursor_remaining(value) && printer_has_room(printer)) {
        print(printer, value->offset ? ", " : " ");
        Token document = token_make(TABLE_DOCUMENT, cursor_compressed(value) & TOKEN_MAX_ROW);
        if (metadata_has(printer->pdb, document))
            buffer_add(printer->text, printer->subject->document_names[token_row(document)]);
        else
            cursor_fail(value);
    }
    print(printer, " }");
}

static void print_options(Printer *printer, Cursor *value)
{
    while (cursor_remaining(value)) {
        start_note(printer, NOTE_OPTION);
        print_string(printer, cursor_terminated(value));
        print_string(printer, cursor_terminated(value));
        end_line(printer);
    }
}

/* File name, aliases, flags, time stamp, image size and MVID. */
static void print_references(Printer *printer, Cursor *value)
{
    while (cursor_remaining(value)) {
        start_note(printer, NOTE_REFERENCE);
        print_string(printer, cursor_terminated(value));
        print_string(printer, cursor_terminated(value));
        uint32_t flags = cursor_u8(value), stamp = cursor_u32(value), size = cursor_u32(value);
        buffer_format(printer->text, " %u 0x%08x 0x%x", flags, stamp, size);
        print_guid(printer, guid_from_bytes(cursor_span(value, sizeof(Guid))));
        end_line(printer);
    }
}

static bool try_printing(Printer *printer, PrintValue *print_value, Span bytes)
{
    size_t start = printer->text->size;
    Cursor value = cursor_over(bytes);
    print_value(printer, &value);
    if (value.failed)
        printer->text->size = start;
    return !value.failed;
}

static bool print_embedded_source(Printer *printer, uint32_t document, Span value)
{
    CLEANUP(buffer_deinit) Buffer source = {0}, name = {0};
    Error error;
    if (!printer->attachments || !embedded_source_read(value, &source, &error) ||
        !document_name(&printer->subject->pdb, document, &name, &error))
        return false;
    print_attachment(printer, path_name(buffer_span(&name)), buffer_span(&source));
    return true;
}

static bool print_readable_value(Printer *printer, Token owner, KnownGuid kind, Span value)
{
    switch (kind) {
    case GUID_SOURCE_LINK:
    case GUID_DEFAULT_NAMESPACE:
        return try_printing(printer, print_text, value);
    case GUID_TUPLE_NAMES:
        return try_printing(printer, print_name_list, value);
    case GUID_TYPE_DOCUMENTS:
        return try_printing(printer, print_document_list, value);
    case GUID_EMBEDDED_SOURCE:
        return token_table(owner) == TABLE_DOCUMENT &&
               print_embedded_source(printer, token_row(owner), value);
    default:
        return false;
    }
}

static void print_kind_and_value(Printer *printer, Token owner, uint32_t record)
{
    if (!printer_has_room(printer))
        return;
    Guid kind = metadata_guid(printer->pdb, CUSTOM_DEBUG_KIND, record);
    Span value = metadata_blob(printer->pdb, CUSTOM_DEBUG_VALUE, record);
    print_guid(printer, kind);
    if (!print_readable_value(printer, owner, known_guid_of(kind), value)) {
        print(printer, " ");
        spell_bytes(printer->text, value);
    }
}

/* The compiler's options and references are long lists, so they take a line for each entry.
 * Returns the record that was printed so, or zero. */
static uint32_t print_as_list(Printer *printer, Token owner, KnownGuid kind,
                              PrintValue *print_entries)
{
    if (token_table(owner) != TABLE_MODULE || !printer->subject->prints_pdb)
        return 0;
    uint32_t record = pdb_find_record(&printer->subject->pdb, owner, kind);
    Span value = metadata_blob(printer->pdb, CUSTOM_DEBUG_VALUE, record);
    return value.size && try_printing(printer, print_entries, value) ? record : 0;
}

void print_records(Printer *printer, Token owner)
{
    uint32_t options = print_as_list(printer, owner, GUID_OPTIONS, print_options);
    uint32_t references = print_as_list(printer, owner, GUID_REFERENCES, print_references);
    ROWS_EACH (record, metadata_find(printer->pdb, CUSTOM_DEBUG_PARENT, owner)) {
        if (record == options || record == references || is_positional_record(printer, record))
            continue;
        start_note(printer, NOTE_RECORD);
        print_kind_and_value(printer, owner, record);
        end_line(printer);
    }
}

void print_records_inline(Printer *printer, Token owner)
{
    ROWS_EACH (record, metadata_find(printer->pdb, CUSTOM_DEBUG_PARENT, owner)) {
        print(printer, " with");
        print_kind_and_value(printer, owner, record);
    }
}
