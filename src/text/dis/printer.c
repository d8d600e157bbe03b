#include "text/dis/printer.h"

#include "os/workers.h"
#include "syntax/defaults.h"

#include <ctype.h>
#include <stdarg.h>

#include "syntax/literal.h"

enum {
    ROOM_FOR_SPELLINGS = 24 << 20, /* The cache size for all threads together. */
    /* Writing the output is serial, and an eighth of the work, so more printers would only take
     * memory. */
    MOST_PRINTERS = 8,
    BYTES_PER_LINE = 16,
    LEAST_TEXT_BYTES = 3, /* With fewer letters than this, a comment would be noise. */
};

static CallShape shape_of_call(void *speller, Token token)
{
    return speller_call_shape(speller, token);
}

size_t printers_at_once(void)
{
    size_t workers = workers_count();
    return MINIMUM(workers, MOST_PRINTERS);
}

void printer_init(Printer *printer, const Subject *subject)
{
    static const Metadata no_tables;
    const Metadata *metadata = &subject->module.metadata;
    *printer = (Printer){
        .subject = subject,
        .options = subject->options,
        .metadata = metadata,
        .pdb = subject->prints_pdb ? &subject->pdb.metadata : &no_tables,
        .method.meter = {.shape_of = shape_of_call, .context = &printer->speller},
    };
    speller_init(&printer->speller, metadata);
    printer->speller.dialect = subject->options->dialect;
    printer->speller.twins = &subject->twins;
    printer->speller.makes_sound = true;
    printer->speller.most_text = subject->most_text;
    /* Emptying the cache takes a pass over all rows, so its size grows with the metadata. */
    printer->speller.most_kept =
        MAXIMUM(ROOM_FOR_SPELLINGS / printers_at_once(), subject->module.image.metadata.size / 8);
    if (subject->options->with_stack) {
        printer->method.typing.types = (StackTypes){
            metadata, .references = references_for(subject->options->references, &subject->module)};
        references_prefer_runtime(printer->method.typing.types.references);
    }
}

void printer_deinit(Printer *printer)
{
    MethodState *method = &printer->method;
    method_body_deinit(&method->body);
    vector_deinit(&method->instructions);
    vector_deinit(&method->branches);
    vector_deinit(&method->token_users);
    vector_deinit(&method->labelled);
    vector_deinit(&method->parameters);
    map_deinit(&method->taken_names);
    vector_deinit(&method->argument_names);
    vector_deinit(&method->invented_names);
    vector_deinit(&method->local_names);
    vector_deinit(&method->marks);
    buffer_deinit(&method->mark_text);
    vector_deinit(&method->points);
    stack_meter_deinit(&method->meter);
    references_destroy(method->typing.types.references);
    typing_deinit(&method->typing);
    arena_deinit(&method->arena);
    speller_deinit(&printer->speller);
}

void printer_fail(Printer *printer, const char *format, ...)
{
    if (printer->failed)
        return;
    printer->failed = true;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&printer->error, format, arguments);
    va_end(arguments);
}

void printer_add_counts(Printer *totals, const Printer *other)
{
    code_layout_merge(&totals->code_layout, &other->code_layout);
    totals->native_methods += other->native_methods;
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        totals->losses[loss] += other->losses[loss];
    totals->speller.unsound_references += other->speller.unsound_references;
    printer_mark_spelled(other);
}

void printer_mark_spelled(const Printer *printer)
{
    for (size_t i = 0; i < SLOTTED_TABLE_COUNT; i++)
        ROWS_EACH (row, metadata_all(printer->metadata, slotted_tables[i]))
            if (speller_has_spelled(&printer->speller, token_make(slotted_tables[i], row)))
                usage_mark(&printer->subject->usage, token_make(slotted_tables[i], row));
}

void printer_check(Printer *printer, Token token)
{
    if (printer_has_room(printer) && printer->speller.failed)
        printer_fail(printer, "%s 0x%08x is damaged, or names a type of more than %d characters",
                     schema_table_name(token_table(token)), token, LONGEST_SPELLING);
}

void start_declaration(Printer *printer, const char *directive, Token token)
{
    start_line(printer, directive);
    print(printer, printer->speller.dialect.shows_tokens ? " " : "");
    speller_token_comment(&printer->speller, printer->text, token);
    print(printer, " ");
}

void continue_at(Printer *printer, size_t column)
{
    end_line(printer);
    buffer_spaces(printer->text, column);
}

void open_block(Printer *printer)
{
    print_line(printer, "{");
    printer->indent++;
}

void close_block(Printer *printer)
{
    printer->indent--;
    start_line(printer, "}");
}

void start_note(Printer *printer, Note note)
{
    start_line(printer, NOTE_MARK);
    print(printer, note_word(note));
}

void print_note(Printer *printer, Note note)
{
    start_note(printer, note);
    end_line(printer);
}

void print_flag_notes(Printer *printer, uint32_t flags, uint32_t declared)
{
    if (flags & ~declared)
        PRINT_NOTE(printer, NOTE_SET_FLAGS, "0x%x", flags & ~declared);
    if (declared & ~flags)
        PRINT_NOTE(printer, NOTE_CLEAR_FLAGS, "0x%x", declared & ~flags);
}

static void start_cell_note(Printer *printer, Column column)
{
    start_note(printer, NOTE_CELL);
    print(printer, " ");
    for (const char *letter = schema_columns[column].name; *letter; letter++)
        buffer_char(printer->text, tolower(*letter));
    print(printer, " ");
}

void print_cell_note(Printer *printer, Column column, uint32_t value)
{
    start_cell_note(printer, column);
    buffer_format(printer->text, "0x%x\n", value);
}

void print_signature_note(Printer *printer, Column signature, uint32_t row)
{
    if (speller_says_all(&printer->speller, token_make(schema_columns[signature].table, row)))
        return;
    printer->losses[LOSS_RAW_SIGNATURES]++;
    start_cell_note(printer, signature);
    spell_bytes(printer->text, metadata_blob(printer->metadata, signature, row));
    end_line(printer);
}

static void print_bytes_as_comment(Printer *printer, Span bytes, size_t padding)
{
    size_t letters = 0;
    for (size_t i = 0; i < bytes.size; i++)
        letters += isalnum(bytes.data[i]) != 0;
    if (letters < LEAST_TEXT_BYTES)
        return;
    buffer_spaces(printer->text, padding);
    print(printer, "// ");
    for (size_t i = 0; i < bytes.size; i++)
        buffer_char(printer->text, isprint(bytes.data[i]) ? bytes.data[i] : '.');
}

void print_byte_block(Printer *printer, Span bytes)
{
    print(printer, "( ");
    bool one_line = bytes.size <= BYTES_PER_LINE;
    do {
        Span line = span_make(bytes.data, MINIMUM(bytes.size, BYTES_PER_LINE));
        bytes = span_skip(bytes, line.size);
        if (!one_line)
            continue_at(printer, (size_t)printer->indent * 2 + 4);
        spell_hex_bytes(printer->text, line);
        buffer_char(printer->text, bytes.size ? ' ' : ')');
        print_bytes_as_comment(printer, line, one_line ? 2 : (BYTES_PER_LINE - line.size) * 3 + 2);
    } while (bytes.size && printer_has_room(printer));
}

void print_attachment(Printer *printer, Span name, Span bytes)
{
    print(printer, " ");
    if (printer->attachments && printer->attachments->size > printer->subject->most_text)
        printer_fail(printer, TOO_MUCH_TEXT);
    if (!printer_has_room(printer))
        return;
    if (printer->attachments)
        spell_quoted(printer->text, span_of(attachments_add(printer->attachments, name, bytes)),
                     '\'');
    else
        spell_bytes(printer->text, bytes);
}

void print_guid(Printer *printer, Guid guid)
{
    KnownGuid known = known_guid_of(guid);
    if (known != GUID_UNKNOWN) {
        buffer_format(printer->text, " %s", known_guid_word(known));
    } else {
        print(printer, " '");
        guid_print(printer->text, guid);
        print(printer, "'");
    }
}

/* A mark inside an instruction or beyond the code is printed at the next instruction boundary, with
 * a `shift` note of the distance. A `.line` needs a following instruction, so at the end it gets a
 * note too. */
static void print_shift(Printer *printer, uint32_t offset, MarkPhase phase)
{
    const MethodState *method = &printer->method;
    size_t place = MINIMUM(offset, method->body.code.size);
    while (!method->labelled.items[place])
        place++;
    if (place != offset || (phase == MARK_LINE && place == method->body.code.size))
        PRINT_NOTE(printer, NOTE_SHIFT, "%lld", (long long)offset - (long long)place);
}

MarkScope begin_mark(Printer *printer, uint32_t offset, MarkPhase phase)
{
    MethodState *method = &printer->method;

    if (offset > FURTHEST_MARK)
        printer_fail(printer, "method 0x%08x: the PDB is damaged: it has the offset 0x%x",
                     token_make(TABLE_METHOD, method->row), offset);
    VECTOR_PUSH(&method->marks, (Mark){offset, phase, .start = method->mark_text.size});
    MarkScope outer = {printer->text, printer->indent};
    printer->text = &method->mark_text;
    printer->indent = 0;
    if (phase != MARK_SOURCE)
        print_shift(printer, offset, phase);
    return outer;
}

Mark *end_mark(Printer *printer, MarkScope outer)
{
    Mark *mark = VECTOR_LAST(&printer->method.marks);
    mark->end = printer->text->size;
    printer->text = outer.text;
    printer->indent = outer.indent;
    return mark;
}

void print_member_mark(Printer *printer, Token token)
{
    if (!printer->options->marks_members)
        return;
    print(printer, MEMBER_MARK);
    buffer_hex(printer->text, token, 8);
    end_line(printer);
}
