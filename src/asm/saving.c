#include "asm/saving.h"

#include "asm/product.h"
#include "base/path.h"

/* The program was built for the version of System.Runtime that it refers to. If that says nothing,
 * it runs on the newest runtime that is installed. */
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

static bool open_output(Output *output, const char *path, const Source *source, Error *error)
{
    LIST_EACH (file, &source->files)
        if (file_same(path, file->path))
            return FAIL(error, "the output would replace the text itself, %s", file->path);
    return output_init(output, path, error);
}

static bool stage(Output *output, const char *path, Span bytes, const Source *source, Error *error)
{
    return open_output(output, path, source, error) && output_write(output, bytes, error);
}

bool product_save(const Product *product, Linker *linker, Error *error)
{
    const AssembleOptions *options = linker->options;
    CLEANUP(output_deinit) Output image = {0};
    CLEANUP(output_deinit) Output pdb = {0};
    CLEANUP(output_deinit) Output config = {0};
    if (!open_output(&image, options->output, linker->source, error))
        return false;

    /* A device or a pipe has no folder for the other two. */
    const char *config_path =
        path_with_extension(&linker->arena, options->output, ".runtimeconfig.json");
    bool has_pdb = image.temporary && product->pdb.size;
    bool has_config =
        image.temporary && linker->entry_point && !options->like_ilasm && !file_exists(config_path);
    if (product->pdb.size && !has_pdb && strcmp(options->output, STANDARD_STREAM) == 0)
        return FAIL(
            error,
            "a PDB cannot go beside standard output: write to a file, or say `//# pdb embedded`");
    if (has_pdb && strcmp(product_pdb_path(linker), options->output) == 0)
        return FAIL(error, "the assembly and its PDB cannot both be %s", options->output);
    return output_write(&image, buffer_span(&product->image), error) &&
           (!has_pdb || stage(&pdb, product_pdb_path(linker), buffer_span(&product->pdb),
                              linker->source, error)) &&
           (!has_config ||
            stage(&config, config_path, span_of(runtime_config(linker)), linker->source, error)) &&
           output_commit(&image, error) && (!has_pdb || output_commit(&pdb, error)) &&
           (!has_config || output_commit(&config, error));
}
