#include "dis/subject.h"

#include "base/path.h"
#include "dis/losses.h"
#include "dis/parts.h"
#include "native/r2r.h"
#include "syntax/twins.h"

static void report_absent_pdb(const Subject *subject, const Notices *notices)
{
    const Module *module = &subject->module;
    Span name = path_name(module->debug.link.path);
    if (subject->pdb.place == PDB_NONE)
        notice(notices, "%s has no PDB, so the text has no lines", module->path);
    else if (subject->pdb.place == PDB_MISSING)
        notice(notices, "%.*s is not beside %s, so the text has no lines", SPAN_ARGS(name),
               module->path);
    else if (subject->pdb.place == PDB_WINDOWS)
        notice(notices, "%.*s is a Windows PDB, which ilk does not read, so the text has no lines",
               SPAN_ARGS(name));
}

static bool open_pdb(Subject *subject, const DisassembleOptions *options, Error *error)
{
    if (options->dialect.like_ildasm && options->without_pdb && !options->with_source)
        return true;
    if (!pdb_init(&subject->pdb, &subject->module, error)) {
        if (!options->without_pdb) {
            Error cause = *error;
            return FAIL(error, "%s; %s to go on without it", cause.message,
                        options->dialect.like_ildasm ? "leave out -LINENUM" : "use --no-lines");
        }
        notice(options->notices, "%s; the locals go by their numbers", error->message);
    }
    subject->prints_pdb = !options->without_pdb && pdb_is_open(&subject->pdb);
    subject->prints_pdb_link =
        !options->without_pdb && !subject->prints_pdb && subject->module.debug.link.present;
    if (!options->without_pdb || options->with_source)
        report_absent_pdb(subject, options->notices);
    return true;
}

static void load_sources(Subject *subject, const Notices *notices)
{
    const Metadata *pdb = &subject->pdb.metadata;
    subject->sources = ARENA_NEW(&subject->arena, SourceText, pdb->rows[TABLE_DOCUMENT] + 1);
    size_t unread = 0;
    Error first_failure, failure;
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT)) {
        SourceText *source = &subject->sources[document];
        Error *error = unread ? &failure : &first_failure;
        CLEANUP(buffer_deinit) Buffer path = {0};
        if (!document_name(&subject->pdb, document, &path, error) ||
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

static bool index_module(Subject *subject, Error *error)
{
    const Metadata *metadata = &subject->module.metadata;
    if (metadata->rows[TABLE_MODULE] != 1 || metadata->rows[TABLE_ASSEMBLY] > 1)
        return FAIL(error, "the metadata has %u modules and %u assemblies, where one belongs",
                    metadata->rows[TABLE_MODULE], metadata->rows[TABLE_ASSEMBLY]);
    index_native_slots(subject);
    index_data(subject);
    label_data(subject);
    subject->overrides = metadata_index(metadata, METHOD_IMPL_BODY, &subject->arena);
    twins_find(&subject->twins, metadata);
    return metadata_validate(metadata, metadata, error) && index_nesting(subject, error);
}

/* Its metadata only numbers the assemblies that its code came from. */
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
    *subject = (Subject){.options = options, .module.path = input->path};
    if (!module_read(&subject->module, input->bytes, error) ||
        !refuse_composite(input->bytes, error) || !index_module(subject, error))
        return FAIL_WITHIN(error, "%s", input->path);
    if (!open_pdb(subject, options, error) || !index_documents(subject, error))
        return false;
    if (options->with_source)
        load_sources(subject, options->notices);
    return true;
}

void subject_deinit(Subject *subject)
{
    if (subject->sources)
        ROWS_EACH (document, metadata_all(&subject->pdb.metadata, TABLE_DOCUMENT))
            source_text_deinit(&subject->sources[document]);
    map_deinit(&subject->twins);
    map_deinit(&subject->native_slots);
    native_parts_deinit(&subject->native);
    vector_deinit(&subject->data_addresses);
    arena_deinit(&subject->arena);
    pdb_deinit(&subject->pdb);
    module_deinit(&subject->module);
}

void subject_report_losses(const Subject *subject, const Printer *totals, const Notices *notices)
{
    const Image *image = &subject->module.image;
    report_image_losses(image, "`ilk asm --key`", notices);
    if (!image->ready_to_run_header.size &&
        (totals->native_methods || image->settings.cli_flags & CLI_NATIVE_ENTRY_POINT))
        notice(notices, "this is a mixed-mode image: its native code (%zu methods) is dropped",
               totals->native_methods);
    if (totals->raw_bytes)
        notice(notices, "%zu bytes of code are not instructions, and are written with .emitbyte",
               totals->raw_bytes);
    if (totals->dangling_imports)
        notice(notices,
               "%zu imports in the PDB name types or assemblies that the metadata does not have, "
               "and are dropped",
               totals->dangling_imports);
    if (totals->unnamed_owners)
        notice(notices,
               "%zu attributes or PDB records are dropped: the text cannot name their owners",
               totals->unnamed_owners);
}
