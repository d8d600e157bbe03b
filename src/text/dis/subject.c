#include "text/dis/subject.h"

#include "base/path.h"
#include "format/r2r/r2r.h"
#include "os/workers.h"
#include "syntax/twins.h"
#include "text/dis/layout.h"
#include "text/dis/losses.h"
#include "text/dis/parts.h"

enum {
    LARGEST_SMALL_IMAGE = 64 << 10
};

static void report_absent_pdb(const Subject *subject, const Notices *notices)
{
    const Module *module = &subject->module;
    Span name = path_name(module->debug.link.path);
    if (subject->pdb.place == PDB_NONE)
        notice(notices, "%s has no PDB, so the text has no lines", module->path);
    else if (subject->pdb.place == PDB_MISSING)
        notice(notices, "%.*s is not beside %s, so the text has no lines", SPAN_ARGS(name),
               module->path);
}

static bool open_pdb(Subject *subject, const DisassembleOptions *options, Error *error)
{
    const TextConventions *conventions = dialect_conventions(&options->dialect);
    if (conventions->names_locals_only_with_lines && options->without_pdb && !options->with_source)
        return true;
    bool is_unreadable = !pdb_init(&subject->pdb, &subject->module, error);
    if (is_unreadable) {
        if (!options->without_pdb) {
            Error cause = *error;
            return FAIL_AS(cause.code, error, "%s; %s to go on without it", cause.message,
                           conventions->how_to_skip_pdb);
        }
        notice(options->notices, "%s; the locals go by their numbers", error->message);
    }
    subject->prints_pdb = !options->without_pdb && pdb_is_open(&subject->pdb);
    /* Whoever leaves out a PDB that cannot be read wants only to go on, so its link is kept. */
    subject->prints_pdb_link =
        !subject->prints_pdb && subject->module.debug.link.present &&
        (!options->without_pdb || (is_unreadable && text_has_layout(options)));
    if ((!options->without_pdb || options->with_source) && !options->marks_members)
        report_absent_pdb(subject, options->notices);
    return true;
}

static void load_sources(Subject *subject, const Notices *notices)
{
    const Metadata *pdb = &subject->pdb.metadata;
    subject->sources = ARENA_NEW(&subject->arena, SourceText, pdb->rows[TABLE_DOCUMENT] + 1);
    size_t unread = 0, size = 0;
    Error first_failure, failure;
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT)) {
        SourceText *source = &subject->sources[document];
        Error *error = unread ? &failure : &first_failure;
        CLEANUP(buffer_deinit) Buffer path = {0};
        size += source[-1].text.size;
        if ((size > subject->most_text && !FAIL(error, TOO_MUCH_TEXT)) ||
            !document_name(&subject->pdb, document, &path, error) ||
            !source_text_init(
                source, &subject->pdb, document,
                document_file(&subject->arena, &subject->module, buffer_string(&path)), error))
            unread++;
        else if (source->changed)
            notice(notices, "%.*s has changed since it was compiled, so its lines may not match",
                   SPAN_ARGS(subject->document_names[document]));
    }
    if (unread)
        notice(notices, "the lines of %zu of %u source files are not shown: %s", unread,
               pdb->rows[TABLE_DOCUMENT], first_failure.message);
}

static void report_missing_framework(const Subject *subject)
{
    const Module *module = &subject->module;
    CLEANUP(references_release)
    References *references = references_for(subject->options->references, module);
    const char *missing = NULL;
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_ASSEMBLY_REF)) {
        Span name = metadata_string(&module->metadata, ASSEMBLY_REF_NAME, row);
        if (!missing && !references_find(references, name))
            missing = references_missing_framework(references, name);
    }
    if (missing)
        notice(subject->options->notices, "%s: %s", module->path, missing);
}

static size_t text_limit(size_t input_size)
{
    return LEAST_TEXT_LIMIT + MOST_TEXT_PER_BYTE * input_size;
}

/* Bounds the total size of names: many rows can share one long string, and twins_find copies
 * each. */
static bool check_names(const Module *module, Error *error)
{
    static const Column names[] = {TYPE_DEF_NAME,      TYPE_DEF_NAMESPACE, TYPE_REF_NAME,
                                   TYPE_REF_NAMESPACE, EXPORTED_TYPE_NAME, EXPORTED_TYPE_NAMESPACE,
                                   FIELD_NAME,         METHOD_NAME,        ASSEMBLY_REF_NAME};
    const Metadata *metadata = &module->metadata;
    size_t size = 0, limit = text_limit(module->image.bytes.size);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ROWS_EACH (row, metadata_all(metadata, schema_columns[names[i]].table))
            if ((size += metadata_string(metadata, names[i], row).size) > limit)
                return FAIL(error, "with the names that it repeats, " TOO_MUCH_TEXT);
    return true;
}

/* Two checks that read all of the tables, and so run side by side. */
typedef struct Inspection {
    Subject *subject;
    bool passed[2];
    Error errors[2];
} Inspection;

static void inspect(void *context, size_t job, size_t worker)
{
    (void)worker;
    Inspection *inspection = context;
    Subject *subject = inspection->subject;
    Error *error = &inspection->errors[job];
    inspection->passed[job] =
        job ? check_names(&subject->module, error)
            : metadata_survey(&subject->module.metadata, &subject->junk, error);
}

static bool check_module(Subject *subject, Error *error)
{
    Inspection inspection = {.subject = subject};
    Jobs jobs = {COUNT_OF(inspection.passed), &inspection, inspect,
                 .most_workers = subject_is_small(subject)};
    if (workers_run(&jobs) && inspection.passed[0] && inspection.passed[1])
        return true;
    *error = inspection.errors[inspection.passed[0]];
    return false;
}

static void index_places(Subject *subject)
{
    index_native_slots(subject);
    index_data(subject);
    index_boundaries(subject);
    describe_data(subject);
    index_overrides(subject);
    usage_init(&subject->usage, &subject->module.metadata);
}

static void index_part(void *context, size_t job, size_t worker)
{
    (void)worker;
    Subject *subject = context;
    if (job) {
        index_places(subject);
        return;
    }
    twins_find(&subject->twins, &subject->module.metadata);
    select_methods(subject);
}

static bool index_module(Subject *subject, Error *error)
{
    return check_module(subject, error) && index_nesting(subject, error) &&
           workers_run(&(Jobs){2, subject, index_part, .most_workers = subject_is_small(subject)});
}

bool subject_is_small(const Subject *subject)
{
    return subject->module.image.bytes.size <= LARGEST_SMALL_IMAGE;
}

/* A composite image has no IL: its metadata only lists the assemblies that its code came from. */
static bool refuse_composite(Span bytes, Error *error)
{
    CLEANUP(r2r_deinit) R2rImage image = {0};
    Error ignored;
    return !r2r_init(&image, bytes, &ignored) || !r2r_component_count(&image) ||
           FAIL(error, "it is a composite ReadyToRun image, whose IL is in its components; "
                       "`ilk ngen display` names those");
}

bool subject_init(Subject *subject, const InputFile *input, const DisassembleOptions *options,
                  Error *error)
{
    *subject =
        (Subject){.options = options, .module = {.path = input->path, .memory = options->memory}};
    if (!module_read(&subject->module, input->bytes, error) ||
        !refuse_composite(input->bytes, error) || !index_module(subject, error))
        return FAIL_WITHIN(error, "%s", input->path);
    if (!open_pdb(subject, options, error))
        return false;
    size_t size = input->bytes.size + subject->pdb.file.bytes.size + subject->pdb.expanded.size;
    subject->most_text = text_limit(size);
    if (!index_documents(subject, error) ||
        (subject->prints_pdb && !check_state_machines(&subject->pdb.metadata, error)))
        return FAIL_WITHIN(error, "%s", input->path);
    if (options->with_source)
        load_sources(subject, options->notices);
    if (options->with_stack)
        report_missing_framework(subject);
    return true;
}

void subject_deinit(Subject *subject)
{
    if (subject->sources)
        ROWS_EACH (document, metadata_all(&subject->pdb.metadata, TABLE_DOCUMENT))
            source_text_deinit(&subject->sources[document]);
    usage_deinit(&subject->usage);
    map_deinit(&subject->twins);
    map_deinit(&subject->selected);
    map_deinit(&subject->native_slots);
    native_parts_deinit(&subject->native);
    vector_deinit(&subject->data_addresses);
    vector_deinit(&subject->boundaries);
    arena_deinit(&subject->arena);
    pdb_deinit(&subject->pdb);
    module_deinit(&subject->module);
}

static void report_junk(const Subject *subject, const Notices *notices)
{
    if (subject->module.debug.is_damaged)
        notice(notices, "the debug directory is damaged, and is dropped");
    if (subject->junk.cells)
        notice(notices,
               "%zu cells of the metadata lead nowhere, and are left empty or dropped with their "
               "rows; the first: %s",
               subject->junk.cells, subject->junk.first.message);
}

void subject_report_losses(const Subject *subject, const Printer *totals, const Notices *notices)
{
    const Image *image = &subject->module.image;
    if (!layout_keeps_bytes(subject))
        report_image_losses(image, "`ilk asm --key`", notices);
    if (!text_has_layout(subject->options))
        report_appended_data(image, notices);
    if (!image->ready_to_run_header.size &&
        (totals->native_methods || image->settings.cli_flags & CLI_NATIVE_ENTRY_POINT))
        notice(notices, "this is a mixed-mode image: its native code (%zu methods) is dropped",
               totals->native_methods);
    report_junk(subject, notices);
    size_t counts[LOSS_COUNT];
    memcpy(counts, totals->losses, sizeof counts);
    counts[LOSS_REFERENCES] = totals->speller.unsound_references;
    counts[LOSS_EXPORTS] = subject->dropped_exports;
    report_counted_losses(counts, notices);
}
