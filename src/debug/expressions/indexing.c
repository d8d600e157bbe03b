/* What stands in brackets after a value: indexes, and ranges. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/items.h"
#include "format/metadata/flags.h"

bool length_of(Evaluator *evaluator, const Node *origin, const Value *indexed, Value *length)
{
    Session *session = evaluator->session;
    Items items = items_in_fields(session, indexed);
    *length = value_scalar(ELEMENT_I4, items.kind ? items.count : indexed->length);
    if (items.kind || indexed->kind == VALUE_STRING)
        return true;
    Member member;
    bool has_length =
        member_resolve(session, value_static_type(indexed), indexed->type, SPAN("Length"), &member);
    return get_member_of(evaluator, node_of_value(evaluator, origin, indexed),
                         has_length ? "Length" : "Count", length);
}

static bool is_of_type(const Value *value, const char *name)
{
    return type_is(value_static_type(value), "System", name);
}

/* An Index becomes a plain number. */
static bool resolve_index(Evaluator *evaluator, const Node *node, const Value *indexed,
                          Value *index)
{
    Value length;
    return !is_of_type(index, "Index") ||
           (length_of(evaluator, node, indexed, &length) &&
            call_member_of(evaluator, node_of_value(evaluator, node, index), "GetOffset", &length,
                           1, index));
}

/* Within brackets `^1` makes no Index, so it needs no call. */
bool index_of(Evaluator *evaluator, const Node *node, const Value *indexed, Value *value)
{
    if (!indexed || node->kind != NODE_UNARY || node->operation != OPERATOR_FROM_END)
        return argument_of(evaluator, node, value) &&
               (!indexed || resolve_index(evaluator, node, indexed, value));
    Value length;
    return length_of(evaluator, node, indexed, &length) &&
           operand_of(evaluator, node->left, value) &&
           operate_binary(evaluator->context, OPERATOR_SUBTRACT, length, *value, value,
                          evaluator->error);
}

/* Ranges. */

/* Leaves `bound` unchanged if the range omits this bound, so that `node` is null. */
static bool bound_of(Evaluator *evaluator, const Node *node, const Value *indexed, Value *bound)
{
    return !node ||
           (index_of(evaluator, node, indexed, bound) &&
            value_convert(evaluator->context, bound, type_primitive(ELEMENT_I4), evaluator->error));
}

static Value slice_string(Session *session, const Value *string, uint32_t start, uint32_t count)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    value_append_units(&units, string, start + count);
    return value_string(session, buffer_since(&units, start * sizeof(uint16_t)));
}

static bool slice_array(const Context *context, const Value *array, uint32_t start, uint32_t count,
                        Value *result, Error *error)
{
    MethodInstance copy;
    Value ignored;
    if (!method_find(context->session, array->type, "Copy", "Array,int,Array,int,int", &copy,
                     error) ||
        !value_new_array(context, type_inner(array->type), count, result, error))
        return false;
    Value *arguments = ARENA_NEW(&context->session->arena, Value, copy.signature.parameters.count);
    arguments[0] = *array;
    arguments[1] = value_scalar(ELEMENT_I4, start);
    arguments[2] = *result;
    arguments[3] = value_scalar(ELEMENT_I4, 0);
    arguments[4] = value_scalar(ELEMENT_I4, count);
    result->declared = type_is_array(array->declared) ? array->declared : result->declared;
    return invoke(context, &copy, NULL, arguments, &ignored, error);
}

static bool make_range(Evaluator *evaluator, const Node *origin, const Value bounds[2],
                       Value *range)
{
    const Type *type = type_core(evaluator->session, "System", "Range");
    return call_member_of(evaluator, node_of_type(evaluator, origin, type), NULL, bounds, 2, range);
}

/* By the methods that the compiler uses. */
static bool slice_by_call(Evaluator *evaluator, const Node *node, const Value *indexed,
                          Value bounds[2], Value *result)
{
    const Type *type = value_static_type(indexed);
    const Type *helpers =
        type_core(evaluator->session, "System.Runtime.CompilerServices", "RuntimeHelpers");
    Value arguments[2] = {*indexed};
    if (type_is_array(type))
        return make_range(evaluator, node, bounds, &arguments[1]) &&
               call_member_of(evaluator, node_of_type(evaluator, node, helpers), "GetSubArray",
                              arguments, 2, result);
    return operate_binary(evaluator->context, OPERATOR_SUBTRACT, bounds[1], bounds[0], &bounds[1],
                          evaluator->error) &&
           call_member_of(evaluator, node_of_value(evaluator, node->left, indexed),
                          type->element == ELEMENT_STRING ? "Substring" : "Slice", bounds, 2,
                          result);
}

/* `range` may be any expression that gives a Range. */
static bool slice(Evaluator *evaluator, const Node *node, const Node *range, const Value *indexed,
                  Value *result)
{
    Value length;
    if (!length_of(evaluator, node->left, indexed, &length))
        return false;
    Value bounds[] = {value_scalar(ELEMENT_I4, 0), length};
    bool is_written = range->kind == NODE_RANGE;
    if (!bound_of(evaluator,
                  is_written ? range->left : node_of_member(evaluator, range, SPAN("Start")),
                  indexed, &bounds[0]) ||
        !bound_of(evaluator,
                  is_written ? range->right : node_of_member(evaluator, range, SPAN("End")),
                  indexed, &bounds[1]))
        return false;
    if (!evaluator->context->only_types &&
        (bounds[0].bits > bounds[1].bits || bounds[1].bits > length.bits))
        return FAIL(evaluator->error, "the range %.*s is outside %.*s", SPAN_ARGS(range->text),
                    SPAN_ARGS(node->left->text));
    if (evaluator->context->only_types || indexed->kind == VALUE_OBJECT)
        return slice_by_call(evaluator, node, indexed, bounds, result);
    uint32_t start = (uint32_t)bounds[0].bits, count = (uint32_t)bounds[1].bits - start;
    if (indexed->kind != VALUE_STRING)
        return slice_array(evaluator->context, indexed, start, count, result, evaluator->error);
    *result = slice_string(evaluator->session, indexed, start, count);
    return true;
}

/* A missing bound is the start or the end. */
static bool make_index(Evaluator *evaluator, const Node *origin, const Node *bound, bool is_end,
                       Value *index)
{
    const Type *type = type_core(evaluator->session, "System", "Index");
    bool is_from_end =
        bound ? bound->kind == NODE_UNARY && bound->operation == OPERATOR_FROM_END : is_end;
    Value arguments[] = {value_scalar(ELEMENT_I4, 0), value_scalar(ELEMENT_BOOLEAN, is_from_end)};
    if (bound && !operand_of(evaluator, is_from_end ? bound->left : bound, arguments))
        return false;
    *index = arguments[0];
    return (is_of_type(index, "Index") && !is_from_end) ||
           call_member_of(evaluator, node_of_type(evaluator, origin, type), NULL, arguments, 2,
                          index);
}

bool meaning_of_range(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value bounds[2];
    if (node->kind != NODE_RANGE)
        return make_index(evaluator, node, node, false, &meaning->value);
    return make_index(evaluator, node, node->left, false, &bounds[0]) &&
           make_index(evaluator, node, node->right, true, &bounds[1]) &&
           make_range(evaluator, node, bounds, &meaning->value);
}

/* Indexes. */

static bool are_integers(const Arguments *arguments, uint32_t count)
{
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!value_is_number(&arguments->items[i]) ||
            !element_is_integer(arguments->items[i].element))
            return false;
    return arguments->count == count;
}

static bool find_position(Evaluator *evaluator, const Node *node, const ArrayShape *shape,
                          const Arguments *indexes, uint32_t *position)
{
    if (!are_integers(indexes, shape->rank))
        return FAIL(evaluator->error, "%.*s takes %u number%s in brackets",
                    SPAN_ARGS(node->left->text), shape->rank, shape->rank == 1 ? "" : "s");
    *position = 0;
    for (uint32_t i = 0; i < shape->rank; i++) {
        uint64_t index = indexes->items[i].bits - (uint64_t)(int64_t)shape->lower_bounds[i];
        if (index >= shape->sizes[i])
            return FAIL(evaluator->error, "the index %lld is outside %.*s",
                        (long long)indexes->items[i].bits, SPAN_ARGS(node->left->text));
        *position = *position * shape->sizes[i] + (uint32_t)index;
    }
    return true;
}

static bool index_in_place(Evaluator *evaluator, const Node *node, const Value *indexed,
                           Items *items, const Arguments *indexes, Value *result)
{
    ArrayShape shape = {.rank = 1, .sizes = {items->kind ? items->count : indexed->length}};
    uint32_t position;
    if (!find_position(evaluator, node, indexed->kind == VALUE_ARRAY ? &items->shape : &shape,
                       indexes, &position))
        return false;
    if (items->kind) {
        *result = items_at(evaluator->session, items, position).value;
        return true;
    }
    CLEANUP(buffer_deinit) Buffer units = {0};
    value_append_units(&units, indexed, position + 1);
    *result = value_scalar(ELEMENT_CHAR, load_little_endian(buffer_since(&units, units.size - 2)));
    return true;
}

static void find_indexers(Session *session, const Type *type, Members *properties, Members *getters)
{
    members_all(session, type, MEMBER_PROPERTY, (Span){0}, properties);
    Member getter;
    VECTOR_REMOVE_IF(property, properties,
                     !member_is_indexer(property) ||
                         span_find(property->name, '.') < property->name.size ||
                         !member_accessor(property, SEMANTICS_GETTER, &getter));
    VECTOR_EACH (property, properties)
        if (member_accessor(property, SEMANTICS_GETTER, &getter))
            VECTOR_PUSH(getters, getter);
}

static bool call_indexer(Evaluator *evaluator, const Node *node, const Value *indexed,
                         const Arguments *indexes, Value *result)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members properties = {0}, getters = {0};
    find_indexers(session, indexed->declared, &properties, &getters);
    if (!getters.count)
        find_indexers(session, indexed->type, &properties, &getters);
    if (!getters.count)
        return FAIL(evaluator->error, "%.*s is not an array, and has no indexer",
                    SPAN_ARGS(node->left->text));
    Choice choice;
    const Value *values;
    if (!overload_require(session, SPAN("the indexer"), &getters, indexes, &choice,
                          evaluator->error) ||
        !(values = overload_bind(evaluator->context, &choice, indexes, evaluator->error)))
        return false;
    Value target = property_target(session, indexed, &properties.items[choice.index], values);
    *result = target;
    result->declared = type_without_by_ref(target.declared);
    if ((!is_only_set(evaluator, node) || !target.setter) &&
        !call_method(evaluator->context, &choice.method, indexed, values, result, evaluator->error))
        return false;
    result->setter = target.setter;
    return true;
}

/* Null unless it is an array, a pointer, or has just one indexer. */
static const Type *declared_element_type(Session *session, const Type *type)
{
    if (type_is_array(type) || (type && type->element == ELEMENT_POINTER))
        return type_inner(type);
    CLEANUP(vector_deinit) Members properties = {0}, getters = {0};
    find_indexers(session, type, &properties, &getters);
    return properties.count == 1 ? type_without_by_ref(member_type(session, properties.items))
                                 : NULL;
}

/* Whether the type has an indexer for an Index or a Range, which then gets them as they are. */
static bool takes_positions(Session *session, const Type *type)
{
    CLEANUP(vector_deinit) Members properties = {0}, getters = {0};
    if (!type_is_array(type) && !type_keyword(type))
        find_indexers(session, type, &properties, &getters);
    VECTOR_EACH (getter, &getters) {
        TypeList parameters =
            method_instantiate(session, getter, (TypeList){0}).signature.parameters;
        for (uint32_t i = 0; i < parameters.count; i++)
            if (type_is(parameters.items[i], "System", "Index") ||
                type_is(parameters.items[i], "System", "Range") ||
                (parameters.items[i]->element == ELEMENT_OBJECT && getters.count == 1))
                return true;
    }
    return false;
}

static bool convert_indexes(Evaluator *evaluator, const Node *node, uint32_t rank,
                            Arguments *indexes)
{
    if (indexes->count != rank)
        return FAIL(evaluator->error, "%.*s takes %u number%s in brackets",
                    SPAN_ARGS(node->left->text), rank, rank == 1 ? "" : "s");
    for (Value *index = indexes->items; index < indexes->items + rank; index++)
        if (!(value_static_type(index) && element_is_integer(value_static_type(index)->element)) &&
            !value_convert(evaluator->context, index, type_primitive(ELEMENT_I4), evaluator->error))
            return false;
    return true;
}

/* A sketch of a span's or an inline array's item needs no compiled code, as the value does not. */
static bool element_by_types(Evaluator *evaluator, const Node *node, const Value *indexed,
                             Arguments *indexes, Value *result)
{
    const Context *context = evaluator->context;
    const Type *type = value_static_type(indexed);
    Items items = items_in_fields(evaluator->session, indexed);
    if (items_are_like_a_span(&items) && !context->emitter) {
        *result = value_sketched(value_static_type(&items.source));
        return true;
    }
    if (!type_is_array(type))
        return call_indexer(evaluator, node, indexed, indexes, result);
    if (!convert_indexes(evaluator, node, type->element == ELEMENT_VECTOR ? 1 : type->number,
                         indexes))
        return false;
    *result = emit_element(context, indexed, indexes->items);
    *result = is_only_set(evaluator, node) ? *result : emit_read(context, result);
    return true;
}

static bool element_of_value(Evaluator *evaluator, const Node *node, const Value *indexed,
                             const Arguments *indexes, Meaning *meaning)
{
    Session *session = evaluator->session;
    Items items = items_in_fields(session, indexed);
    bool is_direct = indexed->kind == VALUE_ARRAY || indexed->kind == VALUE_STRING ||
                     items_are_like_a_span(&items) ||
                     type_is(indexed->type, "System.Collections.Generic", "List`1");
    if (!is_direct)
        return call_indexer(evaluator, node, indexed, indexes, &meaning->value);
    meaning->is_copy = indexed->kind == VALUE_OBJECT && !items_are_like_a_span(&items);
    if (!index_in_place(evaluator, node, indexed, &items, indexes, &meaning->value))
        return false;
    /* A string[] may be declared as an object[]. Only strings can be stored in it all the same. */
    const Type *declared = declared_element_type(session, indexed->declared);
    if (declared && node != evaluator->target)
        meaning->value.declared = declared;
    return true;
}

static bool index_value(Evaluator *evaluator, const Node *node, const Value *indexed,
                        Meaning *meaning)
{
    const Type *type = value_static_type(indexed);
    const Node *only = node->list.count == 1 ? node->list.first : NULL;
    bool is_plain = !takes_positions(evaluator->session, type);
    Arguments indexes;
    if (is_plain && only && only->kind == NODE_RANGE)
        return slice(evaluator, node, only, indexed, &meaning->value);
    if (!arguments_of(evaluator, node, is_plain ? indexed : NULL, &indexes))
        return false;
    if (is_plain && only && is_of_type(indexes.items, "Range"))
        return slice(evaluator, node, node_of_value(evaluator, only, indexes.items), indexed,
                     &meaning->value);
    if (only && type->element == ELEMENT_POINTER)
        return pointer_operate(evaluator, node, OPERATOR_ADD, (Value[]){*indexed, indexes.items[0]},
                               &meaning->value) &&
               pointer_follow(evaluator, node, (Value[]){meaning->value}, &meaning->value);
    return evaluator->context->only_types
               ? element_by_types(evaluator, node, indexed, &indexes, &meaning->value)
               : element_of_value(evaluator, node, indexed, &indexes, meaning);
}

bool meaning_of_index(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    if (!meaning_of(evaluator, node->left, meaning) ||
        !look_further(evaluator, node->left, false, meaning))
        return false;
    if (meaning->kind == MEANS_SKIPPED)
        return true;
    if (meaning->kind == MEANS_TYPE)
        return FAIL(evaluator->error, "%.*s is a type, not a value", SPAN_ARGS(node->left->text));
    meaning->is_copy = false;
    return check_owner(evaluator, node->left, meaning) &&
           index_value(evaluator, node, (Value[]){meaning->value}, meaning);
}
