/* The targets `image`, `pdb` and `windows-pdb`: each view of the disassembler, and the symbols
 * layer. */
#include "format/pdb/document.h"
#include "format/pdb/names.h"
#include "format/pdb/sequence_points.h"
#include "format/pdb/windows/convert.h"
#include "harness.h"
#include "inputs.h"
#include "sandbox.h"
#include "text/dis/disassemble.h"

/* An output's name is one in the scratch folder. Standard output leads nowhere. */
static const DisassembleOptions *const views[] = {
    &(DisassembleOptions){0},
    &(DisassembleOptions){.output = TEXT_NAME},
    &(DisassembleOptions){.with_source = true, .with_stack = true, .markup = MARKUP_TERMINAL},
    &(DisassembleOptions){.diffable = true, .without_pdb = true},
    &(DisassembleOptions){
        .selection = {.type = "Program", .method = "Main", .signature = "int32()"}},
    &(DisassembleOptions){.dialect.conventions = &ildasm_conventions,
                          .with_verbal_attributes = true,
                          .with_source = true,
                          .encoding = ENCODING_UTF16},
    &(DisassembleOptions){.dialect = {.conventions = &ildasm_conventions,
                                      .quotes_all_names = true,
                                      .shows_tokens = true},
                          .with_bytes = true,
                          .with_type_list = true,
                          .with_forward_classes = true,
                          .with_raw_handlers = true,
                          .markup = MARKUP_HTML},
    &(DisassembleOptions){.dialect.conventions = &ildasm_conventions,
                          .without_pdb = true,
                          .without_attributes = true,
                          .without_code = true,
                          .reports = ~0U,
                          .selection.visibilities = 0x55,
                          .markup = MARKUP_RTF},
};

static void show(const char *path)
{
    CLEANUP(references_release) References *references = fixture_references();
    VARIANTS_EACH (view, COUNT_OF(views)) {
        DisassembleOptions options = *views[view];
        options.input = path;
        options.output = options.output ? scratch_path(options.output) : NULL;
        options.references = references;
        options.notices = &ignored_notices;
        Error error = {0};
        explained(disassemble(&options, &error), &error);
    }
}

/* The debugger reads these from metadata that nothing has validated. */
static void read_names(const Metadata *metadata)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        text.size = 0;
        if (!name_fsharp_closure(&text, metadata, method))
            name_method_as_written(&text, metadata, method);
    }
    ROWS_EACH (member, metadata_all(metadata, TABLE_MEMBER_REF)) {
        text.size = 0;
        name_callee(&text, metadata, token_make(TABLE_MEMBER_REF, member));
    }
    ROWS_EACH (field, metadata_all(metadata, TABLE_FIELD))
        name_in_source(metadata_string(metadata, FIELD_NAME, field));
    ROWS_EACH (type, metadata_all(metadata, TABLE_TYPE_DEF))
        if (type_holds_variables(metadata, type))
            type_is_computation_part(metadata, type);
}

void fuzz_image(Span input)
{
    show(scratch_write(IMAGE_NAME, input));
    CLEANUP(module_deinit) Module module = {0};
    Error error = {0};
    if (variant_is_chosen(0, COUNT_OF(views)) &&
        explained(module_read(&module, input, &error), &error))
        read_names(&module.metadata);
}

static void read_documents(const Pdb *pdb)
{
    ROWS_EACH (document, metadata_all(&pdb->metadata, TABLE_DOCUMENT)) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        CLEANUP(source_text_deinit) SourceText source = {0};
        const char *file = scratch_path(PDB_NAME);
        Error error = {0};
        if (explained(document_name(pdb, document, &name, &error), &error) &&
            !document_matches(pdb, document, file) &&
            explained(source_text_init(&source, pdb, document, file, &error), &error))
            source_text_line(&source, document);
    }
}

static void read_methods(const Pdb *pdb, const Metadata *assembly)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    ROWS_EACH (method, metadata_all(assembly, TABLE_METHOD)) {
        Error error = {0};
        if (explained(sequence_points_read(&points, &pdb->metadata, method, &error), &error))
            sequence_points_nearest(&points, method);
        if (pdb_kickoff_method(pdb, method))
            pdb_hoisted_extent(pdb, method, 1);
    }
}

void fuzz_pdb(Span input)
{
    const char *path = write_pdb_and_its_image(input);
    show(path);
    CLEANUP(module_deinit) Module module = {0};
    CLEANUP(pdb_deinit) Pdb pdb = {0};
    Error error = {0};
    if (variant_is_chosen(0, COUNT_OF(views)) && module_init(&module, path, &error) &&
        explained(pdb_init(&pdb, &module, &error), &error)) {
        read_documents(&pdb);
        read_methods(&pdb, &module.metadata);
    }
}

/* Whatever the converter accepts must give a Portable PDB that is sound. */
void fuzz_windows_pdb(Span input)
{
    const Module *module = image_for_windows_pdb(input);
    CLEANUP(buffer_deinit) Buffer portable = {0};
    Error error = {0};
    if (!explained(windows_pdb_convert(&portable, input, module, &error), &error) || !portable.size)
        return;
    CLEANUP(metadata_deinit) Metadata pdb = {0};
    CLEANUP(vector_deinit) SequencePoints points = {0};
    bool is_sound = metadata_init_pdb(&pdb, buffer_span(&portable), &error) &&
                    metadata_validate(&pdb, &module->metadata, &error);
    ROWS_EACH (method, metadata_all(&pdb, TABLE_METHOD_DEBUG))
        is_sound = is_sound && sequence_points_read(&points, &pdb, method, &error);
    if (!is_sound)
        finding("the converted PDB is damaged: %s", error.message);
    /* Disassembling takes far longer than converting, so it is done for few inputs. */
    if (variant_is_chosen(0, 4 * COUNT_OF(views) + 1))
        fuzz_pdb(input);
}
