#include "symbols/imports.h"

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
