/* Comments on the file as a whole: its headers, sizes, classes and raw metadata. */
#include <inttypes.h>

#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

#define REPORT(printer, ...) buffer_format((printer)->text, "// " __VA_ARGS__)

static void print_number_line(Printer *printer, const char *name, uint64_t value)
{
    REPORT(printer, "%-28s 0x%08" PRIx64 "\n", name, value);
}

static void print_headers(Printer *printer)
{
    static const char *const directories[PE_DIRECTORY_COUNT] = {"Export",
                                                                "Import",
                                                                "Resource",
                                                                "Exception",
                                                                "Security",
                                                                "Base relocation",
                                                                "Debug",
                                                                "Architecture",
                                                                "Global pointer",
                                                                "TLS",
                                                                "Load configuration",
                                                                "Bound import",
                                                                "Import address",
                                                                "Delay import",
                                                                "CLI header",
                                                                "Reserved"};
    const Image *image = &printer->subject->module.image;
    const PeSettings *settings = &image->settings;
    REPORT(printer, "----- PE headers (%s)\n", settings->is_64_bit ? "PE32+" : "PE32");
    print_number_line(printer, "Machine:", settings->machine);
    print_number_line(printer, "Characteristics:", settings->characteristics);
    print_number_line(printer, "Image base:", settings->image_base);
    print_number_line(printer, "File alignment:", settings->file_alignment);
    print_number_line(printer, "Subsystem:", settings->subsystem);
    print_number_line(printer, "DLL characteristics:", settings->dll_characteristics);
    print_number_line(printer, "Size of stack reserve:", settings->stack_reserve);
    for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++)
        REPORT(printer, "0x%08x [0x%08x] %s directory\n", image->directories[i].rva,
               image->directories[i].size, directories[i]);
    for (size_t i = 0; i < image_section_count(image); i++) {
        ImageSection section = image_section(image, i);
        REPORT(printer, "0x%08x [0x%08x] Section ", section.rva, section.memory_size);
        spell_quoted(printer->text, section.name, '\'');
        buffer_format(printer->text, ", 0x%x bytes at 0x%x in the file, flags 0x%08x\n",
                      section.file_size, section.file_offset, section.flags);
    }
    REPORT(printer, "----- CLI header\n");
    print_number_line(printer, "Flags:", settings->cli_flags);
    print_number_line(printer, "Entry point token:", image->entry_point);
}

static void print_size(Printer *printer, const char *name, size_t size)
{
    REPORT(printer, "%-24s %10zu (%5.2f%%)\n", name, size,
           100.0 * (double)size / (double)printer->subject->module.image.bytes.size);
}

static void print_statistics(Printer *printer)
{
    const Module *module = &printer->subject->module;
    size_t code = 0;
    Error unreadable;
    ROWS_EACH (method, metadata_all(printer->metadata, TABLE_METHOD))
        if (method_body_read(&printer->method.body, module_body_bytes(module, method), &unreadable))
            code += printer->method.body.code.size;
    REPORT(printer, "----- Sizes in bytes\n");
    print_size(printer, "File size", module->image.bytes.size);
    print_size(printer, "Metadata", module->image.metadata.size);
    print_size(printer, "  Strings", module->metadata.strings.size);
    print_size(printer, "  User strings", module->metadata.user_strings.size);
    print_size(printer, "  Blobs", module->metadata.blobs.size);
    print_size(printer, "Managed code", code);
    print_size(printer, "Managed resources", module->image.managed_resources.size);
    print_size(printer, "Win32 resources", module->image.directories[PE_DIRECTORY_RESOURCES].size);
}

static void print_classes(Printer *printer)
{
    REPORT(printer, "----- Classes defined in this module\n");
    for (uint32_t type = 2; type <= printer->metadata->rows[TABLE_TYPE_DEF]; type++) {
        REPORT(printer, "Class ");
        spell_flags(printer->text, PHRASES_TYPE,
                    metadata_number(printer->metadata, TYPE_DEF_FLAGS, type));
        print_token(printer, token_make(TABLE_TYPE_DEF, type));
        end_line(printer);
    }
}

static void print_cell(Printer *printer, Column column, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    ColumnKind kind = schema_columns[column].kind;
    buffer_format(printer->text, " %s=", schema_columns[column].name);
    if (kind == KIND_STRING)
        spell_quoted(printer->text, metadata_string(metadata, column, row), '\'');
    else if (kind == KIND_BLOB)
        spell_bytes(printer->text, metadata_blob(metadata, column, row));
    else if (kind == KIND_GUID)
        guid_print(printer->text, metadata_guid(metadata, column, row));
    else if (kind == KIND_ROW || kind == KIND_CODED)
        buffer_hex_upper(printer->text, metadata_token(metadata, column, row), 8);
    else
        buffer_format(printer->text, "0x%x", metadata_number(metadata, column, row));
}

static void print_table(Printer *printer, Table table, unsigned reports)
{
    Column first = schema_first_column(table), end = first + schema_column_count(table);
    REPORT(printer, "%-24s %8u rows of %2u bytes\n", schema_table_name(table),
           printer->metadata->rows[table], printer->metadata->columns[first].stride);
    for (Column column = first; reports & REPORT_SCHEMA && column < end; column++)
        REPORT(printer, "    %-20s %u bytes\n", schema_columns[column].name,
               printer->metadata->columns[column].width);
    for (uint32_t row = 1; reports & REPORT_ROWS && row <= printer->metadata->rows[table]; row++) {
        REPORT(printer, "  %08X:", token_make(table, row));
        for (Column column = first; column < end; column++)
            print_cell(printer, column, row);
        end_line(printer);
    }
}

typedef enum HeapKind {
    HEAP_STRINGS,
    HEAP_USER_STRINGS,
    HEAP_BLOBS
} HeapKind;

static void print_heap(Printer *printer, const char *name, Span bytes, HeapKind kind)
{
    REPORT(printer, "----- %s, %zu bytes\n", name, bytes.size);
    for (Cursor heap = cursor_over(bytes); cursor_remaining(&heap);) {
        REPORT(printer, "  %06zx: ", heap.offset);
        Span entry = kind == HEAP_STRINGS ? cursor_terminated(&heap) : cursor_counted(&heap);
        if (kind == HEAP_STRINGS)
            spell_quoted(printer->text, entry, '\'');
        else if (kind == HEAP_USER_STRINGS)
            spell_string(printer->text, span_make(entry.data, entry.size & ~(size_t)1));
        else
            spell_bytes(printer->text, entry);
        end_line(printer);
    }
}

void print_reports(Printer *printer)
{
    unsigned reports = printer->options->reports;
    if (reports & REPORT_HEADERS)
        print_headers(printer);
    if (reports & REPORT_STATISTICS)
        print_statistics(printer);
    if (reports & REPORT_CLASSES)
        print_classes(printer);
    if (reports & (REPORT_STATISTICS | REPORT_ROW_COUNTS | REPORT_SCHEMA | REPORT_ROWS)) {
        REPORT(printer, "----- Metadata tables\n");
        for (Table table = 0; table < TABLE_COUNT; table++)
            if (printer->metadata->rows[table])
                print_table(printer, table, reports);
    }
    if (reports & REPORT_HEAPS) {
        print_heap(printer, "#Strings", printer->metadata->strings, HEAP_STRINGS);
        print_heap(printer, "#US", printer->metadata->user_strings, HEAP_USER_STRINGS);
        print_heap(printer, "#Blob", printer->metadata->blobs, HEAP_BLOBS);
    }
}
