/* The layout that the text names (see format/layout/layout.h), as the linker uses it. */
#pragma once

#include "format/layout/symbols.h"
#include "format/layout/tokens.h"

/* A zeroed Arrangement gives the default layout. */
typedef struct Arrangement {
    Layout layout;
    TokenKeeper tokens;
    SymbolKeeper symbols;
} Arrangement;

struct Linker;

/* Reads the layout, before anything is linked. One that is missing, damaged or another text's gets
 * a warning, and is not used. */
void arrangement_load(struct Linker *linker);
void arrangement_deinit(Arrangement *arrangement);

/* Puts the assembly's rows into their final order, once every reference is resolved. */
void arrangement_order_rows(struct Linker *linker);
