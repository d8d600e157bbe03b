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

/* A device or a pipe has no folder for the other two files. */
static bool save(const Product *product, const char *path, const char *config, Error *error)
{
    CLEANUP(output_deinit) Output image = {0};
    if (!output_init(&image, path, error) ||
        !output_write(&image, buffer_span(&product->image), error))
        return false;
    const char *pdb_path = path_with_extension(&image.arena, path, ".pdb");
    const char *config_path = path_with_extension(&image.arena, path, ".runtimeconfig.json");
    if (image.temporary && product->pdb.size) {
        if (strcmp(pdb_path, path) == 0)
            return FAIL(error, "the assembly and its PDB cannot both be %s", path);
        output_attach(&image, pdb_path, LINK_IS_FOLLOWED, buffer_span(&product->pdb));
    }
    if (image.temporary && config && !file_exists(config_path))
        output_attach(&image, config_path, LINK_IS_FOLLOWED, span_of(config));
    return output_commit(&image, error);
}

bool product_save_as(const Product *product, const char *path, Error *error)
{
    return save(product, path, NULL, error);
}

bool product_save(const Product *product, Linker *linker, Error *error)
{
    const AssembleOptions *options = linker->options;
    LIST_EACH (file, &linker->source->files)
        if (file_same(options->output, file->path) ||
            (product->pdb.size && file_same(product_pdb_path(linker), file->path)))
            return FAIL(error, "the output would replace the text itself, %s", file->path);
    if (product->pdb.size && strcmp(options->output, STANDARD_STREAM) == 0)
        return FAIL(
            error,
            "a PDB cannot go beside standard output: write to a file, or say `//# pdb embedded`");
    bool needs_config = linker->entry_point && !options->like_ilasm;
    return save(product, options->output, needs_config ? runtime_config(linker) : NULL, error);
}
