#include "metadata/type_index.h"

#include "base/buffer.h"

void type_index_deinit(TypeIndex *index)
{
    map_deinit(&index->defined);
    map_deinit(&index->exported);
}

static Span type_key(Buffer *key, uint32_t enclosing, Span space, Span name)
{
    key->size = 0;
    buffer_u32(key, enclosing);
    buffer_counted(key, space);
    buffer_add(key, name);
    return buffer_span(key);
}

uint32_t type_index_defined(TypeIndex *index, const Metadata *metadata, uint32_t enclosing,
                            Span space, Span name)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    if (!index->defined.count)
        ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_DEF))
            map_put(&index->defined,
                    type_key(&key, metadata_enclosing_type(metadata, row),
                             metadata_string(metadata, TYPE_DEF_NAMESPACE, row),
                             metadata_string(metadata, TYPE_DEF_NAME, row)),
                    row);
    return (uint32_t)map_get(&index->defined, type_key(&key, enclosing, space, name));
}

static uint32_t enclosing_export(const Metadata *metadata, uint32_t row)
{
    Token home = metadata_token(metadata, EXPORTED_TYPE_IMPLEMENTATION, row);
    return token_table(home) == TABLE_EXPORTED_TYPE ? token_row(home) : 0;
}

uint32_t type_index_exported(TypeIndex *index, const Metadata *metadata, Span space, Span name)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    if (!index->exported.count)
        ROWS_EACH (row, metadata_all(metadata, TABLE_EXPORTED_TYPE))
            map_put(&index->exported,
                    type_key(&key, enclosing_export(metadata, row),
                             metadata_string(metadata, EXPORTED_TYPE_NAMESPACE, row),
                             metadata_string(metadata, EXPORTED_TYPE_NAME, row)),
                    row);
    return (uint32_t)map_get(&index->exported, type_key(&key, 0, space, name));
}
