/* Attributes, security, constants and marshalling: the rows attached to a declaration. */
#include "text/asm/link/linker.h"

bool has_constant(const Declared *declared)
{
    return declared->extras && declared->extras->constant.value.data;
}

bool has_marshal(const Declared *declared)
{
    return declared->extras && declared->extras->has_marshal;
}

bool attribute_is(const Attribute *attribute, const char *name)
{
    return attribute->constructor->parent && span_is(attribute->constructor->parent->name, name);
}

bool has_security(const Linker *linker, const Declared *declared)
{
    if (declared->extras)
        LIST_EACH (attribute, &declared->extras->attributes)
            if (!attribute->constructor ||
                (!is_exact_at(linker->program, declared->place) &&
                 attribute_is(attribute, "System.Security.SuppressUnmanagedCodeSecurityAttribute")))
                return true;
    return false;
}

uint32_t final_flags(const Declared *declared, uint32_t implied)
{
    uint32_t flags = declared->flags | implied;
    return declared->extras ? (flags | declared->extras->set_flags) & ~declared->extras->clear_flags
                            : flags;
}

static bool is_overridden_by_option(const Linker *linker, const Attribute *attribute, Token owner)
{
    return linker->options->debug && token_table(owner) == TABLE_ASSEMBLY &&
           attribute_is(attribute, DEBUGGABLE_ATTRIBUTE);
}

static void link_attribute(Linker *linker, const Attribute *attribute, const Declared *declared)
{
    Builder *tables = &linker->tables;
    Token owner = declared->token;
    if (attribute->owner)
        owner = (attribute->is_noted ? resolve_by_reference : resolve_for)(linker, attribute->owner,
                                                                           CUSTOM_ATTRIBUTE_PARENT);
    if (!attribute->constructor) {
        if (coded_index_allows(CODED_HAS_DECL_SECURITY, token_table(owner)))
            ADD_ROW(tables, TABLE_DECL_SECURITY, attribute->action, owner,
                    builder_blob(tables, attribute->value));
        else
            LINK_ERROR(linker, declared->place,
                       "only this assembly, a class or a method can have a permission set");
    } else if (!attribute->is_absorbed && !is_overridden_by_option(linker, attribute, owner)) {
        Token constructor =
            resolve_for(linker, attribute->constructor, CUSTOM_ATTRIBUTE_CONSTRUCTOR);
        ADD_ROW(tables, TABLE_CUSTOM_ATTRIBUTE, owner, constructor,
                builder_blob(tables, attribute->value));
    }
}

static void link_cell(Linker *linker, const Cell *cell, Token owner)
{
    Table table = token_table(owner);
    Column column = schema_first_column(table), end = column + schema_column_count(table);
    while (column < end &&
           !span_equal_in_any_case(span_of(schema_columns[column].name), cell->column))
        column++;
    ColumnKind kind = column < end && owner ? schema_columns[column].kind : KIND_ROW;
    if (cell->bytes.data ? kind == KIND_BLOB : kind == KIND_U16 || kind == KIND_U32)
        *builder_cell(&linker->tables, column, token_row(owner)) =
            cell->bytes.data ? builder_blob(&linker->tables, cell->bytes) : cell->number;
    else
        LINK_WARNING(linker, cell->place, "this row has no such cell, so the line is ignored");
}

void link_extras(Linker *linker, const Declared *declared)
{
    const Extras *extras = declared->extras;
    if (!extras)
        return;
    Builder *tables = &linker->tables;
    LIST_EACH (attribute, &extras->attributes)
        link_attribute(linker, attribute, declared);
    LIST_EACH (cell, &extras->cells)
        link_cell(linker, cell, declared->token);
    if (has_constant(declared) &&
        coded_index_allows(CODED_HAS_CONSTANT, token_table(declared->token)))
        ADD_ROW(tables, TABLE_CONSTANT, extras->constant.type, declared->token,
                builder_blob(tables, extras->constant.value));
    if (has_marshal(declared))
        ADD_ROW(tables, TABLE_FIELD_MARSHAL, declared->token,
                builder_blob(tables, extras->marshal));
    if (extras->records.count)
        VECTOR_PUSH(&linker->records, (OwnedRecords){declared->token, &extras->records});
}
