/* What the parts of an expression stand for. Only the evaluator's own files include this. */
#pragma once

#include "debug/expressions/overload.h"
#include "debug/expressions/scope.h"
#include "debug/expressions/syntax.h"

typedef enum MeaningKind {
    MEANS_VALUE,
    MEANS_TYPE,
    MEANS_NAMESPACE, /* Any name that is neither a value nor a type. */
    MEANS_SKIPPED,   /* The rest of a chain, after `?.` has met a null. */
} MeaningKind;

typedef struct Meaning {
    MeaningKind kind;
    Value value;
    const Type *type;
    Span space;
    bool is_copy; /* C# has a copy of this struct, though the value is still where the original is.
                   */
} Meaning;

typedef struct Evaluator {
    const Context *context;
    Session *session;
    const NameScope *scope;
    const Node *target; /* The node being assigned; its property getter is not called. */
    bool reads_target;  /* The target's old value is needed after all, as for `+=`. */
    bool holds_objects; /* The expression could change a variable that it has read. */
    Error *error;
} Evaluator;

MUST_CHECK bool meaning_of(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* These fail if the node means something else. The last also fails for a value that is unavailable.
 */
MUST_CHECK bool value_of(Evaluator *evaluator, const Node *node, Value *value);
MUST_CHECK bool type_of(Evaluator *evaluator, const Node *node, const Type **type);
MUST_CHECK bool operand_of(Evaluator *evaluator, const Node *node, Value *value);

static inline bool is_only_set(const Evaluator *evaluator, const Node *node)
{
    return node == evaluator->target && !evaluator->reads_target;
}

/* Values that outlast a change of their variables (copies.c). */
bool node_may_change(const Node *node);
bool tree_changes_midway(const Node *root);
void hold_object(const Evaluator *evaluator, Value *value);

/* Copies a struct if `later`, or a node after it in its list, could change the variable. */
MUST_CHECK bool keep_until(Evaluator *evaluator, const Node *later, Value *value);

/* Makes the copy on which C# would call a struct's method. */
MUST_CHECK bool protect_original(Evaluator *evaluator, Meaning *receiver);

/* What evaluates only some of its parts (branches.c). */
MUST_CHECK bool meaning_of_logical(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_conditional(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_coalesce(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_guard(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_chain(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Names and members (names.c). */
MUST_CHECK bool meaning_of_name(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_member(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool type_arguments_of(Evaluator *evaluator, const Node *name, TypeList *types);

/* Binds a `dynamic` value to its run-time type. */
void bind_late(Value *value);

/* Returns the node, or in VB a copy whose name has the case of the member's declaration. `owner` is
 * null for an unqualified name. */
const Node *name_as_declared(Evaluator *evaluator, const Node *node, const Meaning *owner);

/* The same as meaning_of for a node that can only be a type or a namespace, whatever variable has
 * its name. */
MUST_CHECK bool meaning_as_type(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Fails, with a message, unless `owner` is a type or a value that has members. */
MUST_CHECK bool check_owner(Evaluator *evaluator, const Node *node, const Meaning *owner);
MUST_CHECK bool fail_unknown(Evaluator *evaluator, const Node *node, const char *kind);

/* Calls and `new` (calls.c). */
MUST_CHECK bool meaning_of_call(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_new(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning);

MUST_CHECK bool call_best(Evaluator *evaluator, Span name, Members *methods, const Value *self,
                          const Arguments *arguments, Value *result);

/* The values of the node's list, with room for one more before the first. */
MUST_CHECK bool arguments_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                             Arguments *arguments);

/* Local functions (local_functions.c). find_local_functions appends the functions of this name that
 * the frame's method, or the method around it, declares. */
void find_local_functions(const NameScope *scope, Span name, Members *functions);
MUST_CHECK bool call_local_function(Evaluator *evaluator, const Node *callee, Members *functions,
                                    const Arguments *arguments, Value *result);

/* Indexes and ranges (indexing.c). */
MUST_CHECK bool meaning_of_index(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_range(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* `^1` counts from the end of `indexed`, which is null where nothing is being indexed. */
MUST_CHECK bool index_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                         Value *value);

/* Changes (assignments.c). */
MUST_CHECK bool meaning_of_assign(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_step(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool apply_assignment(Evaluator *evaluator, const Value *target, Value *value,
                                 bool is_cast);

/* Tests (patterns.c). */
MUST_CHECK bool meaning_of_is(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_as(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* `=` and `<>` in VB and F# (equality.c). */
MUST_CHECK bool meaning_of_equality(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Tuples and interpolated strings (composites.c). */
MUST_CHECK bool meaning_of_tuple(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_tuple_type(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_text(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_hole(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* As value_of, but it also takes the form in which a value of the type is shown (displayed.c). */
MUST_CHECK bool value_as_displayed(Evaluator *evaluator, const Node *node, const Type *type,
                                   Value *value);
