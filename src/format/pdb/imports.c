#include "format/pdb/imports.h"

#include "format/metadata/signature.h"

const ImportKind import_kinds[IMPORT_KIND_LIMIT] = {
    [1] = {"namespace", IMPORT_NAMESPACE},
    [2] = {"assemblynamespace", IMPORT_ASSEMBLY | IMPORT_NAMESPACE},
    [3] = {"type", IMPORT_TYPE},
    [4] = {"xmlnamespace", IMPORT_ALIAS | IMPORT_NAMESPACE},
    [5] = {"externalias", IMPORT_ALIAS},
    [6] = {"assemblyalias", IMPORT_ALIAS | IMPORT_ASSEMBLY},
    [7] = {"namespacealias", IMPORT_ALIAS | IMPORT_NAMESPACE},
    [8] = {"assemblynamespacealias", IMPORT_ALIAS | IMPORT_ASSEMBLY | IMPORT_NAMESPACE},
    [9] = {"typealias", IMPORT_ALIAS | IMPORT_TYPE},
};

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
