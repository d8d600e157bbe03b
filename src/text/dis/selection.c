/* Which types and members are printed, and in what order. */
#include "analysis/search/generated.h"
#include "format/metadata/flags.h"
#include "text/dis/parts.h"

static const Selection *selection_of(const Printer *printer)
{
    return &printer->options->selection;
}

bool selects_by_name(const DisassembleOptions *options)
{
    return options->selection.type || options->selection.method || options->selection.pattern;
}

static void add_full_name(const Metadata *metadata, uint32_t type, Buffer *name)
{
    uint32_t enclosing = metadata_enclosing_type(metadata, type);
    if (enclosing) {
        add_full_name(metadata, enclosing, name);
        buffer_char(name, '/');
    }
    Span space = metadata_string(metadata, TYPE_DEF_NAMESPACE, type);
    buffer_add(name, space);
    buffer_text(name, space.size ? "." : "");
    buffer_add(name, metadata_string(metadata, TYPE_DEF_NAME, type));
}

static bool ends_in(Span name, Span tail)
{
    if (!span_ends_with(name, tail))
        return false;
    uint8_t before = span_at(name, name.size - tail.size - 1);
    return name.size == tail.size || before == '.' || before == '/';
}

/* The count of a generic type's parameters may be left out: "List" selects List`1. */
static bool type_is_named(const Metadata *metadata, uint32_t type, const char *wanted)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    add_full_name(metadata, type, &name);
    Span full = buffer_span(&name), without_arity = span_make(full.data, span_find_last(full, '`'));
    return ends_in(full, span_of(wanted)) ||
           (span_find(span_skip(full, without_arity.size), '/') == full.size - without_arity.size &&
            ends_in(without_arity, span_of(wanted)));
}

/* A nested type comes with the type around it, unless single methods are wanted. */
static bool type_is_selected(const Printer *printer, uint32_t type)
{
    const Selection *selection = selection_of(printer);
    if (!selection->type || type_is_named(printer->metadata, type, selection->type))
        return true;
    uint32_t enclosing = metadata_enclosing_type(printer->metadata, type);
    return enclosing && !selection->method && type_is_selected(printer, enclosing);
}

void select_methods(Subject *subject)
{
    const Selection *selection = &subject->options->selection;
    const Metadata *metadata = &subject->module.metadata;
    CLEANUP(buffer_deinit) Buffer name = {0};
    ROWS_EACH (row, selection->pattern ? metadata_all(metadata, TABLE_METHOD) : (Rows){0})
        if (pattern_matches(selection->pattern, metadata, token_make(TABLE_METHOD, row), &name) &&
            (!selection->type ||
             type_is_named(metadata, metadata_list_owner(metadata, TYPE_DEF_METHODS, row),
                           selection->type)))
            generated_parts_add(&subject->module, row, &subject->selected);
}

static bool is_selected_by_pattern(const Printer *printer, Table table, uint32_t row)
{
    Token token = token_make(table, row);
    return map_get(&printer->subject->selected, MAP_KEY(token));
}

static bool allows_access(const Printer *printer, uint32_t access)
{
    return !selection_of(printer)->visibilities ||
           selection_of(printer)->visibilities >> access & 1;
}

static bool equal_but_for_spaces(Span text, const char *wanted)
{
    for (size_t i = 0; i < text.size; i++) {
        wanted += strspn(wanted, " ");
        if (text.data[i] != ' ' && text.data[i] != (uint8_t)*wanted++)
            return false;
    }
    return !wanted[strspn(wanted, " ")];
}

static bool has_signature(Printer *printer, uint32_t method, const char *wanted)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    CLEANUP(speller_deinit) Speller speller;
    speller_init(&speller, printer->metadata);
    Cursor signature = cursor_over(metadata_blob(printer->metadata, METHOD_SIGNATURE, method));
    MethodHead head = signature_method_head(&signature);
    spell_type(&speller, &text, &signature);
    spell_parameter_types(&speller, &text, &signature, head.parameter_count);
    wanted += strncmp(wanted, "instance ", strlen("instance ")) == 0 ? strlen("instance ") : 0;
    return equal_but_for_spaces(buffer_span(&text), wanted);
}

static bool method_is_selected(Printer *printer, uint32_t method)
{
    const Selection *selection = selection_of(printer);
    return allows_access(printer, metadata_number(printer->metadata, METHOD_FLAGS, method) &
                                      MEMBER_ACCESS_MASK) &&
           (!selection->method ||
            span_is(metadata_string(printer->metadata, METHOD_NAME, method), selection->method)) &&
           (!selection->signature || has_signature(printer, method, selection->signature));
}

bool member_is_selected(Printer *printer, Token member)
{
    const Selection *selection = selection_of(printer);
    if (!selection->visibilities && !selects_by_name(printer->options))
        return true;
    if (selection->pattern)
        return is_selected_by_pattern(printer, token_table(member), token_row(member)) ||
               is_selected_by_pattern(printer, TABLE_TYPE_DEF, printer->type);
    if (!type_is_selected(printer, printer->type))
        return false;
    if (token_table(member) == TABLE_METHOD)
        return method_is_selected(printer, token_row(member));
    if (selection->method)
        return false;
    if (token_table(member) == TABLE_FIELD)
        return allows_access(printer,
                             metadata_number(printer->metadata, FIELD_FLAGS, token_row(member)) &
                                 MEMBER_ACCESS_MASK);
    ROWS_EACH (row, metadata_find(printer->metadata, METHOD_SEMANTICS_ASSOCIATION, member))
        if (method_is_selected(printer,
                               metadata_number(printer->metadata, METHOD_SEMANTICS_METHOD, row)))
            return true;
    return !selection->visibilities;
}

bool class_is_printed(Printer *printer, uint32_t type)
{
    /* For each type visibility, the equivalent member access. */
    static const uint8_t accesses[TYPE_VISIBILITY_MASK + 1] = {3, 6, 6, 1, 4, 3, 2, 5};
    if (!allows_access(printer, accesses[metadata_number(printer->metadata, TYPE_DEF_FLAGS, type) &
                                         TYPE_VISIBILITY_MASK]))
        return false;
    if (selection_of(printer)->pattern) {
        ROWS_EACH (method, metadata_list(printer->metadata, TYPE_DEF_METHODS, type))
            if (is_selected_by_pattern(printer, TABLE_METHOD, method))
                return true;
    } else if (type_is_selected(printer, type)) {
        if (!selection_of(printer)->method)
            return true;
        ROWS_EACH (method, metadata_list(printer->metadata, TYPE_DEF_METHODS, type))
            if (method_is_selected(printer, method))
                return true;
    }
    const Nesting *nesting = printer->subject->nesting;
    for (uint32_t inner = nesting[type].first_child; inner; inner = nesting[inner].next_sibling)
        if (class_is_printed(printer, inner))
            return true;
    return false;
}

typedef struct SortKey {
    Span text;
    uint32_t row;
} SortKey;

static int compare_keys(const void *a, const void *b)
{
    return span_compare(((const SortKey *)a)->text, ((const SortKey *)b)->text);
}

/* Whether the method's position decides a vtable slot. In an interface or a COM class that holds
 * even for a non-virtual method, such as `_VtblGap1_2`. */
static bool has_slot(const Metadata *metadata, uint32_t method)
{
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, method);
    return metadata_number(metadata, METHOD_FLAGS, method) & METHOD_VIRTUAL ||
           metadata_number(metadata, TYPE_DEF_FLAGS, type) & (TYPE_INTERFACE | TYPE_IMPORT);
}

/* Methods with slots have empty keys, so the stable sort puts them first, in their order. */
static void add_sort_key(Speller *speller, Buffer *text, Column name, uint32_t row)
{
    Table table = schema_columns[name].table;
    if (table == TABLE_METHOD && has_slot(speller->metadata, row))
        return;
    if (table != TABLE_TYPE_DEF)
        buffer_add(text, metadata_string(speller->metadata, name, row));
    buffer_u8(text, 0);
    if (table == TABLE_METHOD || (table == TABLE_TYPE_DEF && token_make(table, row) != GLOBAL_TYPE))
        spell_token(speller, text, token_make(table, row));
}

Rows sort_rows(const Metadata *metadata, Rows rows, Column name, Arena *arena)
{
    CLEANUP(speller_deinit) Speller speller;
    speller_init(&speller, metadata);
    CLEANUP(buffer_deinit) Buffer text = {0};
    CLEANUP(vector_deinit) VECTOR(SortKey) keys = {0};
    ROWS_EACH (row, rows) {
        text.size = 0;
        add_sort_key(&speller, &text, name, row);
        VECTOR_PUSH(&keys, (SortKey){arena_copy(&speller.arena, buffer_span(&text)), row});
    }
    VECTOR_SORT(&keys, compare_keys);
    uint32_t *order = ARENA_NEW(arena, uint32_t, keys.count);
    for (size_t i = 0; i < keys.count; i++)
        order[i] = keys.items[i].row;
    return (Rows){0, (uint32_t)keys.count, order};
}

/* Fields and properties are never sorted: their order decides layout and serialisation. */
Rows in_print_order(Printer *printer, Rows rows, Column name)
{
    return printer->options->diffable && name != FIELD_NAME && name != PROPERTY_NAME
               ? sort_rows(printer->metadata, rows, name, &printer->speller.arena)
               : rows;
}
