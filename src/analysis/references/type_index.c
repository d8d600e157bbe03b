#include "analysis/references/type_index.h"

#include "base/digest.h"

void type_index_deinit(TypeIndex *index)
{
    map_deinit(&index->defined);
    map_deinit(&index->exported);
}

/* Keys are fingerprints, not copies of names: any number of rows can share a name as long as the
 * file. */
static Fingerprint type_key(uint32_t enclosing, Span space, Span name)
{
    return fingerprint_of(name, fingerprint_of(space, enclosing).low);
}

static uint32_t find_type(const Map *types, uint32_t enclosing, Span space, Span name)
{
    Fingerprint key = type_key(enclosing, space, name);
    return (uint32_t)map_get(types, MAP_KEY(key));
}

uint32_t type_index_defined(TypeIndex *index, const Metadata *metadata, uint32_t enclosing,
                            Span space, Span name)
{
    if (!index->defined.count)
        ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_DEF)) {
            Fingerprint key = type_key(metadata_enclosing_type(metadata, row),
                                       metadata_string(metadata, TYPE_DEF_NAMESPACE, row),
                                       metadata_string(metadata, TYPE_DEF_NAME, row));
            map_put(&index->defined, MAP_KEY(key), row);
        }
    return find_type(&index->defined, enclosing, space, name);
}

static uint32_t enclosing_export(const Metadata *metadata, uint32_t row)
{
    Token home = metadata_token(metadata, EXPORTED_TYPE_IMPLEMENTATION, row);
    return token_table(home) == TABLE_EXPORTED_TYPE ? token_row(home) : 0;
}

uint32_t type_index_exported(TypeIndex *index, const Metadata *metadata, Span space, Span name)
{
    if (!index->exported.count)
        ROWS_EACH (row, metadata_all(metadata, TABLE_EXPORTED_TYPE)) {
            Fingerprint key = type_key(enclosing_export(metadata, row),
                                       metadata_string(metadata, EXPORTED_TYPE_NAMESPACE, row),
                                       metadata_string(metadata, EXPORTED_TYPE_NAME, row));
            map_put(&index->exported, MAP_KEY(key), row);
        }
    return find_type(&index->exported, 0, space, name);
}
