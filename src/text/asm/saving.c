#include "text/asm/saving.h"

#include "base/path.h"
#include "format/pe/overwriting.h"
#include "host/runtime_config.h"
#include "os/inputs.h"
#include "os/output.h"
#include "text/asm/dependents.h"
#include "text/asm/link/product.h"

/* The program targets the version of System.Runtime that it refers to. Without such a version, it
 * runs on the newest installed runtime. */
static const char *runtime_config(Linker *linker)
{
    enum {
        FIRST_UNIFIED_VERSION = 5
    };
    unsigned major = 0;
    LIST_EACH (assembly, &linker->program->assembly_refs)
        if (span_is(assembly->is.name, "System.Runtime") ||
            span_is(assembly->is.name, "System.Private.CoreLib"))
            major = MAXIMUM(major, assembly->version[0]);
    return arena_format(&linker->arena,
                        "{\n  \"runtimeOptions\": {\n    \"rollForward\": \"%s\",\n"
                        "    \"framework\": { \"name\": \"Microsoft.NETCore.App\", \"version\": "
                        "\"%u.0.0\" }\n  }\n}\n",
                        major >= FIRST_UNIFIED_VERSION ? "Major" : "LatestMajor",
                        MAXIMUM(major, FIRST_UNIFIED_VERSION));
}

/* The assembly's name, or that of a module that is no assembly. */
static Span name_of(const Metadata *metadata)
{
    return metadata_string(metadata, metadata->rows[TABLE_ASSEMBLY] ? ASSEMBLY_NAME : MODULE_NAME,
                           1);
}

/* What the new image and the file that it is to replace say of themselves. */
typedef struct Succession {
    bool is_same_assembly; /* Then the file may be replaced even if it was read as a reference. */
    Guid earlier_mvid;     /* Null unless it is the same assembly. */
    Guid mvid;
    const char *linked_pdb; /* The file name in the new image's link. */
} Succession;

/* Fails if overwriting `path` would lose native code. */
static bool inspect_earlier(Arena *arena, const char *path, const Product *product,
                            Succession *succession, Error *error)
{
    CLEANUP(module_deinit) Module earlier = {0}, later = {0};
    Error ignored;
    bool is_readable = module_read(&later, buffer_span(&product->image), &ignored);
    *succession = (Succession){.mvid = metadata_guid(&later.metadata, MODULE_MVID, 1),
                               .linked_pdb = arena_string(arena, path_name(later.debug.link.path))};
    if (!is_readable || strcmp(path, STANDARD_STREAM) == 0 ||
        !mapped_file_peek(&earlier.file, path, &ignored) ||
        !module_read(&earlier, earlier.file.bytes, &ignored))
        return check_assembly_may_replace(path, error);
    succession->is_same_assembly =
        span_equal_in_any_case(name_of(&earlier.metadata), name_of(&later.metadata));
    if (succession->is_same_assembly)
        succession->earlier_mvid = metadata_guid(&earlier.metadata, MODULE_MVID, 1);
    return !module_has_native_methods(&earlier) || module_has_native_methods(&later) ||
           FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                   "cannot write %s: that would replace a mixed-mode image by its managed part",
                   path);
}

/* The runtime checks the MVID only once it loads the assembly. Inlined code does not make it do so,
 * and would go on running in place of the new. */
static bool check_dependents(Linker *linker, const Succession *succession, Error *error)
{
    const Program *program = linker->program;
    const char *output = linker->options->output;
    Guid old = guid_is_null(succession->earlier_mvid) && program->has_mvid
                   ? program->mvid
                   : succession->earlier_mvid;
    bool is_same_build = guid_equal(old, succession->mvid) &&
                         (linker->matches_fingerprint || !program->mvid_is_fixed);
    if (guid_is_null(old) || is_same_build || strcmp(output, STANDARD_STREAM) == 0)
        return true;
    const char *dependent = find_dependent_image(&linker->arena, output, old);
    return !dependent ||
           FAIL_AS(
               ERROR_WOULD_OVERWRITE, error,
               "cannot write %s: %s holds precompiled code of its earlier build, which would "
               "run in place of the new; assemble into another folder, and precompile from there",
               output, dependent);
}

/* Unedited text gives the original's link, even if that names another file. */
static void check_pdb_name(Linker *linker, const Succession *succession, DiagnosticSink diagnostics)
{
    const char *written = path_with_extension(&linker->arena, linker->options->output, ".pdb");
    if (path_equal(path_name(span_of(written)), span_of(succession->linked_pdb)))
        return;
    const char *message = arena_format(
        &linker->arena,
        "as in the original, the link to the PDB has another name, so the runtime will not find %s",
        written);
    diagnostic_send(diagnostics, &(Diagnostic){SEVERITY_WARNING, CODE_OF_TEXT, message,
                                               .file = linker->options->output});
}

typedef struct Saving {
    Destination assembly;
    bool may_replace_input_pdb;
    const char *config; /* The text of a runtimeconfig.json, or null. */
} Saving;

static void add_companions(Replacement *files, const Product *product, const Saving *saving)
{
    const char *path = saving->assembly.path;
    Destination pdb = {path_with_extension(&files->arena, path, ".pdb"),
                       .may_be_input = saving->may_replace_input_pdb};
    Destination config = {.path = path_with_extension(&files->arena, path, RUNTIME_CONFIG)};
    if (product->pdb.size)
        replacement_add(files, pdb, buffer_span(&product->pdb));
    if (saving->config && !file_exists(config.path))
        replacement_add(files, config, span_of(saving->config));
}

/* A device or a pipe gets no PDB and no runtimeconfig.json. */
static bool save(const Product *product, const Saving *saving, Error *error)
{
    CLEANUP(output_deinit) Output image = {0};
    if (!output_init(&image, saving->assembly, error) ||
        !output_write(&image, buffer_span(&product->image), error))
        return false;
    if (image.is_file)
        add_companions(&image.replacement, product, saving);
    return output_commit(&image, error);
}

bool product_save_as(const Product *product, const char *path, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Succession succession;
    if (!inspect_earlier(&arena, path, product, &succession, error))
        return false;
    bool is_in_place = succession.is_same_assembly && inputs_find(path);
    Saving saving = {{path, .may_be_input = is_in_place}, .may_replace_input_pdb = is_in_place};
    return save(product, &saving, error);
}

bool product_save(const Product *product, Linker *linker, DiagnosticSink diagnostics, Error *error)
{
    const AssembleOptions *options = linker->options;
    if (product->pdb.size && strcmp(options->output, STANDARD_STREAM) == 0)
        return FAIL(
            error,
            "a PDB cannot go beside standard output: write to a file, or say `//# pdb embedded`");
    Succession succession;
    if (!inspect_earlier(&linker->arena, options->output, product, &succession, error) ||
        !check_dependents(linker, &succession, error))
        return false;
    if (product->pdb.size)
        check_pdb_name(linker, &succession, diagnostics);
    bool needs_config = linker->entry_point && !options->without_runtime_config &&
                        !conventions_of(options).without_runtime_config;
    Saving saving = {
        {options->output, .may_be_input = options->is_in_place ||
                                          (succession.is_same_assembly && !linker->embeds_output)},
        .may_replace_input_pdb = options->is_in_place,
        .config = needs_config ? runtime_config(linker) : NULL};
    return save(product, &saving, error);
}
