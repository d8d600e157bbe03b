/* Validation of the indexes in metadata tables. */
#include "format/metadata/reader.h"

static const char *reference_fault(const Metadata *metadata, const Metadata *assembly, Token token)
{
    const Metadata *home = token_table(token) >= TABLE_DOCUMENT ? metadata : assembly;
    return !token || metadata_has(home, token) ? NULL : "refers to a row that does not exist";
}

static const char *list_fault(const Metadata *metadata, Column column, uint32_t row)
{
    uint32_t first = metadata_number(metadata, column, row);
    if (first > metadata->rows[schema_columns[column].target] + 1)
        return "starts beyond the table that it lists";
    return first < metadata_number(metadata, column, row - 1) ? "starts before the previous row's"
                                                              : NULL;
}

/* Assembly mergers leave unused references with dangling parents, so these columns are exempt. */
static bool is_checked_on_use(Column column)
{
    return column == TYPE_REF_SCOPE || column == MEMBER_REF_PARENT || column == METHOD_SPEC_METHOD;
}

static const char *cell_fault(const Metadata *metadata, const Metadata *assembly, Column column,
                              uint32_t row)
{
    uint32_t value = metadata_number(metadata, column, row);
    Span blob;
    switch (schema_columns[column].kind) {
    case KIND_STRING:
        return !value || value < metadata->strings.size ? NULL : "lies outside the string heap";
    case KIND_GUID:
        return value <= metadata->guids.size / sizeof(Guid) ? NULL : "lies outside the GUID heap";
    case KIND_BLOB:
        return metadata_blob_at(metadata, value, &blob) ? NULL : "lies outside the blob heap";
    case KIND_LIST:
        return list_fault(metadata, column, row);
    case KIND_ROW:
    case KIND_CODED:
        return is_checked_on_use(column)
                   ? NULL
                   : reference_fault(metadata, assembly, metadata_token(metadata, column, row));
    default:
        return NULL;
    }
}

/* A pointer table, such as MethodPtr, must list each row of its target table exactly once. */
static bool check_indirection(const Metadata *metadata, Error *error)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (metadata->run_position[table])
            ROWS_EACH (row, metadata_all(metadata, table))
                if (!metadata->run_position[table][row])
                    return FAIL(error, "no pointer leads to row %u of the %s table", row,
                                schema_table_name(table));
    return true;
}

/* Whether the column says where a member or a type belongs, so that damage to it is fatal. */
static bool is_structural(Column column)
{
    const ColumnInfo *info = &schema_columns[column];
    return info->kind == KIND_LIST || column == NESTED_CLASS_ENCLOSING ||
           column == IMPL_MAP_SCOPE || column == EXPORTED_TYPE_IMPLEMENTATION ||
           column == MANIFEST_RESOURCE_IMPLEMENTATION;
}

/* `junk` is null if no fault is tolerated. */
static bool check_cells(const Metadata *metadata, const Metadata *assembly, Junk *junk,
                        Error *error)
{
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const ColumnInfo *info = &schema_columns[column];
        bool can_fail = info->kind != KIND_U16 && info->kind != KIND_U32;
        for (uint32_t row = 1; can_fail && row <= metadata->rows[info->table]; row++) {
            const char *fault = cell_fault(metadata, assembly, column, row);
            if (!fault)
                continue;
            bool is_fatal = !junk || is_structural(column);
            if (is_fatal || !junk->cells++)
                error_format(is_fatal ? error : &junk->first, "in row %u of the %s table, %s %s",
                             row, schema_table_name(info->table), info->name, fault);
            if (is_fatal)
                return FAIL_WITHIN(error, "the metadata is damaged");
        }
    }
    return check_indirection(metadata, error);
}

bool metadata_validate(const Metadata *metadata, const Metadata *assembly, Error *error)
{
    return check_cells(metadata, assembly, NULL, error);
}

/* Checks that each member belongs to a type. The runs are known not to overlap, so a count will
 * do. */
static bool check_ownership(const Metadata *metadata, Column list, Error *error)
{
    Table members = schema_columns[list].target;
    uint32_t owned = 0;
    ROWS_EACH (type, metadata_all(metadata, TABLE_TYPE_DEF))
        owned += rows_count(metadata_list(metadata, list, type));
    return owned == metadata->rows[members] ||
           FAIL(error, "the metadata is damaged: %u rows of the %s table belong to no type",
                metadata->rows[members] - owned, schema_table_name(members));
}

bool metadata_survey(const Metadata *metadata, Junk *junk, Error *error)
{
    junk->cells = 0;
    if (!metadata->rows[TABLE_MODULE] || !metadata->rows[TABLE_TYPE_DEF])
        return FAIL(error, "the metadata is damaged: it has no %s",
                    metadata->rows[TABLE_MODULE] ? "types, not even the global one" : "module");
    return check_cells(metadata, metadata, junk, error) &&
           check_ownership(metadata, TYPE_DEF_FIELDS, error) &&
           check_ownership(metadata, TYPE_DEF_METHODS, error);
}
