/* What stands in brackets after a value: indexes, and ranges. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/items.h"
#include "format/metadata/flags.h"

static bool length_of(Evaluator *evaluator, const Value *indexed, Value *length)
{
    if (evaluator->context->only_types) {
        *length = value_sketched(type_primitive(ELEMENT_I4));
        return true;
    }
    Items items = items_in_fields(evaluator->session, indexed);
    *length = value_scalar(ELEMENT_I4, items.kind ? items.count : indexed->length);
    if (items.kind || indexed->kind == VALUE_STRING)
        return true;
    Member member;
    bool has_length =
        member_find(evaluator->session, indexed->type, MEMBER_PROPERTY, SPAN("Length"), &member);
    return value_get_member(evaluator->context, indexed, has_length ? member.name : SPAN("Count"),
                            length, evaluator->error);
}

bool index_of(Evaluator *evaluator, const Node *node, const Value *indexed, Value *value)
{
    if (!indexed || node->kind != NODE_UNARY || node->operation != OPERATOR_FROM_END)
        return operand_of(evaluator, node, value);
    Value length;
    return length_of(evaluator, indexed, &length) && operand_of(evaluator, node->left, value) &&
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

static bool slice_object(const Context *context, const Value *object, uint32_t start,
                         uint32_t count, Value *result, Error *error)
{
    MethodInstance method;
    const Value arguments[] = {value_scalar(ELEMENT_I4, start), value_scalar(ELEMENT_I4, count)};
    return method_find(context->session, object->type, "Slice", "int,int", &method, error) &&
           invoke(context, &method, object, arguments, result, error);
}

static bool slice(Evaluator *evaluator, const Node *node, const Value *indexed, Value *result)
{
    const Node *range = node->list.first;
    Value length;
    if (!length_of(evaluator, indexed, &length))
        return false;
    Value first = value_scalar(ELEMENT_I4, 0), end = length;
    if (!bound_of(evaluator, range->left, indexed, &first) ||
        !bound_of(evaluator, range->right, indexed, &end))
        return false;
    if (first.bits > end.bits || end.bits > length.bits)
        return FAIL(evaluator->error, "the range %.*s is outside %.*s", SPAN_ARGS(range->text),
                    SPAN_ARGS(node->left->text));
    uint32_t start = (uint32_t)first.bits, count = (uint32_t)end.bits - start;
    if (indexed->kind != VALUE_STRING)
        return (indexed->kind == VALUE_ARRAY ? slice_array : slice_object)(
            evaluator->context, indexed, start, count, result, evaluator->error);
    *result = slice_string(evaluator->session, indexed, start, count);
    return true;
}

bool meaning_of_range(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    (void)meaning;
    return FAIL(evaluator->error, "%.*s is not supported outside the brackets of an index",
                SPAN_ARGS(node->text));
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
    if (evaluator->context->only_types)
        return true;
    if ((!is_only_set(evaluator, node) || !target.setter) &&
        !invoke(evaluator->context, &choice.method, indexed, values, result, evaluator->error))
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

static bool is_range(const Node *node)
{
    return node->list.count == 1 && node->list.first->kind == NODE_RANGE;
}

static bool sketch_element(Evaluator *evaluator, const Node *node, const Value *indexed,
                           Value *result)
{
    const Type *type = value_static_type(indexed);
    const Type *element = declared_element_type(evaluator->session, type);
    MethodInstance method;
    Arguments indexes;
    if (is_range(node) && (type_is_array(type) || type->element == ELEMENT_STRING))
        element = type;
    else if (is_range(node))
        element =
            method_find(evaluator->session, type, "Slice", "int,int", &method, evaluator->error)
                ? method.signature.result
                : NULL;
    *result = value_sketched(element);
    return element || (!is_range(node) && arguments_of(evaluator, node, indexed, &indexes) &&
                       call_indexer(evaluator, node, indexed, &indexes, result));
}

/* Refuses indexers that take System.Index or System.Range, because `^1` and `1..2` are evaluated
 * here as plain numbers. */
static bool check_positions(Evaluator *evaluator, const Node *node, const Value *indexed)
{
    Session *session = evaluator->session;
    CLEANUP(vector_deinit) Members properties = {0}, getters = {0};
    LIST_EACH (index, &node->list)
        if (index->kind == NODE_RANGE ||
            (index->kind == NODE_UNARY && index->operation == OPERATOR_FROM_END))
            find_indexers(session, value_static_type(indexed), &properties, &getters);
    const Type *position = type_core(session, "System", is_range(node) ? "Range" : "Index");
    VECTOR_EACH (getter, &getters) {
        TypeList parameters =
            method_instantiate(session, getter, (TypeList){0}).signature.parameters;
        for (uint32_t i = 0; i < parameters.count; i++)
            if (type_converts(session, position, parameters.items[i]))
                return FAIL(evaluator->error,
                            "indexers that take an Index or a Range are not supported");
    }
    return true;
}

bool meaning_of_index(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Session *session = evaluator->session;
    Arguments indexes;
    if (!meaning_of(evaluator, node->left, meaning))
        return false;
    if (meaning->kind == MEANS_SKIPPED)
        return true;
    if (meaning->kind == MEANS_TYPE)
        return FAIL(evaluator->error, "%.*s is a type, not a value", SPAN_ARGS(node->left->text));
    Value indexed = meaning->value;
    meaning->is_copy = false;
    if (!check_owner(evaluator, node->left, meaning) || !check_positions(evaluator, node, &indexed))
        return false;
    if (evaluator->context->only_types)
        return sketch_element(evaluator, node, &indexed, &meaning->value);
    if (is_range(node))
        return slice(evaluator, node, &indexed, &meaning->value);
    if (!arguments_of(evaluator, node, &indexed, &indexes))
        return false;
    if (indexed.element == ELEMENT_POINTER && are_integers(&indexes, 1)) {
        meaning->value = value_read(
            session, target_pointer_element(indexed.handle, (int64_t)indexes.items[0].bits),
            type_inner(indexed.type));
        return true;
    }
    Items items = items_in_fields(session, &indexed);
    bool is_direct = indexed.kind == VALUE_ARRAY || indexed.kind == VALUE_STRING ||
                     items_are_like_a_span(&items) ||
                     type_is(indexed.type, "System.Collections.Generic", "List`1");
    if (!is_direct)
        return call_indexer(evaluator, node, &indexed, &indexes, &meaning->value);
    meaning->is_copy = indexed.kind == VALUE_OBJECT && !items_are_like_a_span(&items);
    if (!index_in_place(evaluator, node, &indexed, &items, &indexes, &meaning->value))
        return false;
    /* A string[] may be declared as an object[]. Only strings can be stored in it all the same. */
    const Type *declared = declared_element_type(session, indexed.declared);
    if (declared && node != evaluator->target)
        meaning->value.declared = declared;
    return true;
}
