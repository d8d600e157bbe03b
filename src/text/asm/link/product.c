#include "text/asm/link/product.h"

#include "format/layout/metadata.h"
#include "os/workers.h"
#include "text/asm/link/identity.h"
#include "text/asm/link/symbols.h"

void product_deinit(Product *product)
{
    buffer_deinit(&product->image);
    buffer_deinit(&product->pdb);
}

typedef struct ImageBuild {
    Buffer bytes;
    Metadata metadata; /* A view of those bytes. */
    Win32Resources win32_resources;
} ImageBuild;

static void image_build_deinit(ImageBuild *build)
{
    metadata_deinit(&build->metadata);
    buffer_deinit(&build->bytes);
    vector_deinit(&build->win32_resources);
}

typedef struct MetadataWriting {
    ImageBuild *build;
    Linker *linker;
    Error *error;
    bool is_written;
} MetadataWriting;

static void write_or_survey(void *context, size_t job, size_t worker)
{
    (void)worker;
    MetadataWriting *writing = context;
    Linker *linker = writing->linker;
    if (job == 0)
        writing->is_written = metadata_layout_write(
            &linker->arrangement.layout.assembly, &linker->tables,
            linker->program->metadata_version, NULL, &writing->build->bytes, writing->error);
    else
        survey_code(linker);
}

/* That takes one core, so the others survey the code meanwhile, if a link to a PDB needs it. */
static bool write_metadata(ImageBuild *build, Linker *linker, Error *error)
{
    MetadataWriting writing = {build, linker, error, false};
    workers_run_all(&(Jobs){linker->program->pdb.link.present ? 2 : 1, &writing, write_or_survey,
                            .most_workers = most_link_workers(linker)});
    return writing.is_written && metadata_init(&build->metadata, buffer_span(&build->bytes), error);
}

static void read_win32_resources(Linker *linker, Win32Resources *resources)
{
    const Content *content = &linker->program->win32_resources;
    Error error;
    if (!win32_resources_from_file(resources, link_content(linker, content), &error))
        LINK_ERROR(linker, content->place, "%s", error.message);
}

/* Constant data comes last, so its addresses are known only now. */
static void locate_constant_data(ImageBuild *build, Linker *linker, const ImageParts *parts)
{
    if (!linker->constant_data.size && !linker->field_items.count)
        return;
    CLEANUP(image_plan_deinit) ImagePlan plan;
    image_plan_init(&plan, parts);
    bind_data(linker, plan.constant_data_rva);
    for (uint32_t row = 1; row <= linker->field_items.count; row++)
        metadata_store_u32(&build->metadata, &build->bytes, FIELD_RVA_ADDRESS, row,
                           data_address(linker, linker->field_items.items[row - 1]));
}

static void write_image(Buffer *image, ImageBuild *build, Linker *linker,
                        const DebugDirectory *debug)
{
    read_win32_resources(linker, &build->win32_resources);
    ImageParts parts = {linker->program->settings,
                        linker->entry_point,
                        {[BULK_WRITABLE_DATA] = buffer_span(&linker->writable_data),
                         [BULK_CODE] = buffer_span(&linker->code),
                         [BULK_METADATA] = buffer_span(&build->bytes),
                         [BULK_RESOURCES] = buffer_span(&linker->resources),
                         [BULK_CONSTANT_DATA] = buffer_span(&linker->constant_data)},
                        linker->constant_data_alignment,
                        *debug,
                        &build->win32_resources,
                        &linker->native};
    locate_constant_data(build, linker, &parts);
    image_write(&parts, image);
}

/* A link that no longer holds gives way to one that no PDB has yet. Tools that make a PDB from an
 * image, such as decompilers, need a link to take its identity from. */
static bool link_to_absent_pdb(const Linker *linker, const Metadata *metadata, PdbLink *link)
{
    const PdbLink *declared = &linker->program->pdb.link;
    bool holds = !declared->present || pdb_link_holds(linker, metadata);
    *link = holds ? *declared : (PdbLink){true, true, declared->path, .age = 1};
    return holds;
}

bool product_build(Product *product, Linker *linker, const StrongNameKey *key, Error *error)
{
    const Program *program = linker->program;
    CLEANUP(pdb_build_deinit) PdbBuild pdb = {0};
    CLEANUP(image_build_deinit) ImageBuild build = {0};
    DebugDirectory debug = {.reproducible = program->reproducible};
    bool has_pdb = program_needs_pdb(program);
    if (has_pdb)
        pdb.entry_point = link_pdb(linker, &pdb.tables);
    arrangement_order_rows(linker);
    if ((has_pdb && !pdb_build_write(&pdb, linker, &debug, error)) ||
        !write_metadata(&build, linker, error))
        return false;
    IdentityRequest request = {key, !has_pdb &&
                                        !link_to_absent_pdb(linker, &build.metadata, &debug.link)};
    write_image(&product->image, &build, linker, &debug);
    if (!program->pdb.embedded)
        buffer_add(&product->pdb, buffer_span(&pdb.bytes));
    return linker->diagnostics->errors || settle_identity(product, linker, request, error);
}
