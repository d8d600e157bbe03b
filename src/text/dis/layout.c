#include "text/dis/layout.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/path.h"
#include "format/layout/frame.h"
#include "format/layout/metadata.h"
#include "format/layout/symbols.h"
#include "format/layout/tail.h"
#include "format/layout/tokens.h"
#include "os/workers.h"
#include "text/dis/data.h"
#include "text/dis/parts.h"
#include "text/dis/rehearsal.h"
#include "text/dis/subject.h"

enum {
    BYTES_PER_LINE = 90
};

bool text_has_layout(const DisassembleOptions *options)
{
    return options->layout != LAYOUT_LEFT_OUT && !options->diffable && !selects_by_name(options);
}

static bool has_native_code(const Module *module)
{
    const Image *image = &module->image;
    return image->ready_to_run_header.size || image->settings.cli_flags & CLI_NATIVE_ENTRY_POINT ||
           module_has_native_methods(module);
}

static bool mentions_pdb(const Subject *subject)
{
    return subject->prints_pdb || subject->prints_pdb_link;
}

/* Text without its lines gives an image without a debug directory, as the user has asked. */
bool layout_keeps_bytes(const Subject *subject)
{
    const DebugDirectory *debug = &subject->module.debug;
    return text_has_layout(subject->options) && !has_native_code(&subject->module) &&
           (mentions_pdb(subject) || !(debug->link.present || debug->embedded_pdb.size));
}

/* Each job records parts that no other job touches. */
typedef struct Recording {
    const Subject *subject;
    ModuleContents contents;
    bool keeps_bytes, has_pins, unpacks_sources;
    Layout layout;
} Recording;

static void record_tokens(Recording *recording)
{
    tokens_record(&recording->layout, &recording->subject->module, &recording->subject->usage,
                  recording->has_pins);
}

static void record_fingerprint(Recording *recording)
{
    recording->layout.owner = module_fingerprint(&recording->contents);
}

static void record_metadata(Recording *recording)
{
    Layout *layout = &recording->layout;
    if (!metadata_layout_record(&layout->assembly, &recording->subject->module.metadata,
                                recording->keeps_bytes))
        layout->is_in_doubt = true;
}

static void record_image(Recording *recording)
{
    const Subject *subject = recording->subject;
    Layout *layout = &recording->layout;
    SymbolOrigin origin = {recording->keeps_bytes && frame_record(layout, &recording->contents),
                           recording->unpacks_sources};
    if (!origin.is_roslyn)
        layout->is_in_doubt = true;
    if (recording->keeps_bytes)
        pdb_guard_record(layout, &subject->module.debug.link);
    if (subject->prints_pdb)
        symbols_record(layout, &subject->module, &subject->pdb, origin);
    tail_record(layout, &subject->module.image, recording->keeps_bytes);
}

static void (*const recorders[])(Recording *) = {record_tokens, record_fingerprint, record_metadata,
                                                 record_image};

static void run_recorder(void *recording, size_t job, size_t worker)
{
    (void)worker;
    recorders[job](recording);
}

/* What the text has of each field's data. */
static const Span *list_field_data(const Subject *subject, Arena *arena)
{
    const Metadata *metadata = &subject->module.metadata;
    Span *data = ARENA_NEW(arena, Span, metadata->rows[TABLE_FIELD_RVA]);
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA)) {
        uint32_t address = data_address_of_row(subject, row);
        if (!address)
            continue;
        data[row - 1] = image_from_rva(&subject->module.image, address);
        data[row - 1].size =
            MINIMUM(data[row - 1].size, subject->data[data_index_of(subject, address)].extent.size);
    }
    return data;
}

static bool has_pointer_tables(const Metadata *metadata)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (metadata->run_order[table])
            return true;
    return false;
}

/* The assembler names the PDB after the assembly. */
static bool pdb_has_other_name(const Subject *subject)
{
    Span name = path_name(subject->module.debug.link.path);
    return subject->prints_pdb && subject->pdb.place == PDB_BESIDE &&
           !(span_take(&name, path_stem(span_of(subject->module.path))) && span_is(name, ".pdb"));
}

/* The assembler writes only Portable PDBs, and links to those. So it is left to the patch to bring
 * back a Windows PDB, or a link to one. */
static bool pdb_has_other_format(const Subject *subject)
{
    return subject->prints_pdb && subject->pdb.place == PDB_BESIDE &&
           (subject->pdb.is_windows || !subject->module.debug.link.portable);
}

/* Whether the text itself has met something that compilers do not usually write. */
static bool text_has_oddities(const Printer *totals)
{
    const Subject *subject = totals->subject;
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        if (totals->losses[loss])
            return true;
    return totals->speller.unsound_references || subject->junk.cells || subject->twins.count ||
           totals->has_pins || subject->module.debug.is_damaged ||
           has_pointer_tables(totals->metadata) || pdb_has_other_name(subject) ||
           pdb_has_other_format(subject);
}

static void print_encoded(Printer *printer, Span packed)
{
    for (; packed.size; packed = span_skip(packed, BYTES_PER_LINE)) {
        start_note(printer, NOTE_LAYOUT);
        print(printer, " \"");
        base64_encode(printer->text, span_make(packed.data, MINIMUM(packed.size, BYTES_PER_LINE)));
        print(printer, "\"\n");
    }
}

static void print_packed(Printer *printer, const Layout *layout)
{
    CLEANUP(buffer_deinit) Buffer packed = {0};
    layout_pack(layout, &packed);
    if (!printer->attachments) {
        print_encoded(printer, buffer_span(&packed));
        return;
    }
    start_note(printer, NOTE_LAYOUT);
    print_attachment(printer, SPAN("layout"), buffer_span(&packed));
    buffer_format(printer->text, " 0x%016" PRIx64 "\n", layout_checksum(buffer_span(&packed)));
}

static void recording_deinit(Recording *recording)
{
    layout_deinit(&recording->layout);
}

void print_layout(Printer *totals)
{
    const Subject *subject = totals->subject;
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(recording_deinit)
    Recording recording = {
        subject,
        {&subject->module, list_field_data(subject, &arena), totals->data_outline},
        layout_keeps_bytes(subject),
        totals->has_pins,
        .unpacks_sources = totals->attachments};
    bool is_small = subject_is_small(subject);
    workers_run_all(
        &(Jobs){COUNT_OF(recorders), &recording, run_recorder, .most_workers = is_small});
    Layout *layout = &recording.layout;
    if (recording.keeps_bytes && (is_small || layout->is_in_doubt || text_has_oddities(totals)) &&
        !rehearse(subject, layout))
        notice(subject->options->notices, "%s: its text cannot be assembled as it stands",
               subject->module.path);
    PRINT_NOTE(totals, NOTE_FINGERPRINT, "0x%016" PRIx64, layout->owner);
    print_packed(totals, layout);
}
