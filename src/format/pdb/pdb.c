#include "format/pdb/pdb.h"

#include "base/cursor.h"
#include "base/deflate.h"
#include "base/path.h"
#include "format/pdb/windows/convert.h"
#include "format/pdb/windows/msf.h"

static bool matches_link(const Pdb *pdb, const PdbLink *link)
{
    Span id = pdb->metadata.pdb_id;
    return guid_equal(guid_from_bytes(id), link->guid) &&
           load_u32(id.data + sizeof(Guid)) == link->stamp;
}

static bool refuse_other_build(const Module *module, Error *error)
{
    return FAIL(error, "it does not match %s: they come from different builds", module->path);
}

static bool read_windows(Pdb *pdb, Span bytes, const Module *module, Error *error)
{
    pdb->is_windows = true;
    if (!windows_pdb_convert(&pdb->expanded, bytes, module, error))
        return FAIL_WITHIN(error, "not a sound Windows PDB");
    if (!pdb->expanded.size)
        return refuse_other_build(module, error);
    return metadata_init_pdb(&pdb->metadata, buffer_span(&pdb->expanded), error) &&
           metadata_validate(&pdb->metadata, &module->metadata, error);
}

static bool read_tables(Pdb *pdb, Span bytes, const Module *module, Error *error)
{
    if (!metadata_init_pdb(&pdb->metadata, bytes, error))
        return FAIL_WITHIN(error, "not a sound Portable PDB");
    if (!pdb->metadata.pdb_id.size)
        return FAIL(error, "not a Portable PDB: it has no #Pdb stream");
    if (module->debug.link.present && !matches_link(pdb, &module->debug.link))
        return refuse_other_build(module, error);
    return metadata_validate(&pdb->metadata, &module->metadata, error);
}

static bool open_embedded(Pdb *pdb, const Module *module, Error *error)
{
    pdb->place = PDB_EMBEDDED;
    if (!deflate_expand(&pdb->expanded, module->debug.embedded_pdb,
                        module->debug.embedded_pdb_size))
        return FAIL(error, "%s: the embedded PDB cannot be decompressed", module->path);
    return read_tables(pdb, buffer_span(&pdb->expanded), module, error) ||
           FAIL_WITHIN(error, "the PDB embedded in %s", module->path);
}

/* The file decides the format, since tools convert a PDB and leave the module's link as it is. */
static bool read_file(Pdb *pdb, const Module *module, Error *error)
{
    Span bytes = pdb->file.bytes;
    return (msf_has_magic(bytes) ? read_windows : read_tables)(pdb, bytes, module, error);
}

/* The runtime looks only for the file name in the debug directory. ilk also tries the module's own
 * name, which is what a user who renames both files expects. */
static bool open_beside(Pdb *pdb, const Module *module, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Span name = path_name(module->debug.link.path);
    const char *path = path_beside(&arena, module->path, name);
    if (!name.size || !file_exists_in(module->memory, path))
        path = path_with_extension(&arena, module->path, ".pdb");
    pdb->place = file_exists_in(module->memory, path) ? PDB_BESIDE : PDB_MISSING;
    return pdb->place == PDB_MISSING ||
           (mapped_file_init_in(&pdb->file, module->memory, path, error) &&
            (read_file(pdb, module, error) || FAIL_WITHIN(error, "%s", path)));
}

bool pdb_init(Pdb *pdb, const Module *module, Error *error)
{
    *pdb = (Pdb){.memory = module->memory};
    const DebugDirectory *debug = &module->debug;
    bool sound = true;
    if (debug->embedded_pdb.size)
        sound = open_embedded(pdb, module, error);
    else if (debug->link.present)
        sound = open_beside(pdb, module, error);
    if (!sound)
        pdb_deinit(pdb);
    return sound;
}

bool pdb_init_from_bytes(Pdb *pdb, const Module *module, Span bytes, Error *error)
{
    *pdb = (Pdb){.place = PDB_GIVEN, .memory = module->memory};
    if (msf_has_magic(bytes))
        return read_windows(pdb, bytes, module, error);
    buffer_add(&pdb->expanded, bytes);
    return read_tables(pdb, buffer_span(&pdb->expanded), module, error);
}

void pdb_deinit(Pdb *pdb)
{
    metadata_deinit(&pdb->metadata);
    mapped_file_deinit(&pdb->file);
    buffer_deinit(&pdb->expanded);
    pdb->place = PDB_NONE;
    pdb->is_windows = false;
}

uint32_t pdb_find_record(const Pdb *pdb, Token owner, KnownGuid kind)
{
    ROWS_EACH (row, metadata_find(&pdb->metadata, CUSTOM_DEBUG_PARENT, owner))
        if (guid_equal(metadata_guid(&pdb->metadata, CUSTOM_DEBUG_KIND, row),
                       known_guid_value(kind)))
            return row;
    return 0;
}

Span pdb_record(const Pdb *pdb, Token owner, KnownGuid kind)
{
    return metadata_blob(&pdb->metadata, CUSTOM_DEBUG_VALUE, pdb_find_record(pdb, owner, kind));
}

/* The record has a null after each name and each value. */
Span pdb_option(const Pdb *pdb, const char *name)
{
    for (Span rest = pdb_record(pdb, token_make(TABLE_MODULE, 1), GUID_OPTIONS); rest.size;) {
        Span each = span_split(&rest, 0), value = span_split(&rest, 0);
        if (span_is(each, name))
            return value;
    }
    return (Span){0};
}

uint32_t pdb_kickoff_method(const Pdb *pdb, uint32_t method)
{
    Token move_next = token_make(TABLE_METHOD, method);
    return metadata_number(&pdb->metadata, STATE_MACHINE_KICKOFF,
                           metadata_find_first(&pdb->metadata, STATE_MACHINE_MOVE_NEXT, move_next));
}

/* The record is a start and a length for each hoisted local. */
HoistedExtent pdb_hoisted_extent(const Pdb *pdb, uint32_t method, uint32_t index)
{
    Span record = pdb_record(pdb, token_make(TABLE_METHOD, method), GUID_HOISTED_SCOPES);
    Cursor scope = cursor_at(record, (uint64_t)index * 2 * sizeof(uint32_t));
    uint32_t start = cursor_u32(&scope), length = cursor_u32(&scope);
    return (HoistedExtent){start, record.size ? start + length : UINT32_MAX};
}
