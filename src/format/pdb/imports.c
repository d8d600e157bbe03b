#include "format/pdb/imports.h"

#include "format/metadata/signature.h"

const ImportKind import_kinds[IMPORT_KIND_LIMIT] = {
    [1] = {"namespace", IMPORT_NAMESPACE},
    [2] = {"assemblynamespace", IMPORT_ASSEMBLY | IMPORT_NAMESPACE},
    [3] = {"type", IMPORT_TYPE},
    [IMPORT_KIND_XML] = {"xmlnamespace", IMPORT_ALIAS | IMPORT_NAMESPACE},
    [5] = {"externalias", IMPORT_ALIAS},
    [6] = {"assemblyalias", IMPORT_ALIAS | IMPORT_ASSEMBLY},
    [7] = {"namespacealias", IMPORT_ALIAS | IMPORT_NAMESPACE},
    [8] = {"assemblynamespacealias", IMPORT_ALIAS | IMPORT_ASSEMBLY | IMPORT_NAMESPACE},
    [9] = {"typealias", IMPORT_ALIAS | IMPORT_TYPE},
};

unsigned import_kind_with(unsigned parts)
{
    for (unsigned kind = 1; kind < IMPORT_KIND_LIMIT; kind++)
        if (kind != IMPORT_KIND_XML && import_kinds[kind].parts == parts)
            return kind;
    return 0;
}

static Span read_name(Cursor *imports, const Metadata *pdb)
{
    Span name = {0};
    if (!metadata_blob_at(pdb, cursor_compressed(imports), &name))
        cursor_fail(imports);
    return name;
}

ImportEntry import_read(Cursor *imports, const Metadata *pdb)
{
    ImportEntry import = {.kind = cursor_compressed(imports)};
    if (!import.kind || import.kind >= IMPORT_KIND_LIMIT) {
        cursor_fail(imports);
        return (ImportEntry){0};
    }
    unsigned parts = import_kinds[import.kind].parts;
    if (parts & IMPORT_ALIAS)
        import.alias = read_name(imports, pdb);
    if (parts & IMPORT_ASSEMBLY)
        import.assembly =
            token_make(TABLE_ASSEMBLY_REF, cursor_compressed(imports) & TOKEN_MAX_ROW);
    if (parts & IMPORT_NAMESPACE)
        import.space = read_name(imports, pdb);
    if (parts & IMPORT_TYPE)
        import.type = signature_type_token(imports);
    return import;
}

void import_write(Buffer *imports, Builder *pdb, const ImportEntry *import)
{
    unsigned parts = import_kinds[import->kind].parts;
    buffer_compressed(imports, import->kind);
    if (parts & IMPORT_ALIAS)
        buffer_compressed(imports, builder_blob(pdb, import->alias));
    if (parts & IMPORT_ASSEMBLY)
        buffer_compressed(imports, token_row(import->assembly));
    if (parts & IMPORT_NAMESPACE)
        buffer_compressed(imports, builder_blob(pdb, import->space));
    if (parts & IMPORT_TYPE)
        buffer_compressed(imports, coded_index_encode(CODED_TYPE_DEF_OR_REF, import->type));
}
