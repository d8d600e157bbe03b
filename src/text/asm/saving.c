#include "text/asm/saving.h"

#include "base/path.h"
#include "format/metadata/flags.h"
#include "format/pe/overwriting.h"
#include "host/runtime_config.h"
#include "os/inputs.h"
#include "os/output.h"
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

static bool has_native_methods(const Module *module)
{
    const Metadata *metadata = &module->metadata;
    if (module->image.settings.cli_flags & CLI_IL_ONLY)
        return false;
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        uint32_t kind = metadata_number(metadata, METHOD_IMPL_FLAGS, method) & IMPL_CODE_TYPE_MASK;
        if (kind == IMPL_NATIVE && metadata_number(metadata, METHOD_RVA, method))
            return true;
    }
    return false;
}

/* Fails if overwriting `path` would lose native code. Sets `is_same_assembly` if the file is an
 * earlier build of this assembly, which may be replaced even if it was read as a reference. */
static bool inspect_earlier(const char *path, const Product *product, bool *is_same_assembly,
                            Error *error)
{
    CLEANUP(module_deinit) Module earlier = {0}, later = {0};
    Error ignored;
    *is_same_assembly = false;
    if (strcmp(path, STANDARD_STREAM) == 0 || !mapped_file_peek(&earlier.file, path, &ignored) ||
        !module_read(&earlier, earlier.file.bytes, &ignored) ||
        !module_read(&later, buffer_span(&product->image), &ignored))
        return check_assembly_may_replace(path, error);
    *is_same_assembly =
        span_equal_in_any_case(name_of(&earlier.metadata), name_of(&later.metadata));
    return !has_native_methods(&earlier) || has_native_methods(&later) ||
           FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                   "cannot write %s: that would replace a mixed-mode image by its managed part",
                   path);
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
    bool is_same_assembly;
    if (!inspect_earlier(path, product, &is_same_assembly, error))
        return false;
    bool is_in_place = is_same_assembly && inputs_find(path);
    Saving saving = {{path, .may_be_input = is_in_place}, .may_replace_input_pdb = is_in_place};
    return save(product, &saving, error);
}

bool product_save(const Product *product, Linker *linker, Error *error)
{
    const AssembleOptions *options = linker->options;
    if (product->pdb.size && strcmp(options->output, STANDARD_STREAM) == 0)
        return FAIL(
            error,
            "a PDB cannot go beside standard output: write to a file, or say `//# pdb embedded`");
    bool is_same_assembly;
    if (!inspect_earlier(options->output, product, &is_same_assembly, error))
        return false;
    bool needs_config = linker->entry_point && !conventions_of(options).without_runtime_config;
    Saving saving = {{options->output, .may_be_input = is_same_assembly && !linker->embeds_output},
                     .config = needs_config ? runtime_config(linker) : NULL};
    return save(product, &saving, error);
}
