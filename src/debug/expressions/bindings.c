/* The variables that an expression declares, and how compiled code reaches those of the frame. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/pending_private.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "format/pdb/names.h"

static BoundName *add_binding(Evaluator *evaluator, BoundName **list, Span name, Value value)
{
    BoundName *binding = ARENA_NEW(&evaluator->session->arena, BoundName, 1);
    *binding = (BoundName){*list, name, .value = value};
    return *list = binding;
}

static BoundName *find_in(BoundName *list, Span name)
{
    while (list && !span_equal(list->name, name))
        list = list->outer;
    return list;
}

static bool is_discard(Span name)
{
    return !name.size || span_is(name, "_");
}

void bind_name(Evaluator *evaluator, Span name, Value variable)
{
    add_binding(evaluator, evaluator->bindings, name, variable);
}

/* The value alone, through which nothing else can be assigned. */
static Value detached(const Value *value)
{
    Value copy = *value;
    copy.variable = NULL;
    copy.setter = NULL;
    copy.binding = NULL;
    copy.is_constant = false;
    return copy;
}

static Value emit_only_element(const Context *context, const Value *array)
{
    return emit_element(context, array, (Value[]){value_scalar(ELEMENT_I4, 0)});
}

static const Type *cell_type(Session *session, const Value *variable)
{
    return type_around(&session->arena, ELEMENT_VECTOR, value_static_type(variable), 1);
}

/* A variable that changes lives in a cell, so that an inner lambda can share it. */
static bool needs_cell(const Evaluator *evaluator, Span name, const Type *type)
{
    return type && !is_discard(name) && !type_is_by_ref_like(evaluator->session, type) &&
           tree_may_change_variable(evaluator->evaluation->root, name, false);
}

Value declare_variable(Evaluator *evaluator, Span name, const Value *value)
{
    const Context *context = evaluator->context;
    Value variable = detached(value), cell = {0};
    if (context->emitter && needs_cell(evaluator, name, value_static_type(value))) {
        cell = emit_new_array(context, cell_type(evaluator->session, value),
                              (Value[]){value_scalar(ELEMENT_I4, 1)});
        variable = emit_only_element(context, &cell);
    } else if (context->emitter) {
        variable = emit_local(context, value_static_type(value));
    }
    if (context->emitter)
        emit(context, "%s\n%s\n%s", variable.operand->before_store, il_load(context, value),
             variable.operand->store);
    if (!is_discard(name))
        add_binding(evaluator, evaluator->bindings, name, variable)->original = cell;
    return variable;
}

/* Whether what is declared here is kept as a scratch variable. */
static bool keeps_declarations(const Context *context)
{
    return !context->only_types && !context->never_assigns;
}

static bool check_new_name(Evaluator *evaluator, Span name)
{
    Value ignored;
    return !scope_find_variable(evaluator->scope, name, &ignored) ||
           FAIL(evaluator->error, "there is a variable named %.*s already", SPAN_ARGS(name));
}

static bool declare_lasting(Evaluator *evaluator, const Context *context, Span name, Value variable)
{
    if (is_discard(name))
        return true;
    if (!keeps_declarations(context)) {
        bind_name(evaluator, name, variable);
        return true;
    }
    if (!check_new_name(evaluator, name))
        return false;
    add_binding(evaluator, &evaluator->evaluation->scratch, name, variable);
    return true;
}

bool declare_out_variable(Evaluator *evaluator, const Context *context, Span name, const Type *type,
                          Value *variable)
{
    Value array;
    if (context->only_types)
        *variable = emit_local(context, type);
    else if (value_new_array(context, type, 1, &array, evaluator->error))
        *variable = value_element(evaluator->session, &array, 0);
    else
        return false;
    return declare_lasting(evaluator, context, name, *variable);
}

/* Variables of the frame. */

bool cell_make(const Context *context, BoundName *cell, Error *error)
{
    return cell->value.kind || array_of_values(context, value_static_type(&cell->original),
                                               &cell->original, 1, &cell->value, error);
}

bool cells_write_back(Evaluator *evaluator)
{
    const Context *context = evaluator->context;
    for (BoundName *cell = evaluator->evaluation->cells; cell && keeps_declarations(context);
         cell = cell->outer) {
        Value value =
            cell->value.kind ? value_element(evaluator->session, &cell->value, 0) : (Value){0};
        if (value.kind && (cell->original.variable || cell->original.binding) &&
            !value_store(context, &cell->original, &value, evaluator->error))
            return false;
    }
    return true;
}

/* The variable in a cell from outside the lambda. */
static Value emit_cell(const Context *context, const Value *cell)
{
    Value array = emit_capture(context, cell), element = emit_only_element(context, &array);
    return emit_read(context, &element);
}

/* All lambdas share the one cell, as they would share a closure. */
static Value reach_cell(Evaluator *evaluator, Span name, const Value *variable)
{
    BoundName *cell = find_in(evaluator->evaluation->cells, name);
    if (!cell) {
        cell = add_binding(evaluator, &evaluator->evaluation->cells, name, (Value){0});
        cell->original = *variable;
    }
    return emit_cell(
        evaluator->context,
        &(Value){.declared = cell_type(evaluator->session, variable), .binding = cell});
}

/* A ref struct lies on the frame's stack, which does not move. */
static bool reach_in_place(Evaluator *evaluator, Span name, Value *value)
{
    const Context *context = evaluator->context;
    uint64_t address = target_content_address(value->handle);
    if (!context->emitter->runs_at_once)
        return FAIL(evaluator->error, "a lambda cannot use %.*s, which is a ref struct",
                    SPAN_ARGS(name));
    if (!address)
        return FAIL(evaluator->error, "%.*s is not in memory", SPAN_ARGS(name));
    Value number = value_scalar(ELEMENT_I, address), pointer = emit_capture(context, &number);
    Value variable = emit_variable_at(context, value->type, il_load(context, &pointer));
    *value = emit_read(context, &variable);
    return true;
}

/* A variable that the program's own lambdas share is a field of a closure, and compiled code shares
 * it too. */
static bool reach_in_closure(Evaluator *evaluator, Span name, Value *value)
{
    Session *session = evaluator->session;
    uint64_t address = target_variable_address(value->variable);
    VECTOR_EACH (closure, &evaluator->scope->variables.closures) {
        CLEANUP(vector_deinit) Members fields = {0};
        if (address && !type_is_value(closure->type))
            members_declared(session, closure->type, MEMBER_FIELD, (Span){0}, &fields);
        VECTOR_EACH (field, &fields)
            if (span_equal(name_in_source(field->name).name, name) &&
                target_variable_address(value_of_field(session, closure, field).variable) ==
                    address) {
                const Type *declared = value_static_type(value);
                Value holder =
                    emit_capture(evaluator->context, (Value[]){value_as_it_is(session, closure)});
                *value = emit_field(evaluator->context, &holder, field);
                value->declared = type_equal(declared, value->declared)
                                      ? type_as_argument(session, declared)
                                      : value->declared;
                return true;
            }
    }
    return false;
}

bool reach_variable(Evaluator *evaluator, Span name, Value *value)
{
    if (!evaluator->context->emitter)
        return true;
    if (!value->kind)
        return FAIL(evaluator->error, "%.*s is %s", SPAN_ARGS(name), value_state_word(value));
    const Type *type = value_static_type(value);
    if (type_is_by_ref_like(evaluator->session, type))
        return reach_in_place(evaluator, name, value);
    if (reach_in_closure(evaluator, name, value))
        return true;
    value->declared = type ? type : type_primitive(ELEMENT_OBJECT);
    bool is_struct = value->kind == VALUE_OBJECT && type_is_value(type);
    if ((is_struct && span_is(name, "this")) ||
        tree_may_change_variable(evaluator->evaluation->root, name, is_struct)) {
        *value = reach_cell(evaluator, name, value);
    } else if (!value->is_constant) {
        value->binding = NULL;
        *value = emit_capture(evaluator->context, value);
    }
    return true;
}

bool self_of(Evaluator *evaluator, Value *self)
{
    *self = evaluator->scope->self;
    return !self->kind || reach_variable(evaluator, SPAN("this"), self);
}

/* The expression's own variables. */

static bool read_binding(Evaluator *evaluator, BoundName *binding, Value *value)
{
    const Context *context = evaluator->context;
    *value = binding->value;
    if (!value->operand) {
        if (value->variable)
            *value = value_read(evaluator->session, value->variable, value->declared);
        value->binding = value->variable ? NULL : binding;
        if (context->emitter && !value->kind) /* Only a sketch has declared it. */
            *value = emit_local(context, value->declared);
        return value->operand || reach_variable(evaluator, binding->name, value);
    }
    if (value->operand->home == context->emitter || !context->emitter) {
        *value = emit_read(context, value);
        return true;
    }
    if (binding->original.operand) {
        *value = emit_cell(context, &binding->original);
        return true;
    }
    *value = emit_capture(context, value);
    return !tree_may_change_variable(evaluator->evaluation->root, binding->name, false) ||
           FAIL(evaluator->error,
                "a lambda cannot use %.*s, which the lambda around it has as `ref` or `out`",
                SPAN_ARGS(binding->name));
}

bool find_binding(Evaluator *evaluator, const Node *node, Value *value, bool *is_found)
{
    BoundName *binding = find_in(*evaluator->bindings, node->name);
    *is_found = binding;
    return !binding || read_binding(evaluator, binding, value);
}

/* As in gdb, assigning to `$name` declares it. */
bool find_scratch(Evaluator *evaluator, const Node *node, Value *value, bool *is_found)
{
    BoundName **list = &evaluator->evaluation->scratch, *binding = find_in(*list, node->name);
    if (!binding && scratch_get(evaluator->session, node->name, value))
        binding = add_binding(evaluator, list, node->name, *value);
    if (!binding && span_at(node->name, 0) == '$' && !isdigit(span_at(node->name, 1)) &&
        is_only_set(evaluator, node) && keeps_declarations(evaluator->context))
        binding = add_binding(evaluator, list, node->name, (Value){0});
    *is_found = binding;
    if (binding && span_at(node->name, 0) == '$' && is_only_set(evaluator, node) &&
        !evaluator->context->emitter) {
        *value = (Value){.binding = binding}; /* It takes any type. */
        return true;
    }
    return !binding || read_binding(evaluator, binding, value);
}

/* An older binding of a name is hidden by a newer one. */
bool scratch_save(Evaluator *evaluator)
{
    BoundName *all = keeps_declarations(evaluator->context) ? evaluator->evaluation->scratch : NULL;
    for (BoundName *each = all; each; each = each->outer) {
        Value value;
        if (find_in(all, each->name) == each && read_binding(evaluator, each, &value) &&
            value.kind && !scratch_set(evaluator->context, each->name, &value, evaluator->error))
            return false;
    }
    return true;
}

bool declare_from(Evaluator *evaluator, const Node *declaration, Value *value)
{
    const Context *context = evaluator->context;
    const Type *type = NULL;
    if (declaration->left ? !type_of(evaluator, declaration->left, &type) ||
                                !value_convert(context, value, type, evaluator->error)
                          : value->pending && !pending_settle(context, value, evaluator->error))
        return false;
    type = value_static_type(value);
    if (type && type->element == ELEMENT_VOID)
        return FAIL(evaluator->error, "there is no value for %.*s", SPAN_ARGS(declaration->name));
    if (context->only_types) {
        *value = declare_variable(evaluator, declaration->name, value);
        return true;
    }
    hold_object(evaluator, value);
    return copy_struct(evaluator, value) &&
           declare_lasting(evaluator, context, declaration->name, detached(value));
}

/* Without a value, it is the variable of an `out` argument, or a statement. */
bool meaning_of_declaration(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    if (node->right)
        return argument_of(evaluator, node->right, &meaning->value) &&
               declare_from(evaluator, node, &meaning->value);
    if (!node->left) {
        meaning->value = pending_value(evaluator, node, NULL);
        return true;
    }
    return type_of(evaluator, node->left, &type) &&
           declare_out_variable(evaluator, evaluator->context, node->name, type, &meaning->value);
}
