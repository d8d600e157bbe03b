/* Compilers number what they generate. C# names a lambda `<Sum>b__10_2` in the tenth member of its
 * class, so adding a member above renames it. In a patch, such an ordinal is replaced by a tag that
 * does not change from build to build: a hash of the signature of the method that it stands for, as
 * in `<Sum>b__#5f03aa_2`. Anonymous types and cached delegates get a hash of their declarations. */
#pragma once

#include "patch/text/outline.h"

typedef struct Ordinals Ordinals;

void ordinals_deinit(Ordinals *ordinals);

/* These append a text that belongs to `node`, with tags for ordinals or with ordinals for tags. A
 * tag that the assembly does not have gets an unused ordinal. In an exact outline they only copy.
 */
void ordinals_hide(Outline *outline, OutlineNode *node, Buffer *result, Span text);
void ordinals_restore(Outline *outline, OutlineNode *node, Buffer *result, Span text);

/* The method in the source that a compiler has made this node for; or null. */
OutlineNode *ordinals_source_method(Outline *outline, OutlineNode *node);

/* If the node is a lambda, appends all the lambdas of its method in the source. */
void ordinals_list_lambdas(Outline *outline, OutlineNode *lambda, OutlineNodes *lambdas);

/* Whether it is a class that a compiler has put within one of the user's. */
bool node_is_generated_class(const OutlineNode *node);
