/* The CodeView symbol records that describe managed methods. Those of native code are passed over.
 * The results are allocated in the caller's arena, and borrow from the records. */
#pragma once

#include "base/arena.h"
#include "base/cursor.h"
#include "base/list.h"
#include "format/metadata/signature.h"

typedef struct SlotSymbol {
    struct SlotSymbol *next;
    Span name;
    uint32_t index;
    bool is_generated;
} SlotSymbol;

/* A constant's value, which CodeView calls a numeric leaf. Its type says only how it is stored:
 * a null reference, for one, is the integer 0. */
typedef struct Leaf {
    ElementType type; /* ELEMENT_VALUE_TYPE is a decimal, and a date counts as ELEMENT_R8. */
    Span bytes;       /* A string is in UTF-8. */
} Leaf;

typedef struct ConstantSymbol {
    struct ConstantSymbol *next;
    Span name;
    Token signature; /* A StandAloneSig, with the signature of a field. */
    Leaf value;
} ConstantSymbol;

typedef struct NamespaceSymbol {
    struct NamespaceSymbol *next;
    Span text; /* An import, in the compiler's own notation. */
} NamespaceSymbol;

typedef struct BlockSymbol {
    struct BlockSymbol *next, *parent;
    uint32_t start, size; /* In IL. */
    LIST(SlotSymbol) slots;
    LIST(ConstantSymbol) constants;
} BlockSymbol;

/* Methods have made-up addresses, by which blocks and lines refer to them. */
typedef struct CodeAddress {
    uint32_t offset, segment;
} CodeAddress;

typedef struct Procedure {
    Token token;
    CodeAddress address;
    /* The first block stands for the procedure itself, and each comes before those inside it. */
    LIST(BlockSymbol) blocks;
    LIST(NamespaceSymbol) namespaces;
    Span custom_info; /* See custom_info.h. */
    Span async_info;
} Procedure;

/* The next managed procedure. Null at the end, and at a damaged record, which fails the cursor. */
Procedure *procedure_read(Cursor *symbols, Arena *arena);

/* The method at which debugging starts; or zero. */
Token symbols_entry_point(Span global_symbols);

/* Reads UTF-16 up to a zero unit, which is consumed but not returned, or else to the end. */
Span take_wide_string(Cursor *cursor);
