#include "text/asm/link/symbols.h"

#include "base/path.h"
#include "format/layout/metadata.h"

void pdb_build_deinit(PdbBuild *build)
{
    builder_deinit(&build->tables);
    buffer_deinit(&build->bytes);
    buffer_deinit(&build->deflated);
}

bool program_needs_pdb(const Program *program)
{
    const AssembleOptions *options = program->options;
    if (options->extension.pdb != PDB_IF_ASKED)
        return options->extension.pdb == PDB_ALWAYS;
    return options_want_pdb(options) || program->pdb.is_declared ||
           (!conventions_of(options).without_pdb_for_lines && program_has_lines(program));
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
    Span path =
        span_of(arena_format(&linker->arena, "%.*s%.*s.pdb", SPAN_ARGS(folder), SPAN_ARGS(stem)));
    return path_equal(path, declared->path) ? declared->path : path;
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
static bool identify(PdbBuild *build, Linker *linker, PdbLink *link, Error *error)
{
    Span bytes = buffer_span(&build->bytes);
    *link = (PdbLink){true, true, path_in_pdb(linker, path_in_link(linker)),
                      .checksum_algorithm = linker->program->pdb.checksum_algorithm};
    if (!symbol_keeper_identify(&linker->arrangement.symbols, bytes, link)) {
        build->checksum = checksum_of(linker, bytes);
        link->checksum = digest_span(&build->checksum);
        pdb_link_from_hash(link, link->checksum);
    }
    CLEANUP(metadata_deinit) Metadata written;
    if (!metadata_init_pdb(&written, bytes, error))
        return false;
    uint8_t *id = buffer_own(&build->bytes, written.pdb_id.data);
    memcpy(id, &link->guid, sizeof link->guid);
    store_u32(id + sizeof link->guid, link->stamp);
    return true;
}

bool pdb_build_write(PdbBuild *build, Linker *linker, DebugDirectory *debug, Error *error)
{
    const Arrangement *arrangement = &linker->arrangement;
    symbol_keeper_order_rows(&arrangement->symbols, &build->tables);
    PdbHeader header = {&linker->tables, build->entry_point};
    if (!metadata_layout_write(&arrangement->layout.pdb, &build->tables, PORTABLE_PDB_VERSION,
                               &header, &build->bytes, error) ||
        !identify(build, linker, &debug->link, error))
        return false;
    if (linker->program->pdb.embedded) {
        symbol_keeper_deflate(&arrangement->symbols, &build->deflated, buffer_span(&build->bytes));
        debug->embedded_pdb = buffer_span(&build->deflated);
        debug->embedded_pdb_size = (uint32_t)build->bytes.size;
    }
    return true;
}

bool pdb_link_holds(const Linker *linker, const Metadata *metadata)
{
    const PdbDeclarations *declared = &linker->program->pdb;
    if (!declared->has_link_bindings && linker->program->format < 2)
        return code_layout_fits_format_1(&declared->link_layout, &linker->code_layout);
    return code_layout_fits(&declared->link_layout, &linker->code_layout) &&
           (!declared->has_link_bindings ||
            pdb_bindings_hold(&declared->link_bindings, metadata, linker->code_layout.locals));
}
