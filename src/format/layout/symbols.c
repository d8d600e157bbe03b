#include "format/layout/symbols.h"

#include "base/deflate.h"
#include "base/digest.h"
#include "base/varint.h"
#include "format/layout/metadata.h"
#include "format/layout/row_order.h"
#include "format/pdb/document.h"

enum {
    GUARD_SIZE = 6 /* Of the first bytes of the PDB's GUID. */
};

/* What the F# compiler does otherwise than the format says. */
enum {
    HABIT_WHOLE_TOKENS = 1,       /* A method's locals are named by their token, not their row. */
    HABIT_NIL_CONSTANT_LISTS = 2, /* With no constants at all, each scope's list starts at zero. */
};

void pdb_link_from_hash(PdbLink *link, Span hash)
{
    link->guid = guid_from_hash(hash);
    link->stamp = stamp_from_hash(hash);
    link->age = 1;
}

void pdb_guard_record(Layout *layout, const PdbLink *link)
{
    if (link->present)
        buffer_add(&layout->pdb_guard, span_make(link->guid.bytes, GUARD_SIZE));
}

bool pdb_guard_passes(const Layout *layout, const PdbLink *link)
{
    return span_starts_with(MAP_KEY(link->guid), buffer_span(&layout->pdb_guard));
}

/* The hash of a PDB apart from its id. */
static uint64_t hash_around_id(Span pdb, size_t id_offset)
{
    return hash_bytes(hash_bytes(0, span_make(pdb.data, id_offset)),
                      span_skip(pdb, id_offset + PDB_ID_SIZE));
}

/* Recording. */

static bool id_comes_from_checksum(const PdbLink *link)
{
    PdbLink derived = {0};
    if (link->checksum.size >= PDB_ID_SIZE)
        pdb_link_from_hash(&derived, link->checksum);
    return guid_equal(derived.guid, link->guid) && derived.stamp == link->stamp &&
           derived.age == link->age;
}

static void record_id(Layout *layout, const Metadata *pdb, const PdbLink *link)
{
    size_t id_offset = (size_t)(pdb->pdb_id.data - pdb->bytes.data);
    put_number(&layout->pdb_id, id_offset);
    buffer_u64(&layout->pdb_id, hash_around_id(pdb->bytes, id_offset));
    buffer_add(&layout->pdb_id, pdb->pdb_id);
    put_number(&layout->pdb_id, link->age);
    put_bytes(&layout->pdb_id, link->checksum_algorithm);
    put_bytes(&layout->pdb_id, link->checksum);
}

static void record_habits(Layout *layout, const Metadata *pdb)
{
    uint32_t locals = 0;
    for (uint32_t method = 1; !locals && method <= pdb->rows[TABLE_METHOD_DEBUG]; method++) {
        Cursor points = cursor_over(metadata_blob(pdb, METHOD_DEBUG_SEQUENCE_POINTS, method));
        locals = cursor_compressed(&points);
    }
    bool has_nil_lists =
        pdb->rows[TABLE_LOCAL_SCOPE] && !metadata_number(pdb, LOCAL_SCOPE_CONSTANTS, 1);
    buffer_u8(&layout->pdb_habits,
              (token_table(locals) == TABLE_STAND_ALONE_SIG ? HABIT_WHOLE_TOKENS : 0) |
                  (has_nil_lists ? HABIT_NIL_CONSTANT_LISTS : 0));
}

/* Of a source that is not compressed, only the four zeros that say so are kept. */
static void record_sources(Layout *layout, const Metadata *pdb)
{
    Guid kind = known_guid_value(GUID_EMBEDDED_SOURCE);
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT))
        ROWS_EACH (row,
                   metadata_find(pdb, CUSTOM_DEBUG_PARENT, token_make(TABLE_DOCUMENT, document))) {
            Span record = metadata_blob(pdb, CUSTOM_DEBUG_VALUE, row);
            if (!guid_equal(metadata_guid(pdb, CUSTOM_DEBUG_KIND, row), kind) ||
                record.size < sizeof(uint32_t) || layout->sources.size > 2 * pdb->bytes.size)
                continue;
            put_number(&layout->sources, document);
            put_bytes(&layout->sources,
                      load_u32(record.data) ? record : span_make(record.data, sizeof(uint32_t)));
        }
}

void symbols_record(Layout *layout, const Module *module, const Pdb *pdb, SymbolOrigin origin)
{
    const DebugDirectory *debug = &module->debug;
    /* The patch brings a Windows PDB back. It was made from text that had the sources compressed.
     */
    if (pdb->is_windows) {
        if (origin.unpacks_sources)
            record_sources(layout, &pdb->metadata);
        return;
    }
    if (pdb->place == PDB_EMBEDDED) {
        put_number(&layout->embedded_pdb, debug->embedded_pdb_size);
        buffer_add(&layout->embedded_pdb, debug->embedded_pdb);
    } else {
        layout->is_in_doubt |= !metadata_layout_record(&layout->pdb, &pdb->metadata, true);
        record_habits(layout, &pdb->metadata);
        if (origin.unpacks_sources)
            record_sources(layout, &pdb->metadata);
    }
    if (!origin.is_roslyn || !id_comes_from_checksum(&debug->link))
        record_id(layout, &pdb->metadata, &debug->link);
}

/* Applying. */

static Span embedded_stream(const Layout *layout, size_t *expanded_size)
{
    Cursor input = cursor_over(buffer_span(&layout->embedded_pdb));
    *expanded_size = take_at_most(&input, UINT32_MAX);
    return cursor_rest(&input);
}

static void record_from_embedded(SymbolKeeper *keeper, Layout *layout)
{
    size_t size;
    Span stream = embedded_stream(layout, &size);
    CLEANUP(metadata_deinit) Metadata pdb = {0};
    Error ignored;
    if (!deflate_expand(&keeper->embedded, stream, size) ||
        !metadata_init_pdb(&pdb, buffer_span(&keeper->embedded), &ignored)) {
        keeper->embedded.size = 0;
        return;
    }
    metadata_layout_record(&layout->pdb, &pdb, true);
    record_habits(layout, &pdb);
    record_sources(layout, &pdb);
}

void symbol_keeper_init(SymbolKeeper *keeper, Layout *layout)
{
    *keeper = (SymbolKeeper){.layout = layout};
    if (layout->embedded_pdb.size)
        record_from_embedded(keeper, layout);
    for (Cursor input = cursor_over(buffer_span(&layout->sources)); cursor_remaining(&input);) {
        uint32_t document = take_at_most(&input, TOKEN_MAX_ROW);
        Span *record = ARENA_NEW(&keeper->arena, Span, 1);
        *record = take_bytes(&input);
        map_insert(&keeper->sources, MAP_KEY(document))->pointer = record;
    }
}

void symbol_keeper_deinit(SymbolKeeper *keeper)
{
    buffer_deinit(&keeper->embedded);
    map_deinit(&keeper->sources);
    arena_deinit(&keeper->arena);
}

static bool has_habit(const SymbolKeeper *keeper, unsigned habit)
{
    return keeper->layout && span_at(buffer_span(&keeper->layout->pdb_habits), 0) & habit;
}

uint32_t symbol_keeper_locals(const SymbolKeeper *keeper, Token locals)
{
    return token_table(locals) == TABLE_STAND_ALONE_SIG && has_habit(keeper, HABIT_WHOLE_TOKENS)
               ? locals
               : token_row(locals);
}

void symbol_keeper_order_rows(const SymbolKeeper *keeper, Builder *pdb)
{
    if (has_habit(keeper, HABIT_NIL_CONSTANT_LISTS) && !pdb->rows[TABLE_LOCAL_CONSTANT])
        for (uint32_t scope = 1; scope <= pdb->rows[TABLE_LOCAL_SCOPE]; scope++)
            *builder_cell(pdb, LOCAL_SCOPE_CONSTANTS, scope) = 0;
    if (keeper->layout)
        row_order_apply(&keeper->layout->pdb, pdb);
    else
        builder_sort_rows(pdb);
}

static bool record_holds(Span record, Span source)
{
    CLEANUP(buffer_deinit) Buffer expanded = {0};
    Error ignored;
    return load_u32(record.data) == source.size &&
           embedded_source_read(record, &expanded, &ignored) &&
           span_equal(buffer_span(&expanded), source);
}

void symbol_keeper_write_source(const SymbolKeeper *keeper, uint32_t document, Span source,
                                Buffer *record)
{
    const Span *kept = map_get_pointer(&keeper->sources, MAP_KEY(document));
    bool is_kept = kept && kept->size >= sizeof(uint32_t);
    if (is_kept && !load_u32(kept->data)) {
        buffer_u32(record, 0);
        buffer_add(record, source);
    } else if (is_kept && record_holds(*kept, source)) {
        buffer_add(record, *kept);
    } else {
        embedded_source_write(source, record);
    }
}

bool symbol_keeper_identify(const SymbolKeeper *keeper, Span pdb, PdbLink *link)
{
    Cursor input = cursor_over(keeper->layout ? buffer_span(&keeper->layout->pdb_id) : (Span){0});
    size_t id_offset = take_at_most(&input, pdb.size);
    uint64_t hash = cursor_u64(&input);
    PdbLink kept = *link;
    kept.guid = guid_from_bytes(cursor_span(&input, sizeof(Guid)));
    kept.stamp = cursor_u32(&input);
    kept.age = take_at_most(&input, UINT32_MAX);
    Span algorithm = take_bytes(&input);
    kept.checksum = take_bytes(&input);
    if (input.failed || hash != hash_around_id(pdb, id_offset) ||
        !span_equal(algorithm, link->checksum_algorithm))
        return false;
    *link = kept;
    return true;
}

void symbol_keeper_deflate(const SymbolKeeper *keeper, Buffer *stream, Span pdb)
{
    size_t size;
    if (keeper->embedded.size && span_equal(buffer_span(&keeper->embedded), pdb))
        buffer_add(stream, embedded_stream(keeper->layout, &size));
    else
        deflate_compress(stream, pdb);
}
