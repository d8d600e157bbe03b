/* The notes on the PDB as a whole: where it lives, its documents and its import scopes. */
#include <inttypes.h>

#include "base/digest.h"
#include "base/path.h"
#include "format/pdb/bindings.h"
#include "format/pdb/imports.h"
#include "syntax/literal.h"
#include "text/dis/parts.h"

bool index_documents(Subject *subject, Error *error)
{
    const Metadata *pdb = &subject->pdb.metadata;
    subject->document_names = ARENA_NEW(&subject->arena, Span, pdb->rows[TABLE_DOCUMENT] + 1);
    CLEANUP(buffer_deinit) Buffer name = {0}, quoted = {0};
    size_t size = 0;
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT)) {
        name.size = quoted.size = 0;
        if (!document_name(&subject->pdb, document, &name, error))
            return false;
        spell_quoted(&quoted, buffer_span(&name), '\'');
        subject->document_names[document] = arena_copy(&subject->arena, buffer_span(&quoted));
        if ((size += quoted.size) > subject->most_text)
            return FAIL(error, TOO_MUCH_TEXT);
    }
    return true;
}

static void print_quoted(Printer *printer, Span bytes)
{
    print(printer, " ");
    spell_quoted(printer->text, bytes, '\'');
}

static void print_document(Printer *printer, uint32_t row)
{
    start_note(printer, NOTE_DOCUMENT);
    print(printer, " ");
    buffer_add(printer->text, printer->subject->document_names[row]);
    print_guid(printer, metadata_guid(printer->pdb, DOCUMENT_LANGUAGE, row));
    print_guid(printer, metadata_guid(printer->pdb, DOCUMENT_HASH_ALGORITHM, row));
    print(printer, " ");
    spell_bytes(printer->text, metadata_blob(printer->pdb, DOCUMENT_HASH, row));
    print_records_inline(printer, token_make(TABLE_DOCUMENT, row));
    end_line(printer);
}

/* Returns false if the import is damaged, or refers to something that cannot be printed. */
static bool print_import(Printer *printer, Cursor *imports)
{
    ImportEntry import = import_read(imports, printer->pdb);
    if (imports->failed)
        return false;
    const ImportKind *kind = &import_kinds[import.kind];
    if ((kind->parts & IMPORT_ASSEMBLY && !speller_can_spell(&printer->speller, import.assembly)) ||
        (kind->parts & IMPORT_TYPE && !speller_can_spell(&printer->speller, import.type)))
        return false;
    print(printer, kind->word);
    if (kind->parts & IMPORT_ALIAS)
        print_quoted(printer, import.alias);
    if (kind->parts & IMPORT_ASSEMBLY) {
        print(printer, " ");
        print_token(printer, import.assembly);
    }
    if (kind->parts & IMPORT_NAMESPACE)
        print_quoted(printer, import.space);
    if (kind->parts & IMPORT_TYPE) {
        print(printer, " ");
        print_token(printer, import.type);
    }
    return true;
}

static void print_import_scope(Printer *printer, uint32_t row)
{
    printer_check(printer, token_make(TABLE_MODULE, 1));
    start_note(printer, NOTE_IMPORTS);
    buffer_format(printer->text, " %u", row);
    uint32_t parent = metadata_number(printer->pdb, IMPORT_SCOPE_PARENT, row);
    if (parent)
        buffer_format(printer->text, " in %u", parent);
    print(printer, " {");
    Cursor imports = cursor_over(metadata_blob(printer->pdb, IMPORT_SCOPE_IMPORTS, row));
    for (size_t opened = printer->text->size;
         cursor_remaining(&imports) && printer_has_room(printer);) {
        size_t start = printer->text->size;
        print(printer, start > opened ? ", " : " ");
        if (!print_import(printer, &imports)) {
            printer->text->size = start;
            printer->losses[LOSS_IMPORTS]++;
        }
    }
    print(printer, " }");
    print_records_inline(printer, token_make(TABLE_IMPORT_SCOPE, row));
    end_line(printer);
    printer->speller.failed |= imports.failed;
    printer_check(printer, token_make(TABLE_IMPORT_SCOPE, row));
}

static void print_pdb_entry_point(Printer *printer)
{
    Token entry_point = printer->pdb->pdb_entry_point;
    Token of_image = printer->subject->module.image.entry_point;
    if (token_table(entry_point) != TABLE_METHOD || !metadata_has(printer->metadata, entry_point))
        entry_point = 0;
    if (entry_point ==
        (token_table(of_image) == TABLE_METHOD && metadata_has(printer->metadata, of_image)
             ? of_image
             : 0))
        return;
    start_note(printer, NOTE_PDB_ENTRY_POINT);
    if (entry_point) {
        print(printer, " ");
        print_token(printer, entry_point);
    }
    end_line(printer);
}

/* An embedded PDB needs no path, but the assembler always gives it one. */
static Span pdb_path(Printer *printer)
{
    const Module *module = &printer->subject->module;
    Span path = module->debug.link.path;
    return path.size ? path
                     : path_name(span_of(
                           path_with_extension(&printer->method.arena, module->path, ".pdb")));
}

void print_pdb_header(Printer *printer)
{
    const PdbLink *link = &printer->subject->module.debug.link;
    start_note(printer, NOTE_PDB);
    print(printer, printer->subject->pdb.place == PDB_EMBEDDED ? " embedded" : " beside");
    print_quoted(printer, pdb_path(printer));
    DigestKind kind;
    if (digest_kind_named(link->checksum_algorithm, &kind)) {
        print(printer, " checksum");
        print_quoted(printer, link->checksum_algorithm);
    } else if (link->checksum_algorithm.size) {
        printer->losses[LOSS_CHECKSUM]++;
    }
    end_line(printer);
    print_pdb_entry_point(printer);
    ROWS_EACH (row, metadata_all(printer->pdb, TABLE_DOCUMENT))
        print_document(printer, row);
    ROWS_EACH (row, metadata_all(printer->pdb, TABLE_IMPORT_SCOPE))
        print_import_scope(printer, row);
}

void print_pdb_link(Printer *printer, const CodeLayout *layout)
{
    const PdbLink *link = &printer->subject->module.debug.link;
    start_note(printer, NOTE_PDB_LINK);
    print(printer, link->portable ? " portable" : " windows");
    print_quoted(printer, link->path);
    print_guid(printer, link->guid);
    buffer_format(printer->text, " %u 0x%08x fits 0x%016" PRIx64 " 0x%08x 0x%08x", link->age,
                  link->stamp, layout->places, layout->names, layout->names_by_row);
    PdbBindings bindings = pdb_bindings_of(printer->metadata, layout->locals);
    buffer_format(printer->text, " tokens 0x%016" PRIx64, bindings.hash);
    for (size_t i = 0; i < BOUND_TABLE_COUNT; i++)
        buffer_format(printer->text, " %u", bindings.rows[i]);
    if (link->checksum_algorithm.size) {
        print(printer, " checksum");
        print_quoted(printer, link->checksum_algorithm);
        print(printer, " ");
        spell_bytes(printer->text, link->checksum);
    }
    end_line(printer);
}
