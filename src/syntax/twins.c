#include "syntax/twins.h"

#include "base/buffer.h"

Span name_without_twin_mark(Span name)
{
    size_t suffix = strlen(TWIN_MARK) + 2 * sizeof(Token);
    if (name.size >= suffix &&
        span_starts_with(span_skip(name, name.size - suffix), SPAN(TWIN_MARK)))
        name.size -= suffix;
    return name;
}

typedef struct Search {
    const Metadata *metadata;
    Map *twins;
    Buffer identity;
} Search;

/* A name that happens to end like a twin's gets a mark too, or it would lose its own ending. */
static void check(Search *search, Map *seen, Token token, Span name)
{
    if (map_insert(seen, buffer_span(&search->identity))->value++ ||
        name_without_twin_mark(name).size < name.size)
        map_put(search->twins, MAP_KEY(token), true);
    search->identity.size = 0;
}

static void check_members(Search *search, uint32_t type, Column list, Column name_column,
                          Column signature)
{
    CLEANUP(map_deinit) Map seen = {0};
    ROWS_EACH (row, metadata_list(search->metadata, list, type)) {
        Span name = metadata_string(search->metadata, name_column, row);
        buffer_counted(&search->identity, name);
        buffer_add(&search->identity, metadata_blob(search->metadata, signature, row));
        check(search, &seen, token_make(schema_columns[name_column].table, row), name);
    }
}

void twins_find(Map *twins, const Metadata *metadata)
{
    Search search = {metadata, twins, {0}};
    CLEANUP(map_deinit) Map seen = {0};
    ROWS_EACH (type, metadata_all(metadata, TABLE_TYPE_DEF)) {
        Span space = metadata_string(metadata, TYPE_DEF_NAMESPACE, type),
             name = metadata_string(metadata, TYPE_DEF_NAME, type);
        buffer_u32(&search.identity, metadata_enclosing_type(metadata, type));
        buffer_add(&search.identity, space);
        buffer_text(&search.identity, space.size ? "." : "");
        buffer_add(&search.identity, name);
        check(&search, &seen, token_make(TABLE_TYPE_DEF, type), name);
        check_members(&search, type, TYPE_DEF_FIELDS, FIELD_NAME, FIELD_SIGNATURE);
        check_members(&search, type, TYPE_DEF_METHODS, METHOD_NAME, METHOD_SIGNATURE);
    }
    buffer_deinit(&search.identity);
}
