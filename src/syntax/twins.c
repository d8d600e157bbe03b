#include "syntax/twins.h"

#include "base/memory.h"
#include "base/unicode.h"
#include "base/vector.h"
#include "os/workers.h"
#include "syntax/speller.h"

enum {
    TYPES_PER_JOB = 64
};

Span name_without_twin_mark(Span name)
{
    size_t suffix = strlen(TWIN_MARK) + 2 * sizeof(Token);
    if (name.size >= suffix &&
        span_starts_with(span_skip(name, name.size - suffix), SPAN(TWIN_MARK)))
        name.size -= suffix;
    return name;
}

Token token_in_twin_mark(Span name)
{
    Span digits = span_skip(name, name_without_twin_mark(name).size + strlen(TWIN_MARK));
    Token token = 0;
    for (size_t i = 0; i < digits.size; i++)
        token = token << 4 | (hex_digit_value(digits.data[i]) & 0xF);
    return token;
}

/* The column of the namespace follows that of the name. */
size_t add_full_type_name(Buffer *text, const Metadata *metadata, Column name, uint32_t row)
{
    Span space = metadata_string(metadata, name + 1, row);
    buffer_add(text, space);
    buffer_text(text, space.size ? "." : "");
    buffer_add(text, metadata_string(metadata, name, row));
    return space.size;
}

typedef struct TwinSearch {
    const Metadata *metadata;
    VECTOR(Token) found;
    Map names, seen, splits;
    Speller speller;
    Buffer identity;
} TwinSearch;

static void mark(TwinSearch *search, Token token)
{
    VECTOR_PUSH(&search->found, token);
}

/* A name that happens to end like a twin's gets a mark too, or it would lose its own ending. */
static void mark_if_it_looks_marked(TwinSearch *search, Token token, Span name)
{
    if (name_without_twin_mark(name).size < name.size)
        mark(search, token);
}

static void mark_if_seen(TwinSearch *search, Token token)
{
    if (map_insert(&search->seen, buffer_span(&search->identity))->value++)
        mark(search, token);
    search->identity.size = 0;
}

/* An assembly alias ends in `#` and a number, so a real name with a `#` needs an alias too. */
static void find_among_assemblies(TwinSearch *search)
{
    ROWS_EACH (row, metadata_all(search->metadata, TABLE_ASSEMBLY_REF)) {
        Span name = metadata_string(search->metadata, ASSEMBLY_REF_NAME, row);
        if (map_insert(&search->names, name)->value++ || span_find(name, '#') < name.size)
            mark(search, token_make(TABLE_ASSEMBLY_REF, row));
    }
}

static void find_among_types(TwinSearch *search)
{
    ROWS_EACH (row, metadata_all(search->metadata, TABLE_TYPE_DEF)) {
        buffer_u32(&search->identity, metadata_enclosing_type(search->metadata, row));
        add_full_type_name(&search->identity, search->metadata, TYPE_DEF_NAME, row);
        mark_if_seen(search, token_make(TABLE_TYPE_DEF, row));
    }
}

/* In text, one full name always splits the same way into namespace and name. A type that splits it
 * differently from the first type of that name is marked as a twin. */
static void find_other_splits(TwinSearch *search, Column name)
{
    ROWS_EACH (row, metadata_all(search->metadata, schema_columns[name].table)) {
        Token type = token_make(schema_columns[name].table, row);
        size_t split = add_full_type_name(&search->identity, search->metadata, name, row) + 1;
        MapEntry *first = map_insert(&search->splits, buffer_span(&search->identity));
        search->identity.size = 0;
        first->value = first->value ? first->value : split;
        if (name == EXPORTED_TYPE_NAME)
            continue;
        if (first->value != split)
            mark(search, type);
        mark_if_it_looks_marked(search, type, metadata_string(search->metadata, name, row));
    }
}

static void find_among_members(TwinSearch *search, Rows members, Column name_column)
{
    map_clear(&search->names);
    map_clear(&search->seen);
    ROWS_EACH (row, members) {
        metadata_prefetch(search->metadata, token_make(schema_columns[name_column].table, row + 4));
        map_insert(&search->names, metadata_string(search->metadata, name_column, row))->value++;
    }
    ROWS_EACH (row, members) {
        Token member = token_make(schema_columns[name_column].table, row);
        Span name = metadata_string(search->metadata, name_column, row);
        mark_if_it_looks_marked(search, member, name);
        if (search->names.count == rows_count(members) || map_get(&search->names, name) == 1)
            continue;
        buffer_counted(&search->identity, name);
        spell_signature_key(&search->speller, &search->identity, member);
        mark_if_seen(search, member);
    }
}

static void search_init(TwinSearch *search, const Metadata *metadata, const Map *type_twins)
{
    *search = (TwinSearch){.metadata = metadata};
    speller_init(&search->speller, metadata);
    search->speller.twins = type_twins;
    search->speller.makes_sound = true;
    search->speller.most_text = LONGEST_SPELLING;
}

static void search_deinit(TwinSearch *search)
{
    map_deinit(&search->names);
    map_deinit(&search->seen);
    map_deinit(&search->splits);
    speller_deinit(&search->speller);
    buffer_deinit(&search->identity);
    vector_deinit(&search->found);
}

static void keep_found(Map *twins, TwinSearch *search)
{
    VECTOR_EACH (token, &search->found)
        map_put(twins, MAP_KEY(*token), true);
    search->found.count = 0;
}

static void search_some_types(void *searches, size_t job, size_t worker)
{
    TwinSearch *search = (TwinSearch *)searches + worker;
    const Metadata *metadata = search->metadata;
    uint32_t first = (uint32_t)job * TYPES_PER_JOB + 1;
    for (uint32_t type = first; type < first + TYPES_PER_JOB; type++) {
        find_among_members(search, metadata_list(metadata, TYPE_DEF_FIELDS, type), FIELD_NAME);
        find_among_members(search, metadata_list(metadata, TYPE_DEF_METHODS, type), METHOD_NAME);
    }
}

/* The types come first, since the signatures of members are compared as they are spelled. */
void twins_find(Map *twins, const Metadata *metadata)
{
    size_t count = workers_count();
    CLEANUP(memory_release) TwinSearch *searches = memory_allocate(count, sizeof *searches);
    for (size_t i = 0; i < count; i++)
        search_init(&searches[i], metadata, twins);
    find_among_assemblies(searches);
    find_among_types(searches);
    find_other_splits(searches, EXPORTED_TYPE_NAME);
    find_other_splits(searches, TYPE_DEF_NAME);
    find_other_splits(searches, TYPE_REF_NAME);
    keep_found(twins, searches);
    size_t jobs = metadata->rows[TABLE_TYPE_DEF] / TYPES_PER_JOB + 1;
    bool finished = workers_run(&(Jobs){jobs, searches, .run = search_some_types});
    for (size_t i = 0; i < count; i++) {
        if (finished)
            keep_found(twins, &searches[i]);
        search_deinit(&searches[i]);
    }
}
