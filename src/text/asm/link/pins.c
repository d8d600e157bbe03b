/* A pin, or `token` note, fixes the token of a reference. All pinned rows are added empty first and
 * filled afterwards, since each may refer to a later row. */
#include "text/asm/link/linker.h"

enum {
    /* Allows for gaps left by deleted notes. */
    MOST_UNNOTED_ROWS = UINT16_MAX
};

static bool can_be_pinned(const Linker *linker, Token token)
{
    return table_has_references(token_table(token)) && token_row(token) &&
           token_row(token) <= linker->program->pins.count + MOST_UNNOTED_ROWS;
}

static void drop(Linker *linker, Pin *pin, const char *reason)
{
    LINK_WARNING(linker, pin->place, "a `token` note %s, so it is dropped", reason);
    pin->reference = NULL;
}

/* An unfilled row must be invalid. A TypeRef with a nil scope is valid, so it gets a dangling
 * scope. */
static void add_empty_rows(Builder *tables, Token last)
{
    Table table = token_table(last);
    uint32_t cells[MOST_COLUMNS] = {table == TABLE_TYPE_REF ? token_make(TABLE_MODULE, 2) : 0};
    while (tables->rows[table] < token_row(last))
        builder_add_row(tables, table, cells, schema_column_count(table));
}

static void reserve_rows(Linker *linker)
{
    CLEANUP(map_deinit) Map taken = {0};
    VECTOR_EACH (pin, &linker->program->pins) {
        if (!can_be_pinned(linker, pin->token))
            drop(linker, pin, "has a token that no reference can have");
        else if (map_insert(&taken, MAP_KEY(pin->token))->value++)
            drop(linker, pin, "has the token of another");
        else
            add_empty_rows(&linker->tables, pin->token);
    }
}

static void fill_row(Linker *linker, Pin *pin)
{
    Table table = token_table(pin->token);
    uint32_t earlier_rows = linker->tables.rows[table];
    linker->pinning = linker->tentative = true;
    Token made = resolve_as_row(linker, pin->reference);
    bool fits = token_table(made) == table && !linker->dangling;
    linker->pinning = linker->tentative = linker->dangling = false;
    if (!fits) {
        pin->reference->token = 0;
        drop(linker, pin, "names something that is not in the text, or is of another kind");
    } else if (token_row(made) > earlier_rows) {
        builder_move_last_row(&linker->tables, pin->token);
    } else {
        builder_copy_row(&linker->tables, made, pin->token);
    }
}

static void fill_rows(Linker *linker, Table table)
{
    VECTOR_EACH (pin, &linker->program->pins)
        if (pin->reference && token_table(pin->token) == table)
            fill_row(linker, pin);
}

/* Whether the reference is sure to need a row of the pin's table. */
static bool names_a_type_row(Linker *linker, const Pin *pin)
{
    if (token_table(pin->token) == TABLE_TYPE_SPEC)
        return pin->reference->kind == REFERENCE_TYPE_SPEC;
    return token_table(pin->token) == TABLE_TYPE_REF && pin->reference->kind == REFERENCE_TYPE &&
           !find_class(linker, pin->reference);
}

void pin_types(Linker *linker)
{
    reserve_rows(linker);
    VECTOR_EACH (pin, &linker->program->pins)
        if (pin->reference && !pin->reference->token && names_a_type_row(linker, pin))
            pin->reference->token = pin->token;
    fill_rows(linker, TABLE_TYPE_REF);
    fill_rows(linker, TABLE_TYPE_SPEC);
}

void pin_members(Linker *linker)
{
    fill_rows(linker, TABLE_MEMBER_REF);
    fill_rows(linker, TABLE_METHOD_SPEC);
}
