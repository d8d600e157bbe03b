/* What the parts of an expression stand for. Only the evaluator's own files include this. */
#pragma once

#include "debug/expression/scope.h"
#include "debug/expression/syntax.h"

typedef enum MeaningKind {
    MEANS_VALUE,
    MEANS_TYPE,
    MEANS_NAMESPACE, /* As any name does that is nothing else. */
    MEANS_SKIPPED,   /* The rest of a chain, after `?.` has met a null. */
} MeaningKind;

typedef struct Meaning {
    MeaningKind kind;
    Value value;
    const Type *type;
    Span space;
} Meaning;

typedef struct Evaluator {
    const Context *context;
    Session *session;
    const Scope *scope;
    const Node *target; /* It is about to be set, so a property there is not got. */
    Error *error;
} Evaluator;

MUST_CHECK bool meaning_of(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* These fail if the node means something else. The last also fails for a value that is unavailable.
 */
MUST_CHECK bool value_of(Evaluator *evaluator, const Node *node, Value *value);
MUST_CHECK bool type_of(Evaluator *evaluator, const Node *node, const Type **type);
MUST_CHECK bool operand_of(Evaluator *evaluator, const Node *node, Value *value);

/* Names and members (names.c). */
MUST_CHECK bool meaning_of_name(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_member(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool type_arguments_of(Evaluator *evaluator, const Node *name, TypeList *types);

/* The node, or in VB a copy with the name as its member has it. `owner` is null for a name alone.
 */
const Node *name_as_declared(Evaluator *evaluator, const Node *node, const Meaning *owner);

/* The same as meaning_of for a node that can only be a type or a namespace, whatever variable has
 * its name. */
MUST_CHECK bool meaning_as_type(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Fails, with a message, unless it is a type or a value that has members. */
MUST_CHECK bool check_owner(Evaluator *evaluator, const Node *node, const Meaning *owner);
MUST_CHECK bool fail_unknown(Evaluator *evaluator, const Node *node, const char *kind);

/* Calls, indexing and `new` (calls.c). */
MUST_CHECK bool meaning_of_call(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_index(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_new(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning);
