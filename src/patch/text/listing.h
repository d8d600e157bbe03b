/* One node's text in the form in which it is compared and patched: its statements, less those that
 * belong to the PDB or say how one build happened to be laid out. */
#pragma once

#include "base/map.h"
#include "patch/text/outline.h"
#include "patch/text/statements.h"

/* Stands for the label of a field's data, whose statements follow the field's own. */
#define DATA_LABEL "DATA"

typedef struct DeclaredLocal {
    Span type, name;
    bool is_zeroed;
} DeclaredLocal;

typedef VECTOR(DeclaredLocal) DeclaredLocals;

/* Can be released when zeroed. */
typedef struct NodeListing {
    IlStatements statements;
    Span rest; /* What follows the last statement. */

    /* By slot. Unless the outline is exact, there is no `.locals` among the statements. */
    DeclaredLocals locals;

    /* From a label to its statement's index, and from a local's name to its slot; plus one. */
    Map places[NAME_KIND_COUNT];
    Arena arena;
} NodeListing;

void listing_init(NodeListing *listing, Outline *outline, OutlineNode *node);

/* As listing_init, for a text that the user has written in place of the node's. */
void listing_init_edited(NodeListing *listing, Outline *outline, OutlineNode *node, Span text);

void node_listing_deinit(NodeListing *listing);

/* The index or the slot that a name stands for; or NO_PARTNER. */
uint32_t listing_place_of(const NodeListing *listing, NameKind kind, Span name);

/* Call it for each field that a patch has removed or rewritten. It blanks the field's old data in
 * the outline's text, unless another field still has it. */
void outline_release_data(Outline *outline, const OutlineNode *field);

/* Whether a patch ignores the statement. */
bool statement_is_hidden(const IlStatement *statement, bool is_exact);

/* Whether the line is a note for the PDB. */
bool line_is_for_pdb(Span line);

/* Appends what a `.locals` statement declares. */
void locals_read(const IlStatement *statement, DeclaredLocals *locals);

/* Appends a `.locals` statement. */
void locals_spell(Buffer *text, const DeclaredLocal *locals, size_t count);

/* Replaces a statement's text by the same with tags for its ordinals. */
void statement_hide_ordinals(IlStatement *statement, Outline *outline, OutlineNode *node,
                             Arena *arena);
