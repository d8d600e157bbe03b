/* Collection expressions, and the collections that gather a `params` parameter's arguments. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/parameters.h"
#include "debug/expressions/pending_private.h"
#include "debug/session/session_private.h"
#include "debug/values/attributes.h"
#include "debug/values/catalog.h"
#include "debug/values/type_text.h"

#define GENERIC_COLLECTIONS "System.Collections.Generic"

static bool is_spread(const Node *item)
{
    return item->kind == NODE_RANGE && !item->left && item->right;
}

bool meaning_of_collection(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Arguments items = {ARENA_NEW(&evaluator->session->arena, Value, node->list.count + 1),
                       .count = 0};
    LIST_EACH (item, &node->list) {
        Value *value = &items.items[items.count++];
        if (is_spread(item)
                ? !operand_of(evaluator, item->right, value)
                : !argument_of(evaluator, item, value) || !keep_until(evaluator, item->next, value))
            return false;
    }
    meaning->value = pending_value(evaluator, node, &items);
    return true;
}

Value collection_of_arguments(Evaluator *evaluator, const Value *items, uint32_t count)
{
    const Node *origin = evaluator->evaluation->root;
    Node *node = node_make(evaluator, NODE_COLLECTION, origin, NULL);
    for (uint32_t i = 0; i < count; i++)
        node_with_item(evaluator, node, node_of_value(evaluator, origin, &items[i]));
    return pending_value(evaluator, node, &(Arguments){(Value *)items, .count = count});
}

/* Each item, or for a spread a sketch of what it yields. */
static const Value *elements_of(const Pending *collection)
{
    Session *session = collection->real.session;
    Value *elements = ARENA_NEW(&session->arena, Value, collection->items.count + 1),
          *next = elements;
    const Value *value = collection->items.items;
    LIST_EACH (item, &collection->node->list) {
        *next++ = is_spread(item) ? value_sketched(type_of_items(session, value_static_type(value)))
                                  : *value;
        value++;
    }
    return elements;
}

/* The interfaces that a List<T> may stand for. */
static bool is_list_interface(const Type *type)
{
    static const char *const names[] = {"IEnumerable`1", "IReadOnlyCollection`1", "IReadOnlyList`1",
                                        "ICollection`1", "IList`1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (type_is(type, GENERIC_COLLECTIONS, names[i]))
            return true;
    return false;
}

bool collection_converts(const Pending *collection, const Type *to)
{
    Session *session = collection->real.session;
    to = type_without_nullable(to);
    const Type *element = type_of_items(session, to);
    if (!element || to->element == ELEMENT_STRING || to->element == ELEMENT_ARRAY ||
        (type_is_interface(session, to) && !is_list_interface(to) &&
         !builder_of_type(session, to).type))
        return false;
    const Value *elements = elements_of(collection);
    for (uint32_t i = 0; i < collection->items.count; i++)
        if (!value_converts(session, &elements[i], element))
            return false;
    return true;
}

/* C# gives it none, but an array is what a user wants to see. */
const Type *collection_natural_type(const Pending *collection)
{
    Session *session = collection->real.session;
    const Type *element =
        best_common_type(session, elements_of(collection), collection->items.count);
    return element ? type_around(&session->arena, ELEMENT_VECTOR, element, 1) : NULL;
}

static int rank_of(const Type *type)
{
    return type_is(type, "System", "ReadOnlySpan`1") ? 2 : type_is_span(type);
}

int collection_compare(const Pending *collection, const Type *a, const Type *b)
{
    Session *session = collection->real.session;
    const Type *first = type_of_items(session, a), *second = type_of_items(session, b);
    if (type_equal(first, second) || !collection->items.count)
        return rank_of(a) - rank_of(b);
    return conversion_compare(session, elements_of(collection), first, second);
}

void collection_infer(const Pending *collection, const Type *parameter, const Inference *inference)
{
    const Type *element = type_of_items(inference->session, parameter);
    const Value *elements = elements_of(collection);
    for (uint32_t i = 0; element && i < collection->items.count; i++)
        inference->learn(inference->session, element, value_static_type(&elements[i]),
                         inference->inferred);
}

/* Making one. */

static bool add_item(Evaluator *evaluator, const Node *collection, const Type *element, Value item)
{
    return value_convert(evaluator->context, &item, element, evaluator->error) &&
           call_member_of(evaluator, collection, "Add", &item, 1, &item);
}

static bool add_spread(Evaluator *evaluator, const Node *collection, const Type *element,
                       const Node *source)
{
    Enumeration loop;
    Value item;
    return require_compiling(evaluator, source) &&
           enumeration_begin(evaluator, source, &loop, &item) &&
           add_item(evaluator, collection, element, item) && enumeration_end(evaluator, &loop);
}

/* Calls the type's constructor, and then its Add for each item. */
static bool make_by_adding(Evaluator *evaluator, const Pending *collection, const Type *type,
                           Value *made)
{
    const Node *origin = collection->node;
    if (!call_member_of(evaluator, node_of_type(evaluator, origin, type), NULL, NULL, 0, made))
        return false;
    const Node *receiver = node_of_value(evaluator, origin, made);
    const Type *element = type_of_items(evaluator->session, type);
    const Value *value = collection->items.items;
    LIST_EACH (item, &origin->list) {
        if (is_spread(item)
                ? !add_spread(evaluator, receiver, element, node_of_value(evaluator, item, value))
                : !add_item(evaluator, receiver, element, *value))
            return false;
        value++;
    }
    return true;
}

static bool make_list(Evaluator *evaluator, const Pending *collection, const Type *element,
                      Value *list)
{
    TypeList arguments = type_list_create(&evaluator->session->arena, 1);
    arguments.items[0] = element;
    return make_by_adding(
        evaluator, collection,
        scope_find_type_in(evaluator->scope, SPAN(GENERIC_COLLECTIONS), SPAN("List"), arguments),
        list);
}

static bool make_array(Evaluator *evaluator, const Pending *collection, const Type *element,
                       Value *array)
{
    bool has_spread = false;
    LIST_EACH (item, &collection->node->list)
        has_spread |= is_spread(item);
    if (!has_spread)
        return array_of_values(evaluator->context, element, collection->items.items,
                               collection->items.count, array, evaluator->error);
    return make_list(evaluator, collection, element, array) &&
           call_member_of(evaluator, node_of_value(evaluator, collection->node, array), "ToArray",
                          NULL, 0, array);
}

/* The builder's method takes the items as a span. */
static bool make_by_builder(Evaluator *evaluator, const Pending *collection,
                            CollectionBuilder builder, const Type *type, Value *made)
{
    const Node *origin = collection->node;
    TypeList element = type_list_create(&evaluator->session->arena, 1);
    element.items[0] = type_of_items(evaluator->session, type);
    const Type *span =
        scope_find_type_in(evaluator->scope, SPAN("System"), SPAN("ReadOnlySpan"), element);
    if (!require_compiling(evaluator, origin) ||
        !make_array(evaluator, collection, *element.items, made) ||
        !value_convert(evaluator->context, made, span, evaluator->error))
        return false;
    Node *method =
        node_of_member(evaluator, node_of_type(evaluator, origin, builder.type), builder.method);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        node_with_item(evaluator, method,
                       node_of_type(evaluator, origin, type->arguments.items[i]));
    Node *call = node_make(evaluator, NODE_CALL, origin, method);
    return value_of(evaluator,
                    node_with_item(evaluator, call, node_of_value(evaluator, origin, made)), made);
}

bool collection_realise(Evaluator *evaluator, const Pending *collection, const Type *to,
                        Value *value)
{
    Session *session = evaluator->session;
    const Type *element = type_of_items(session, to);
    if (!collection_converts(collection, to))
        return to->element == ELEMENT_OBJECT
                   ? pending_settle(evaluator->context, value, evaluator->error)
                   : FAIL(evaluator->error, "cannot convert %.*s to %s",
                          SPAN_ARGS(collection->node->text), type_text(&session->arena, to));
    if (type_is_array(to) || type_is_span(to))
        return make_array(evaluator, collection, element, value);
    CollectionBuilder builder = builder_of_type(session, to);
    if (builder.type)
        return make_by_builder(evaluator, collection, builder, to, value);
    return is_list_interface(to) ? make_list(evaluator, collection, element, value)
                                 : make_by_adding(evaluator, collection, to, value);
}
