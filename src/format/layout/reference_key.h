/* The key of a reference: a hash of what it names. Definitions and assemblies count by their names
 * and not by their tokens, so a key stays the same when an edit renumbers those. */
#pragma once

#include "format/layout/duplicates.h"
#include "format/metadata/view.h"

/* A row of TypeRef, TypeSpec, MemberRef, MethodSpec or StandAloneSig, apart from any heap. */
typedef struct ReferenceRow {
    Token parent;
    Span names[2]; /* The name, and a TypeRef's namespace. */
    Span signature;
} ReferenceRow;

ReferenceRow reference_row_of(TableView view, Table table, const uint32_t *cells);

/* The reverse. Fails if the table cannot have that parent. */
MUST_CHECK bool reference_row_to_cells(const ReferenceRow *row, Builder *builder, Table table,
                                       uint32_t *cells);

/* Start zeroed, with the first two fields set. Every TypeDef and NestedClass row must be there
 * before the first key is made. */
typedef struct KeyMaker {
    TableView view;
    const Duplicates *duplicates;
    uint64_t *type_keys; /* By TypeDef row. */
    Buffer scratch;
} KeyMaker;

void key_maker_deinit(KeyMaker *maker);

uint64_t reference_key(KeyMaker *maker, Table table, const ReferenceRow *row);
