/* Attributes that stand for flags, and that ilasm turns into those (ECMA-335 II.21.2.1). */
#include "asm/linker.h"
#include "metadata/flags.h"

#define INTEROP "System.Runtime.InteropServices."
#define COMPILER "System.Runtime.CompilerServices."

static const struct {
    const char *type;
    Table owner;
    uint32_t flags;
} flag_attributes[] = {
    {"System.SerializableAttribute", TABLE_TYPE_DEF, TYPE_SERIALIZABLE},
    {INTEROP "ComImportAttribute", TABLE_TYPE_DEF, TYPE_IMPORT},
    {"System.NonSerializedAttribute", TABLE_FIELD, FIELD_NOT_SERIALIZED},
    {INTEROP "InAttribute", TABLE_PARAM, PARAM_IN},
    {INTEROP "OutAttribute", TABLE_PARAM, PARAM_OUT},
    {INTEROP "OptionalAttribute", TABLE_PARAM, PARAM_OPTIONAL},
    {COMPILER "SpecialNameAttribute", TABLE_TYPE_DEF, TYPE_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_METHOD, METHOD_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_FIELD, FIELD_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_PROPERTY, PROPERTY_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_EVENT, EVENT_SPECIAL_NAME},
};

static Column flags_column(Table owner)
{
    return owner == TABLE_METHOD ? METHOD_FLAGS : schema_first_column(owner);
}

/* The constructor's first argument, or its low half. It follows the prologue. Zero without one. */
static uint32_t first_argument(const Attribute *attribute, bool whole)
{
    Cursor value = cursor_at(
        attribute->value, attribute->constructor->call.arguments > 1 ? 2 : attribute->value.size);
    return whole ? cursor_u32(&value) : cursor_u16(&value);
}

bool apply_pseudo_attribute(Linker *linker, const Attribute *attribute, Token owner)
{
    Builder *tables = &linker->tables;
    Table table = token_table(owner);
    for (size_t i = 0; i < COUNT_OF(flag_attributes); i++) {
        if (flag_attributes[i].owner == table && attribute_is(attribute, flag_attributes[i].type)) {
            *builder_cell(tables, flags_column(table), token_row(owner)) |=
                flag_attributes[i].flags;
            return true;
        }
    }
    if (table == TABLE_METHOD && attribute_is(attribute, INTEROP "PreserveSigAttribute"))
        *builder_cell(tables, METHOD_IMPL_FLAGS, token_row(owner)) |= IMPL_PRESERVE_SIGNATURE;
    else if (table == TABLE_METHOD && attribute_is(attribute, COMPILER "MethodImplAttribute"))
        *builder_cell(tables, METHOD_IMPL_FLAGS, token_row(owner)) |=
            first_argument(attribute, false);
    else if (table == TABLE_FIELD && attribute_is(attribute, INTEROP "FieldOffsetAttribute"))
        ADD_ROW(tables, TABLE_FIELD_LAYOUT, first_argument(attribute, true), owner);
    else
        return false;
    return true;
}
