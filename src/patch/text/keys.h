/* The names by which a patch refers to the nodes of an outline. */
#pragma once

#include "patch/text/outline.h"

/* The directive that declares the node, and then its full name and signature, as in
 * `.method instance void A.B::C(int32)`. No other node has the same, and it stays the same from one
 * build to the next. */
const char *outline_key(Outline *outline, OutlineNode *node);

/* These take a key, and return null if there is no such node. outline_find_parent gives the node
 * that has, or would have, a child with this key. */
OutlineNode *outline_find(Outline *outline, Span key);
OutlineNode *outline_find_parent(Outline *outline, Span key);

/* OUTLINE_ROOT if the text is no key. */
OutlineKind key_kind(Span key);

/* The node with this key, or else the innermost that there is of those around it. */
OutlineNode *outline_find_nearest(Outline *outline, Span key);

/* For a node that is being added. */
void outline_give_key(Outline *outline, OutlineNode *node, Span key);

/* Appends the key as it would be if every difference counted. */
void outline_spell_key(Outline *outline, Buffer *text, const OutlineNode *node);

/* The directive that the key starts with, and the space after it. */
Span key_directive(Span key);
