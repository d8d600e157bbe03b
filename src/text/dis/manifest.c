/* The assembly, what it refers to, and what it exports. */
#include "format/metadata/flags.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "syntax/soundness.h"
#include "text/dis/layout.h"
#include "text/dis/parts.h"

static void print_name_cell(Printer *printer, Column column, uint32_t row)
{
    speller_name(&printer->speller, printer->text, metadata_string(printer->metadata, column, row));
}

static void print_bytes_line(Printer *printer, const char *directive, Span bytes)
{
    if (!bytes.size)
        return;
    start_line(printer, directive);
    print(printer, " = ");
    print_byte_block(printer, bytes);
    end_line(printer);
}

/* The four parts of a version are consecutive columns. */
static void print_version_and_culture(Printer *printer, Column major, Column culture, uint32_t row)
{
    start_line(printer, ".ver ");
    for (Column part = major; part < major + 4; part++) {
        buffer_decimal(printer->text, metadata_number(printer->metadata, part, row));
        print(printer, part < major + 3 ? ":" : "\n");
    }
    Span name = metadata_string(printer->metadata, culture, row);
    if (name.size) {
        start_line(printer, ".locale ");
        spell_quoted(printer->text, name, '"');
        end_line(printer);
    }
}

static void end_block(Printer *printer, Token owner)
{
    close_block(printer);
    end_line(printer);
    printer_check(printer, owner);
}

static void print_alias(Printer *printer, uint32_t row)
{
    if (!speller_has_twin(&printer->speller, token_make(TABLE_ASSEMBLY_REF, row)))
        return;
    print(printer, " as ");
    print_token(printer, token_make(TABLE_ASSEMBLY_REF, row));
}

static void print_assembly_ref(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    uint32_t flags = metadata_number(metadata, ASSEMBLY_REF_FLAGS, row);
    start_declaration(printer, ".assembly extern", token_make(TABLE_ASSEMBLY_REF, row));
    uint32_t declared = spell_flags(printer->text, PHRASES_ASSEMBLY, flags);

    print_name_cell(printer, ASSEMBLY_REF_NAME, row);
    print_alias(printer, row);
    end_line(printer);
    open_block(printer);

    Span key = metadata_blob(metadata, ASSEMBLY_REF_PUBLIC_KEY, row);
    bool whole_key = key.size && flags & ASSEMBLY_HAS_PUBLIC_KEY;
    print_flag_notes(printer, flags, declared | (whole_key ? ASSEMBLY_HAS_PUBLIC_KEY : 0));
    print_annotations(printer, token_make(TABLE_ASSEMBLY_REF, row));
    print_bytes_line(printer, whole_key ? ".publickey" : ".publickeytoken", key);
    print_bytes_line(printer, ".hash", metadata_blob(metadata, ASSEMBLY_REF_HASH, row));
    print_version_and_culture(printer, ASSEMBLY_REF_MAJOR, ASSEMBLY_REF_CULTURE, row);
    end_block(printer, token_make(TABLE_ASSEMBLY_REF, row));
}

static void print_assembly(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    Token token = token_make(TABLE_ASSEMBLY, row);
    uint32_t flags = metadata_number(metadata, ASSEMBLY_FLAGS, row);
    start_declaration(printer, ".assembly", token);
    uint32_t declared = spell_flags(printer->text, PHRASES_ASSEMBLY, flags);
    print_name_cell(printer, ASSEMBLY_NAME, row);
    end_line(printer);
    open_block(printer);

    Span key = metadata_blob(metadata, ASSEMBLY_PUBLIC_KEY, row);
    print_flag_notes(printer, flags, declared | (key.size ? ASSEMBLY_HAS_PUBLIC_KEY : 0));
    print_annotations(printer, token);
    print_security(printer, token);
    print_bytes_line(printer, ".publickey", key);
    uint32_t algorithm = metadata_number(metadata, ASSEMBLY_HASH_ALGORITHM, row);
    if (algorithm) {
        start_line(printer, ".hash algorithm ");
        buffer_format(printer->text, "0x%08x\n", algorithm);
    }
    print_version_and_culture(printer, ASSEMBLY_MAJOR, ASSEMBLY_CULTURE, row);
    end_block(printer, token);
}

static void print_file(Printer *printer, uint32_t row)
{
    Token token = token_make(TABLE_FILE, row);
    uint32_t flags = metadata_number(printer->metadata, FILE_FLAGS, row);
    start_line(printer, ".file ");
    uint32_t declared = spell_flags(printer->text, PHRASES_FILE, flags);
    print_name_cell(printer, FILE_NAME, row);
    end_line(printer);
    printer->indent += 2;
    print_bytes_line(printer, ".hash", metadata_blob(printer->metadata, FILE_HASH, row));
    if (printer->subject->module.image.entry_point == token)
        print_line(printer, ".entrypoint");
    printer->indent -= 2;
    print_flag_notes(printer, flags, declared);
    print_annotations(printer, token);
}

static void print_exported_name(Printer *printer, uint32_t row)
{
    speller_full_name(&printer->speller, printer->text,
                      metadata_string(printer->metadata, EXPORTED_TYPE_NAMESPACE, row),
                      metadata_string(printer->metadata, EXPORTED_TYPE_NAME, row));
}

static void print_exported_path(Printer *printer, uint32_t row, unsigned depth)
{
    Token outer = metadata_token(printer->metadata, EXPORTED_TYPE_IMPLEMENTATION, row);
    if (depth >= DEEPEST_CLASS_NESTING) {
        printer_fail(printer, "exported type %u is nested in itself, or too deeply", row);
    } else if (token_table(outer) == TABLE_EXPORTED_TYPE) {
        print_exported_path(printer, token_row(outer), depth + 1);
        print(printer, "/");
    }
    print_exported_name(printer, row);
}

/* Where a type or a resource really is. Leaves the line open. */
static void print_implementation(Printer *printer, Token place)
{
    if (token_table(place) == TABLE_FILE) {
        start_line(printer, ".file ");
        print_name_cell(printer, FILE_NAME, token_row(place));
    } else if (token_table(place) == TABLE_ASSEMBLY_REF) {
        start_line(printer, ".assembly extern ");
        print_token(printer, place);
    } else if (place) {
        start_line(printer, ".class extern ");
        print_exported_path(printer, token_row(place), 0);
    }
}

static void print_exported_type(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    uint32_t flags = metadata_number(metadata, EXPORTED_TYPE_FLAGS, row);
    start_declaration(printer, ".class extern", token_make(TABLE_EXPORTED_TYPE, row));
    uint32_t declared = spell_flags(printer->text, PHRASES_EXPORTED, flags);
    print_exported_name(printer, row);
    end_line(printer);
    open_block(printer);
    print_flag_notes(printer, flags, declared);
    print_annotations(printer, token_make(TABLE_EXPORTED_TYPE, row));
    print_implementation(printer, metadata_token(metadata, EXPORTED_TYPE_IMPLEMENTATION, row));
    end_line(printer);
    uint32_t hint = metadata_number(metadata, EXPORTED_TYPE_TYPE_DEF_ID, row);
    if (hint) {
        start_line(printer, ".class ");
        buffer_format(printer->text, "0x%08x\n", hint);
    }
    end_block(printer, token_make(TABLE_EXPORTED_TYPE, row));
}

static void print_resource(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    Span name = metadata_string(metadata, MANIFEST_RESOURCE_NAME, row);
    Token place = metadata_token(metadata, MANIFEST_RESOURCE_IMPLEMENTATION, row);
    uint32_t flags = metadata_number(metadata, MANIFEST_RESOURCE_FLAGS, row);
    uint32_t offset = metadata_number(metadata, MANIFEST_RESOURCE_OFFSET, row);
    Span stored = module_stored_resource(&printer->subject->module, row);
    Span bytes = span_skip(stored, sizeof(uint32_t));
    bool is_lost = !stored.size && !place;
    if (token_table(place) == TABLE_EXPORTED_TYPE)
        printer_fail(printer, "resource %u is said to lie in a type", row);
    start_declaration(printer, ".mresource", token_make(TABLE_MANIFEST_RESOURCE, row));
    uint32_t declared = spell_flags(printer->text, PHRASES_RESOURCE, flags);
    speller_name(&printer->speller, printer->text, name);
    if (!place && printer->attachments) {
        print(printer, " as");
        print_attachment(printer, name, bytes);
    }
    end_line(printer);
    open_block(printer);
    print_flag_notes(printer, flags, declared);
    print_annotations(printer, token_make(TABLE_MANIFEST_RESOURCE, row));
    if (place) {
        print_implementation(printer, place);
        if (token_table(place) == TABLE_FILE)
            buffer_format(printer->text, " at 0x%08x", offset);
        end_line(printer);
    } else if (!printer->attachments) {
        start_note(printer, NOTE_CONTENT);
        print_attachment(printer, name, bytes);
        end_line(printer);
    }
    if (is_lost)
        print_cell_note(printer, MANIFEST_RESOURCE_OFFSET, MAXIMUM(offset, FAR_BEYOND_ANY_FILE));
    printer->losses[LOSS_DATA] += is_lost;
    end_block(printer, token_make(TABLE_MANIFEST_RESOURCE, row));
}

static void print_module_ref(Printer *printer, uint32_t row)
{
    Span name = metadata_string(printer->metadata, MODULE_REF_NAME, row);
    if (map_insert(&printer->method.taken_names, name)->value++)
        return;
    start_line(printer, ".module extern ");
    print_name_cell(printer, MODULE_REF_NAME, row);
    end_line(printer);
}

static void print_module(Printer *printer, uint32_t row)
{
    start_line(printer, ".module ");
    print_name_cell(printer, MODULE_NAME, row);
    end_line(printer);
    Guid mvid = metadata_guid(printer->metadata, MODULE_MVID, row);
    if (text_has_layout(printer->options)) {
        start_note(printer, NOTE_MVID);
        print_guid(printer, mvid);
        end_line(printer);
    } else if (!printer->options->diffable) {
        start_line(printer, "// MVID: {");
        guid_print(printer->text, mvid);
        print(printer, "}\n");
    }
    print_annotations(printer, token_make(TABLE_MODULE, row));
    printer_check(printer, token_make(TABLE_MODULE, row));
}

/* Microsoft's assembler has to be told not to look for System.Object elsewhere. */
static void print_core_library_mark(Printer *printer)
{
    if (printer->metadata->rows[TABLE_ASSEMBLY_REF])
        return;
    ROWS_EACH (type, metadata_all(printer->metadata, TABLE_TYPE_DEF))
        if (metadata_type_is(printer->metadata, token_make(TABLE_TYPE_DEF, type), "System",
                             "Object"))
            print_line(printer, ".mscorlib");
}

void print_manifest(Printer *printer)
{
    static const struct {
        Column name;
        void (*print_row)(Printer *printer, uint32_t row);
    } parts[] = {
        {MODULE_REF_NAME, print_module_ref},
        {ASSEMBLY_REF_NAME, print_assembly_ref},
        {ASSEMBLY_NAME, print_assembly},
        {FILE_NAME, print_file},
        {EXPORTED_TYPE_NAME, print_exported_type},
        {MANIFEST_RESOURCE_NAME, print_resource},
        {MODULE_NAME, print_module},
    };
    print_core_library_mark(printer);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Rows all = metadata_all(printer->metadata, schema_columns[parts[i].name].table);
        /* The runtime reads only the first Module row and the first Assembly row. */
        if (parts[i].name == MODULE_NAME || parts[i].name == ASSEMBLY_NAME) {
            printer->losses[LOSS_ROWS] += MAXIMUM(all.end, 2) - 2;
            all.end = MINIMUM(all.end, 2);
        }
        ROWS_EACH (row, in_print_order(printer, all, parts[i].name))
            if (printer_has_room(printer))
                parts[i].print_row(printer, row);
    }
}
