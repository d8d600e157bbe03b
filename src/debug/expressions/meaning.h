/* What the parts of an expression stand for. Only the evaluator's own files include this. */
#pragma once

#include "debug/expressions/overload.h"
#include "debug/expressions/scope.h"
#include "debug/expressions/syntax/tree.h"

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

/* A variable that the expression declares; or a cell, which stands for a frame's variable that
 * compiled code may change. */
typedef struct BoundName {
    struct BoundName *outer;
    Span name;
    Value value; /* For a cell, an array of one element, once that has been made. */
    Value
        original; /* The variable that a cell stands for; or in compiled code, a variable's cell. */
} BoundName;

/* What lasts for one evaluation. */
typedef struct Evaluation {
    const Node *root;
    BoundName *cells;
    BoundName *scratch; /* Those of the session's scratch variables that are used or declared. */
} Evaluation;

/* The statements of a lambda that is being compiled. */
typedef struct Body {
    const Type *result; /* Null while it is being inferred from `returned`. */
    VECTOR(Value) returned;
    const char *break_label, *continue_label;
} Body;

typedef struct Evaluator {
    const Context *context;
    Session *session;
    const NameScope *scope;
    const Node *target; /* The node being assigned; its property getter is not called. */
    bool reads_target;  /* The target's old value is needed after all, as for `+=`. */
    bool holds_objects; /* The expression could change a variable that it has read. */
    const Node *open;   /* The node whose value may stay pending. */
    Evaluation *evaluation;
    BoundName **bindings; /* The innermost. */
    Body *body;
    const char *skip_label; /* Where compiled code goes when `?.` meets a null. */
    Error *error;
} Evaluator;

/* For one evaluation of the tree, which may be null. */
Evaluator evaluator_for(const NameScope *scope, const Node *tree, Error *error);

MUST_CHECK bool meaning_of(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* These fail if the node means something else. The last also fails for a value that is unavailable.
 */
MUST_CHECK bool value_of(Evaluator *evaluator, const Node *node, Value *value);
MUST_CHECK bool type_of(Evaluator *evaluator, const Node *node, const Type **type);
MUST_CHECK bool operand_of(Evaluator *evaluator, const Node *node, Value *value);

/* As operand_of, for a value that is about to be converted, and so may be pending (see pending.h).
 */
MUST_CHECK bool argument_of(Evaluator *evaluator, const Node *node, Value *value);

/* The node's binary operator, on these operands. */
MUST_CHECK bool apply_binary(Evaluator *evaluator, const Node *node, Value operands[2],
                             Value *result);

/* An evaluator that finds only types, and writes no IL. It needs room for its context. */
Evaluator evaluator_for_sketch(const Evaluator *evaluator, Context *room);

/* For a form that only compiled code can evaluate. Fails unless only types are wanted. */
MUST_CHECK bool require_compiling(Evaluator *evaluator, const Node *node);

/* Steps that the evaluator puts together itself (synthesis.c). `origin` gives the text for
 * messages.
 */
Node *node_make(Evaluator *evaluator, NodeKind kind, const Node *origin, const Node *left);
Node *node_of_value(Evaluator *evaluator, const Node *origin, const Value *value);
Node *node_of_type(Evaluator *evaluator, const Node *origin, const Type *type);
Node *node_of_member(Evaluator *evaluator, const Node *owner, Span name);

/* Adds a copy of the item to the node's list. */
Node *node_with_item(Evaluator *evaluator, Node *node, const Node *item);
MUST_CHECK bool get_member_of(Evaluator *evaluator, const Node *owner, const char *name,
                              Value *result);

/* With a null name, calls a constructor of the type that `owner` is. */
MUST_CHECK bool call_member_of(Evaluator *evaluator, const Node *owner, const char *name,
                               const Value *arguments, uint32_t count, Value *result);

/* The expression's own variables, and the frame's as compiled code has them (bindings.c). */

/* Gives the variable, which has the value's type. A name that is empty or `_` declares nothing. */
Value declare_variable(Evaluator *evaluator, Span name, const Value *value);
void bind_name(Evaluator *evaluator, Span name, Value variable);

/* A variable for `out`. With values, it is in the program's heap. */
MUST_CHECK bool declare_out_variable(Evaluator *evaluator, const Context *context, Span name,
                                     const Type *type, Value *variable);

/* Each leaves `is_found` false if the name is not one of its kind. */
MUST_CHECK bool find_binding(Evaluator *evaluator, const Node *node, Value *value, bool *is_found);
MUST_CHECK bool find_scratch(Evaluator *evaluator, const Node *node, Value *value, bool *is_found);

/* With an Emitter, makes a variable of the frame reachable. Otherwise it changes nothing. */
MUST_CHECK bool reach_variable(Evaluator *evaluator, Span name, Value *value);
MUST_CHECK bool self_of(Evaluator *evaluator, Value *self);
MUST_CHECK bool cell_make(const Context *context, BoundName *cell, Error *error);

/* Gives the frame's variables what compiled code has put into their cells. */
MUST_CHECK bool cells_write_back(Evaluator *evaluator);

MUST_CHECK bool meaning_of_declaration(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool declare_from(Evaluator *evaluator, const Node *declaration, Value *value);
MUST_CHECK bool scratch_save(Evaluator *evaluator);

/* Compiles the whole expression and runs it (lambdas.c). */
MUST_CHECK bool value_by_compiling(Evaluator *evaluator, const Node *node, Value *value);

/* Statements, which are only ever compiled (statements.c). */
MUST_CHECK bool emit_statement(Evaluator *evaluator, const Node *node);
MUST_CHECK bool emit_return(Evaluator *evaluator, const Node *value);

typedef struct Enumeration {
    Value enumerator;
    const char *next, *end;
} Enumeration;

MUST_CHECK bool enumeration_begin(Evaluator *evaluator, const Node *collection, Enumeration *loop,
                                  Value *item);
MUST_CHECK bool enumeration_end(Evaluator *evaluator, const Enumeration *loop);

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

MUST_CHECK bool copy_struct(Evaluator *evaluator, Value *value);

/* Whether the tree may assign to the variable. A struct also changes through its members. */
bool tree_may_change_variable(const Node *root, Span name, bool is_struct);
bool tree_declares(const Node *root);
bool tree_may_need_compiling(const Node *root);

/* Makes the copy on which C# would call a struct's method. */
MUST_CHECK bool protect_original(Evaluator *evaluator, Meaning *receiver);

/* What evaluates only some of its parts (branches.c). */
MUST_CHECK bool meaning_of_logical(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_conditional(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_coalesce(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_guard(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool make_truth(Evaluator *evaluator, Value *value);
MUST_CHECK bool meaning_of_chain(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Names and members (names.c). */
MUST_CHECK bool meaning_of_name(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_base(Evaluator *evaluator, const Node *node, Meaning *meaning);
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

/* For a node that must not be a namespace: if it seems to be one, tries again with the assemblies
 * that the program has not loaded. */
MUST_CHECK bool look_further(Evaluator *evaluator, const Node *node, bool as_type,
                             Meaning *meaning);

/* Fails, with a message, unless `owner` is a type or a value that has members. */
MUST_CHECK bool check_owner(Evaluator *evaluator, const Node *node, const Meaning *owner);
MUST_CHECK bool fail_unknown(Evaluator *evaluator, const Node *node, const char *kind);

/* Calls (calls.c). */
MUST_CHECK bool meaning_of_call(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Whether the name is that of any method here, or of one that can be called on `owner`. */
bool names_method(Evaluator *evaluator, const Node *node, const Meaning *owner);

MUST_CHECK bool call_best(Evaluator *evaluator, Span name, Members *methods, const Value *self,
                          const Arguments *arguments, Value *result);

/* The values of the node's list, with room for one more before the first. */
MUST_CHECK bool arguments_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                             Arguments *arguments);

/* New objects (creation.c, arrays.c). */
MUST_CHECK bool meaning_of_new(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_anonymous(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_with(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool construct(Evaluator *evaluator, const Node *node, const Type *type,
                          const Arguments *arguments, Value *object);
MUST_CHECK bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_stackalloc(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_utf8(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* C# 14's extension members (extensions.c). These leave `is_found` false if there is none. */
MUST_CHECK bool use_extension_property(Evaluator *evaluator, const Node *node, const Meaning *owner,
                                       Meaning *meaning, bool *is_found);
MUST_CHECK bool call_static_extension(Evaluator *evaluator, const Type *type, Span name,
                                      const Arguments *arguments, Value *result, bool *is_found);

/* As operate_unary and operate_binary, with the extension operators too. */
MUST_CHECK bool apply_operator(Evaluator *evaluator, Operator operation, Value *operands,
                               Value *result);

/* The members of an object that makes them up at run time (dynamic.c). */
bool value_is_dynamic(Session *session, const Value *value);
MUST_CHECK bool use_dynamic_member(Evaluator *evaluator, const Node *node, const Value *object,
                                   Value *result);
MUST_CHECK bool call_dynamic_method(Evaluator *evaluator, const Node *callee, const Value *object,
                                    const Arguments *arguments, Value *result);

/* Pointers (pointers.c). */
MUST_CHECK bool meaning_of_address(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_sizeof(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool pointer_follow(Evaluator *evaluator, const Node *node, const Value *pointer,
                               Value *result);
bool is_pointer_operation(Operator operation, const Value operands[2]);
MUST_CHECK bool pointer_operate(Evaluator *evaluator, const Node *node, Operator operation,
                                const Value operands[2], Value *result);

/* Local functions (local_functions.c). find_local_functions appends the functions of this name that
 * the frame's method, or the method around it, declares. */
void find_local_functions(const NameScope *scope, Span name, Members *functions);
MUST_CHECK bool call_local_function(Evaluator *evaluator, const Node *callee, Members *functions,
                                    const Arguments *arguments, Value *result);

/* Indexes and ranges (indexing.c). */
MUST_CHECK bool meaning_of_index(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_range(Evaluator *evaluator, const Node *node, Meaning *meaning);

MUST_CHECK bool length_of(Evaluator *evaluator, const Node *origin, const Value *indexed,
                          Value *length);

/* `^1` counts from the end of `indexed`, which is null where nothing is being indexed. */
MUST_CHECK bool index_of(Evaluator *evaluator, const Node *node, const Value *indexed,
                         Value *value);

/* Changes (assignments.c). */
MUST_CHECK bool meaning_of_assign(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_step(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool apply_assignment(Evaluator *evaluator, const Value *target, Value *value,
                                 bool is_cast);

MUST_CHECK bool target_of(Evaluator *evaluator, const Node *node, bool is_read, Meaning *target);

/* Taking a value apart (deconstruction.c). Gives `count` parts, or null on a failure. */
const Value *deconstruct(Evaluator *evaluator, const Node *origin, const Value *whole,
                         uint32_t count);
MUST_CHECK bool assign_parts(Evaluator *evaluator, const Node *targets, const Value *whole);

/* Tests (patterns.c). */
MUST_CHECK bool meaning_of_switch(Evaluator *evaluator, const Node *node, Meaning *meaning);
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
