/* Prints the classes on many cores, and streams them out in order. */
#include "text/dis/disassemble.h"

#include <stdatomic.h>

#include "base/path.h"
#include "base/unicode.h"
#include "format/pe/overwriting.h"
#include "os/workers.h"
#include "text/dis/layout.h"
#include "text/dis/parts.h"
#include "text/dis/plan.h"
#include "text/dis/subject.h"

typedef struct Piece {
    Buffer text;
    const Error *failure;
    atomic_bool is_taken;
} Piece;

typedef struct DisassemblerRun {
    InputFile input;
    Subject subject;
    Output output; /* Unused if the options have a sink. */
    Sink sink;
    Attachments attachments;
    Plan plan;
    VECTOR(Printer) printers;
    Piece pieces[WORKERS_WINDOW], *waiting[WORKERS_WINDOW];
    Buffer marked_up, with_returns, encoded; /* Stages of the text on its way to the output. */
    Buffer text;                             /* What precedes or follows the types. */
    size_t written;
    Error *error;
} DisassemblerRun;

static void run_deinit(DisassemblerRun *run)
{
    VECTOR_EACH (printer, &run->printers)
        printer_deinit(printer);
    for (size_t i = 0; i < COUNT_OF(run->pieces); i++)
        buffer_deinit(&run->pieces[i].text);
    buffer_deinit(&run->text);
    buffer_deinit(&run->marked_up);
    buffer_deinit(&run->with_returns);
    buffer_deinit(&run->encoded);
    vector_deinit(&run->printers);
    plan_deinit(&run->plan);
    attachments_deinit(&run->attachments);
    output_deinit(&run->output);
    subject_deinit(&run->subject);
    input_file_deinit(&run->input);
}

/* Takes the first free piece, so that few are ever used and their memory stays in the cache. */
static Piece *take_piece(DisassemblerRun *run)
{
    Piece *piece = run->pieces;
    while (atomic_exchange(&piece->is_taken, true))
        piece = piece + 1 < run->pieces + COUNT_OF(run->pieces) ? piece + 1 : run->pieces;
    piece->text.size = 0;
    return piece;
}

static void print_piece(void *context, size_t job, size_t worker)
{
    DisassemblerRun *run = context;
    Printer *printer = &run->printers.items[worker];
    Piece *piece = run->waiting[job % WORKERS_WINDOW] = take_piece(run);
    /* Work on a local copy, since threads writing to adjacent pieces would share a cache line. */
    Buffer text = piece->text;
    printer->text = &text;
    print_job(printer, &run->plan, job);
    printer->text = NULL;
    piece->text = text;
    piece->failure = printer->failed ? &printer->error : NULL;
}

static bool write_to_output(void *output, Span bytes, Error *error)
{
    return output_write(output, bytes, error);
}

static bool open_sink(DisassemblerRun *run, const DisassembleOptions *options)
{
    run->sink = options->sink.write ? options->sink : (Sink){write_to_output, &run->output};
    Destination destination = {options->output, .is_derived = true};
    return options->sink.write || (check_text_may_replace(options->output, run->error) &&
                                   output_init(&run->output, destination, run->error));
}

static bool write_bytes(DisassemblerRun *run, Span bytes)
{
    return run->sink.write(run->sink.context, bytes, run->error);
}

static bool close_sink(DisassemblerRun *run, const DisassembleOptions *options)
{
    return options->sink.write || output_commit(&run->output, run->error);
}

static Span add_returns(Buffer *result, Span text)
{
    result->size = 0;
    while (text.size) {
        bool is_whole_line = span_find(text, '\n') < text.size;
        buffer_add(result, span_split(&text, '\n'));
        buffer_text(result, is_whole_line ? "\r\n" : "");
    }
    return buffer_span(result);
}

/* `text` may point into `marked_up`, which is emptied for the next call. */
static bool write_encoded(DisassemblerRun *run, Span text)
{
    run->encoded.size = run->marked_up.size = 0;
    if (run->subject.options->ends_lines_with_return)
        text = add_returns(&run->with_returns, text);
    if (run->subject.options->encoding != ENCODING_UTF16)
        return write_bytes(run, text);
    return utf8_to_utf16(&run->encoded, text)
               ? write_bytes(run, buffer_span(&run->encoded))
               : FAIL(run->error, "the text cannot be written as UTF-16");
}

static bool write_text(DisassemblerRun *run, const Buffer *text, const Error *failure)
{
    run->written += text->size;
    if (failure || run->written > run->subject.most_text)
        return FAIL(run->error, "%s: %s", run->subject.module.path,
                    failure ? failure->message : TOO_MUCH_TEXT);
    Markup markup = run->subject.options->markup;
    if (markup)
        markup_text(markup, &run->marked_up, buffer_span(text));
    return write_encoded(run, buffer_span(markup ? &run->marked_up : text));
}

static bool write_piece(void *context, size_t job)
{
    DisassemblerRun *run = context;
    Piece *piece = run->waiting[job % WORKERS_WINDOW];
    bool written = write_text(run, &piece->text, piece->failure);
    atomic_store(&piece->is_taken, false);
    return written;
}

static void print_header(Printer *printer)
{
    PRINT_NOTE(printer, NOTE_FORMAT, "%d", NOTE_FORMAT_VERSION);
    if (printer->options->with_type_list)
        print_type_list(printer);
    print_manifest(printer);
    print_image_header(printer);
    print_vtable_fixups(printer);
    if (!printer->options->diffable)
        print_type_order(printer);
    if (printer->metadata->has_deleted_rows)
        print_note(printer, NOTE_DELETED_ROWS);
    if (printer->subject->prints_pdb)
        print_pdb_header(printer);
}

static void print_opening(Printer *printer)
{
    if (selects_by_name(printer->options))
        print_line(printer, "// This is part of an assembly, and cannot be assembled.");
    else
        print_header(printer);
    print_reports(printer);
    if (printer->options->with_forward_classes)
        print_forward_classes(printer, 0);
    end_line(printer);
    printer_check(printer, token_make(TABLE_MODULE, 1));
}

static void print_closing(Printer *printer)
{
    if (selects_by_name(printer->options)) {
        if (!printer->classes)
            printer_fail(printer, "no %s has the name that was asked for",
                         printer->options->selection.method || printer->options->selection.pattern
                             ? "method"
                             : "type");
        return;
    }
    print_member_mark(printer, token_make(TABLE_MODULE, 1));
    print_attributes_of_references(printer);
    printer_mark_spelled(printer);
    print_pins(printer);
    print_type_name_splits(printer);
    print_data(printer);
    if (printer->subject->prints_pdb_link)
        print_pdb_link(printer, &printer->code_layout);
    if (printer->options->layout == LAYOUT_KEPT && text_has_layout(printer->options) &&
        !printer->failed)
        print_layout(printer);
}

/* Prints on the calling thread, which owns the last printer. */
static bool write_part(DisassemblerRun *run, void (*print_part)(Printer *))
{
    Printer *printer = VECTOR_LAST(&run->printers);
    run->text.size = 0;
    printer->text = &run->text;
    printer->attachments = run->attachments.text ? &run->attachments : NULL;
    print_part(printer);
    return write_text(run, &run->text, printer->failed ? &printer->error : NULL);
}

static bool write_types(DisassemblerRun *run)
{
    Printer *totals = VECTOR_LAST(&run->printers);
    plan_init(&run->plan, totals);
    Jobs jobs = {run->plan.first_steps.count, run, print_piece, write_piece,
                 .most_workers = run->printers.count - 1};
    if (!workers_run(&jobs))
        return false;
    for (const Printer *printer = run->printers.items; printer < totals; printer++)
        printer_add_counts(totals, printer);
    return true;
}

static bool write_all(DisassemblerRun *run)
{
    const DisassembleOptions *options = run->subject.options;
    if (options->encoding != ENCODING_UTF8)
        buffer_text(&run->marked_up, BYTE_ORDER_MARK);
    markup_begin(options->markup, &run->marked_up, path_name(span_of(run->input.path)));
    if (!write_encoded(run, buffer_span(&run->marked_up)) || !write_part(run, print_opening) ||
        !write_types(run) || !write_part(run, print_closing))
        return false;
    markup_end(options->markup, &run->marked_up);
    return write_encoded(run, buffer_span(&run->marked_up));
}

static bool list_bundled(DisassemblerRun *run, const DisassembleOptions *options)
{
    if (options->output || selects_by_name(options) ||
        !dialect_conventions(&options->dialect)->lists_bundles)
        return FAIL(run->error,
                    "%s is a single-file app: `ilk dis` lists its files, and reads the one that "
                    "--bundled names",
                    options->input);
    input_file_list_bundled(&run->input, &run->text);
    return open_sink(run, options) && write_bytes(run, buffer_span(&run->text)) &&
           close_sink(run, options);
}

bool disassemble(const DisassembleOptions *options, Error *error)
{
    CLEANUP(run_deinit) DisassemblerRun run = {.error = error};
    if (!input_file_init(&run.input, options->memory, options->input, options->bundled, error))
        return false;
    if (run.input.is_whole_app)
        return list_bundled(&run, options);
    if (!subject_init(&run.subject, &run.input, options, error) || !open_sink(&run, options))
        return false;
    run.attachments.text = run.output.is_file ? &run.output : NULL;
    for (size_t count = printers_at_once() + 1; count > 0; count--)
        VECTOR_PUSH(&run.printers, (Printer){0});
    VECTOR_EACH (printer, &run.printers)
        printer_init(printer, &run.subject);
    if (!write_all(&run) || !close_sink(&run, options))
        return false;
    if (!selects_by_name(options))
        subject_report_losses(&run.subject, VECTOR_LAST(&run.printers), options->notices);
    return true;
}
