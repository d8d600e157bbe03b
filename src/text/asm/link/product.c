#include "text/asm/link/product.h"

#include "base/deflate.h"
#include "base/digest.h"
#include "base/path.h"

void product_deinit(Product *product)
{
    buffer_deinit(&product->image);
    buffer_deinit(&product->pdb);
}

/* A deterministic time stamp, as compilers make it: part of the hash, with the top bit set. */
static uint32_t stamp_from(Span hash)
{
    return load_u32(hash.data + hash.size - sizeof(uint32_t)) | 0x80000000U;
}

typedef struct PdbBuild {
    Builder tables;
    Buffer bytes, deflated;
    Digest checksum;
} PdbBuild;

static void pdb_build_deinit(PdbBuild *build)
{
    builder_deinit(&build->tables);
    buffer_deinit(&build->bytes);
    buffer_deinit(&build->deflated);
}

/* The PDB path for the debug directory. The runtime seeks its file name beside the assembly, so the
 * name must follow the output's. */
static Span path_in_link(Linker *linker)
{
    const PdbDeclarations *declared = &linker->program->pdb;
    if (declared->embedded && declared->path.size)
        return declared->path;
    Span folder =
        span_make(declared->path.data, declared->path.size - path_name(declared->path).size);
    Span stem = path_stem(span_of(linker->options->output));
    return span_of(
        arena_format(&linker->arena, "%.*s%.*s.pdb", SPAN_ARGS(folder), SPAN_ARGS(stem)));
}

static Digest checksum_of(Linker *linker, Span pdb)
{
    Span algorithm = linker->program->pdb.checksum_algorithm;
    DigestKind kind;
    if (digest_kind_named(algorithm, &kind))
        return digest_of(kind, pdb);
    if (algorithm.size)
        LINK_ERROR(linker, NULL,
                   "the PDB's checksum cannot be '%.*s': expected 'SHA256', 'SHA384' or 'SHA512'",
                   SPAN_ARGS(algorithm));
    return digest_fingerprint(pdb);
}

/* The checksum is that of the PDB with a zero id, and the id comes from the checksum. */
static bool build_pdb(Linker *linker, PdbBuild *build, DebugDirectory *debug, Error *error)
{
    const PdbDeclarations *declared = &linker->program->pdb;
    PdbHeader header = {&linker->tables, link_pdb(linker, &build->tables)};
    MetadataPlaces places;
    if (!builder_write(&build->tables, SPAN("PDB v1.0"), &header, &build->bytes, &places, error))
        return false;
    build->checksum = checksum_of(linker, buffer_span(&build->bytes));
    Span hash = digest_span(&build->checksum);
    debug->link = (PdbLink){true,
                            true,
                            path_in_pdb(linker, path_in_link(linker)),
                            guid_from_hash(hash),
                            1,
                            stamp_from(hash),
                            declared->checksum_algorithm,
                            hash};
    memcpy(build->bytes.data + places.pdb_id, &debug->link.guid, sizeof(Guid));
    store_u32(build->bytes.data + places.pdb_id + sizeof(Guid), debug->link.stamp);
    if (declared->embedded) {
        deflate_compress(&build->deflated, buffer_span(&build->bytes));
        debug->embedded_pdb = buffer_span(&build->deflated);
        debug->embedded_pdb_size = (uint32_t)build->bytes.size;
    }
    return true;
}

static void keep_link_if_it_fits(Linker *linker, DebugDirectory *debug)
{
    const PdbDeclarations *declared = &linker->program->pdb;
    if (!declared->link.present || code_layout_fits(&declared->link_layout, &linker->layout))
        debug->link = declared->link;
    else
        LINK_WARNING(linker, NULL,
                     "methods or instructions have moved, so %.*s no longer fits, and the link to "
                     "that PDB is dropped",
                     SPAN_ARGS(path_name(declared->link.path)));
}

static void read_win32_resources(Linker *linker, Win32Resources *resources)
{
    const Content *content = &linker->program->win32_resources;
    Error error;
    if (!win32_resources_from_file(resources, link_content(linker, content), &error))
        LINK_ERROR(linker, content->place, "%s", error.message);
}

static bool build_image(Buffer *image, Linker *linker, const DebugDirectory *debug,
                        const StrongNameKey *key, Error *error)
{
    CLEANUP(buffer_deinit) Buffer metadata = {0};
    MetadataPlaces in_metadata;
    if (!builder_write(&linker->tables, linker->program->metadata_version, NULL, &metadata,
                       &in_metadata, error))
        return false;
    CLEANUP(vector_deinit) Win32Resources win32_resources = {0};
    read_win32_resources(linker, &win32_resources);
    ImageParts parts = {linker->program->settings,
                        linker->entry_point,
                        buffer_span(&linker->writable_data),
                        buffer_span(&linker->code),
                        buffer_span(&linker->resources),
                        buffer_span(&metadata),
                        *debug,
                        &win32_resources,
                        &linker->native};
    ImagePlaces places = image_write(&parts, image);

    Digest hash = digest_fingerprint(buffer_span(image));
    store_u32(image->data + places.time_stamp, stamp_from(digest_span(&hash)));
    Guid mvid = guid_from_hash(digest_span(&hash));
    if (!linker->program->has_mvid)
        memcpy(image->data + places.metadata + in_metadata.first_guid, &mvid, sizeof mvid);
    return !key || !strong_name_key_can_sign(key) || strong_name_sign(key, image, &places, error);
}

static bool needs_pdb(const AssembleOptions *options, const Program *program)
{
    if (options->extension.pdb != PDB_IF_ASKED)
        return options->extension.pdb == PDB_ALWAYS;
    return options_want_pdb(options) || program->pdb.is_declared ||
           (!conventions_of(options).without_pdb_for_lines && program_has_lines(program));
}

bool product_build(Product *product, Linker *linker, const StrongNameKey *key, Error *error)
{
    const Program *program = linker->program;
    CLEANUP(pdb_build_deinit) PdbBuild pdb = {0};
    DebugDirectory debug = {.reproducible = program->reproducible};
    if (!needs_pdb(linker->options, program))
        keep_link_if_it_fits(linker, &debug);
    else if (!build_pdb(linker, &pdb, &debug, error))
        return false;
    if (!build_image(&product->image, linker, &debug, key, error))
        return false;
    if (!program->pdb.embedded)
        buffer_add(&product->pdb, buffer_span(&pdb.bytes));
    return true;
}
