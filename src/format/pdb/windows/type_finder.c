/* Names from the metadata and from the PDB are both reduced to a key such as
 * "N.Outer.Inner`1[System.Int32][]". A TypeRef has a second key, which ends in ",Assembly". */
#include "format/pdb/windows/type_finder.h"

#include "format/metadata/signature.h"

enum {
    DEEPEST_NAME = 64
};

void type_finder_deinit(TypeFinder *finder)
{
    map_deinit(&finder->by_name);
    map_deinit(&finder->by_signature);
    map_deinit(&finder->assemblies);
    buffer_deinit(&finder->key);
}

static void add_to_key(TypeFinder *finder, Span text)
{
    if (effort_spend(finder->effort, EFFORT_OF_KEEPING * (text.size + 1)))
        buffer_add(&finder->key, text);
}

static void put_first(Map *map, Span key, Token token)
{
    MapEntry *entry = map_insert(map, key);
    if (!entry->value)
        entry->value = token;
}

/* Keys from the metadata. */

static Token scope_of(const Metadata *metadata, Token type)
{
    return token_table(type) == TABLE_TYPE_REF
               ? metadata_token(metadata, TYPE_REF_SCOPE, token_row(type))
               : token_make(TABLE_TYPE_DEF, metadata_enclosing_type(metadata, token_row(type)));
}

/* Returns the scope of the outermost type. */
static Token spell_row(TypeFinder *finder, Token type, unsigned depth)
{
    const Metadata *metadata = finder->metadata;
    if (!effort_is_left(finder->effort))
        return 0;
    Token scope = scope_of(metadata, type);
    if (token_table(scope) == token_table(type) && token_row(scope) && depth < DEEPEST_NAME) {
        scope = spell_row(finder, scope, depth + 1);
        add_to_key(finder, SPAN("."));
    }
    bool is_reference = token_table(type) == TABLE_TYPE_REF;
    Span space = metadata_string(metadata, is_reference ? TYPE_REF_NAMESPACE : TYPE_DEF_NAMESPACE,
                                 token_row(type));
    add_to_key(finder, space);
    add_to_key(finder, space.size ? SPAN(".") : SPAN(""));
    add_to_key(finder, metadata_string(metadata, is_reference ? TYPE_REF_NAME : TYPE_DEF_NAME,
                                       token_row(type)));
    return scope;
}

static void spell_signature(TypeFinder *finder, Cursor *signature, unsigned depth);

static void spell_instance(TypeFinder *finder, Cursor *signature, unsigned depth)
{
    spell_signature(finder, signature, depth);
    uint32_t count = cursor_count(signature);
    for (uint32_t i = 0; i < count && !signature->failed; i++) {
        add_to_key(finder, i ? SPAN(",") : SPAN("["));
        spell_signature(finder, signature, depth);
    }
    add_to_key(finder, SPAN("]"));
}

/* A name has only the rank, so the sizes and the lower bounds are passed over. */
static void spell_array_shape(TypeFinder *finder, Cursor *signature)
{
    add_to_key(finder, SPAN("["));
    uint32_t rank = cursor_compressed(signature);
    for (uint32_t i = 1; i < MINIMUM(rank, DEEPEST_NAME); i++)
        add_to_key(finder, SPAN(","));
    add_to_key(finder, SPAN("]"));
    for (int list = 0; list < 2; list++)
        for (uint32_t count = cursor_count(signature); count && effort_step(finder->effort);
             count--)
            cursor_compressed(signature);
}

/* Fails the cursor at a type that no import can name, such as a generic parameter. */
static void spell_signature(TypeFinder *finder, Cursor *signature, unsigned depth)
{
    ElementType type = cursor_u8(signature);
    bool may_go_on = depth < DEEPEST_NAME && effort_step(finder->effort);
    if (may_go_on && (type == ELEMENT_CLASS || type == ELEMENT_VALUE_TYPE)) {
        spell_row(finder, signature_type_token(signature), depth);
    } else if (may_go_on && type == ELEMENT_GENERIC_INSTANCE) {
        spell_instance(finder, signature, depth + 1);
    } else if (may_go_on && (type == ELEMENT_VECTOR || type == ELEMENT_POINTER)) {
        spell_signature(finder, signature, depth + 1);
        add_to_key(finder, type == ELEMENT_VECTOR ? SPAN("[]") : SPAN("*"));
    } else if (may_go_on && type == ELEMENT_ARRAY) {
        spell_signature(finder, signature, depth + 1);
        spell_array_shape(finder, signature);
    } else if (may_go_on && element_type_name(type)) {
        add_to_key(finder, SPAN("System."));
        add_to_key(finder, span_of(element_type_name(type)));
    } else {
        cursor_fail(signature);
    }
}

static void index_row(TypeFinder *finder, Token type)
{
    finder->key.size = 0;
    Token scope = spell_row(finder, type, 0);
    put_first(&finder->by_name, buffer_span(&finder->key), type);
    if (token_table(scope) != TABLE_ASSEMBLY_REF)
        return;
    add_to_key(finder, SPAN(","));
    add_to_key(finder, metadata_string(finder->metadata, ASSEMBLY_REF_NAME, token_row(scope)));
    put_first(&finder->by_name, buffer_span(&finder->key), type);
}

static void index_names(TypeFinder *finder)
{
    const Metadata *metadata = finder->metadata;
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_DEF))
        index_row(finder, token_make(TABLE_TYPE_DEF, row));
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_REF))
        index_row(finder, token_make(TABLE_TYPE_REF, row));
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_SPEC)) {
        Cursor signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, row));
        finder->key.size = 0;
        spell_signature(finder, &signature, 0);
        if (!signature.failed)
            put_first(&finder->by_name, buffer_span(&finder->key),
                      token_make(TABLE_TYPE_SPEC, row));
    }
}

/* Keys from the PDB. */

static Span simple_name(Span assembly)
{
    return span_trim(span_split(&assembly, ','));
}

/* A type argument that names its assembly has brackets of its own: "List`1[[A, Library],B]". */
typedef struct Brackets {
    bool hold_argument[DEEPEST_NAME];
    unsigned depth;
    uint8_t previous;
} Brackets;

/* Copies a bracket to the key, unless it is one of those around a single argument. */
static void reduce_bracket(Buffer *key, Brackets *open, uint8_t bracket)
{
    bool holds_argument = false;
    if (bracket == '[' && open->depth < DEEPEST_NAME)
        holds_argument = open->hold_argument[open->depth++] =
            open->previous == '[' || open->previous == ',';
    else if (bracket == ']' && open->depth)
        holds_argument = open->hold_argument[--open->depth];
    if (!holds_argument)
        buffer_char(key, bracket);
}

/* Returns the assembly that follows the whole name, if one does. */
static Span reduce_name(Buffer *key, Span text)
{
    Brackets open = {0};
    for (Cursor name = cursor_over(text); cursor_remaining(&name);) {
        uint8_t character = cursor_u8(&name);
        if (character == ',' && !open.depth)
            return simple_name(cursor_rest(&name));
        if (character == ',' && open.hold_argument[open.depth - 1])
            cursor_skip(&name, span_find(span_skip(text, name.offset), ']'));
        else if (character == '[' || character == ']')
            reduce_bracket(key, &open, character);
        else
            buffer_char(key, character == '\\'  ? cursor_u8(&name)
                             : character == '+' ? '.'
                                                : character);
        open.previous = character;
    }
    return (Span){0};
}

Token type_finder_named(TypeFinder *finder, Span name)
{
    if (!finder->by_name.count)
        index_names(finder);
    Buffer *key = &finder->key;
    key->size = 0;
    Span assembly = reduce_name(key, name);
    Token any = (Token)map_get(&finder->by_name, buffer_span(key));
    if (!assembly.size || token_table(any) == TABLE_TYPE_SPEC)
        return any;
    buffer_char(key, ',');
    buffer_add(key, assembly);
    return (Token)map_get(&finder->by_name, buffer_span(key));
}

/* Maps the strings or the blobs of a column to their rows, unless that has been done. */
static void index_column(TypeFinder *finder, Map *map, Column column,
                         Span (*read)(const Metadata *, Column, uint32_t))
{
    Table table = schema_columns[column].table;
    if (map->count)
        return;
    ROWS_EACH (row, metadata_all(finder->metadata, table)) {
        Span key = effort_is_left(finder->effort) ? read(finder->metadata, column, row) : (Span){0};
        effort_spend(finder->effort, key.size);
        put_first(map, key, token_make(table, row));
    }
}

Token type_finder_specified(TypeFinder *finder, Span signature)
{
    index_column(finder, &finder->by_signature, TYPE_SPEC_SIGNATURE, metadata_blob);
    return (Token)map_get(&finder->by_signature, signature);
}

Token type_finder_assembly(TypeFinder *finder, Span name)
{
    index_column(finder, &finder->assemblies, ASSEMBLY_REF_NAME, metadata_string);
    return (Token)map_get(&finder->assemblies, simple_name(name));
}
