/* The types of a stopped process. Every function accepts null, and gives null for what it cannot
 * find. */
#pragma once

#include "format/metadata/signature.h"
#include "target/cordebug/handles.h"

typedef struct ClrTypeInfo {
    ElementType element;
    ClrModule *module; /* Of a class or a value type, */
    Token definition;  /* with its TypeDef. */
    uint32_t rank;     /* Of an array. */
} ClrTypeInfo;

ClrTypeInfo clr_type_info(ClrType *type);

/* Appends the generic arguments; or the one type that an array holds or a pointer leads to. */
void clr_type_arguments(ClrProcess *process, ClrType *type, ClrTypes *arguments);

/* The type for which those two would give these. */
ClrType *clr_type_compose(ClrProcess *process, ClrTypeInfo info, const ClrTypes *arguments);
