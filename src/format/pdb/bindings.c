#include "format/pdb/bindings.h"

#include "base/digest.h"

/* The columns that say which thing a row is. */
static const struct {
    Column first, last;
} bound[BOUND_TABLE_COUNT] = {
    {TYPE_DEF_NAME, TYPE_DEF_NAMESPACE},
    {TYPE_REF_SCOPE, TYPE_REF_NAMESPACE},
    {TYPE_SPEC_SIGNATURE, TYPE_SPEC_SIGNATURE},
    {STAND_ALONE_SIG_SIGNATURE, STAND_ALONE_SIG_SIGNATURE},
    {ASSEMBLY_REF_NAME, ASSEMBLY_REF_NAME},
};

enum {
    LONGEST_HASHED = 4096 /* Bounds the work when many rows share a long value. */
};

static uint64_t hash_cell(uint64_t hash, const Metadata *metadata, Column column, uint32_t row)
{
    ColumnKind kind = schema_columns[column].kind;
    if (kind == KIND_CODED)
        return hash_number(hash, metadata_token(metadata, column, row));
    Span value = (kind == KIND_STRING ? metadata_string : metadata_blob)(metadata, column, row);
    return hash_bytes(hash, span_make(value.data, MINIMUM(value.size, LONGEST_HASHED)));
}

static uint64_t hash_rows(const Metadata *metadata, const uint32_t *rows, uint64_t hash)
{
    for (size_t i = 0; i < BOUND_TABLE_COUNT; i++)
        for (Column column = bound[i].first; column <= bound[i].last; column++)
            for (uint32_t row = 1; row <= MINIMUM(rows[i], metadata->columns[column].rows); row++)
                hash = hash_cell(hash, metadata, column, row);
    return hash;
}

PdbBindings pdb_bindings_of(const Metadata *metadata, uint64_t locals)
{
    PdbBindings bindings;
    for (size_t i = 0; i < BOUND_TABLE_COUNT; i++)
        bindings.rows[i] = metadata->columns[bound[i].first].rows;
    bindings.hash = hash_rows(metadata, bindings.rows, locals);
    return bindings;
}

bool pdb_bindings_hold(const PdbBindings *bindings, const Metadata *metadata, uint64_t locals)
{
    return hash_rows(metadata, bindings->rows, locals) == bindings->hash;
}
