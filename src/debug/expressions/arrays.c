/* New arrays, and the spans over them that `stackalloc` and `"text"u8` give. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/catalog.h"
#include "debug/values/invoke.h"

/* `values` are in the order of the elements, the last dimension fastest. */
static bool emit_filled(const Context *context, const Type *type, const Value *sizes,
                        const Value *values, uint32_t count, Value *array, Error *error)
{
    uint32_t rank = type->element == ELEMENT_VECTOR ? 1 : type->number;
    *array = emit_new_array(context, type, sizes);
    for (uint32_t i = 0; i < count; i++) {
        Value indexes[MOST_DIMENSIONS], item = values[i];
        for (uint32_t dimension = rank, rest = i; dimension-- > 0;
             rest /= (uint32_t)sizes[dimension].bits)
            indexes[dimension] = value_scalar(ELEMENT_I4, rest % sizes[dimension].bits);
        Value slot = emit_element(context, array, indexes);
        if (!value_convert(context, &item, type_inner(type), error) ||
            !emit_store(context, &slot, &item, error))
            return false;
    }
    return true;
}

bool array_of_values(const Context *context, const Type *element, const Value *values,
                     uint32_t count, Value *array, Error *error)
{
    if (context->only_types)
        return emit_filled(context,
                           type_around(&context->session->arena, ELEMENT_VECTOR, element, 1),
                           (Value[]){value_scalar(ELEMENT_I4, count)}, values, count, array, error);
    Value made;
    if (!value_new_array(context, element, count, &made, error))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Value item = values[i];
        if (!value_convert(context, &item, element, error))
            return false;
        Value slot = value_element(context->session, &made, i);
        if (!value_assign(context, &slot, &item, error))
            return false;
    }
    *array = made;
    return true;
}

typedef struct Elements {
    uint32_t rank;
    Value sizes[MOST_DIMENSIONS];
    VECTOR(Value) values;
} Elements;

static void elements_deinit(Elements *elements)
{
    vector_deinit(&elements->values);
}

static bool gather(Evaluator *evaluator, const Node *node, uint32_t dimension, Elements *elements)
{
    if ((node->kind == NODE_INITIALISER) != (dimension < elements->rank) ||
        node->kind == NODE_ENTRY)
        return FAIL(evaluator->error, "%.*s does not fit the array's shape", SPAN_ARGS(node->text));
    Value value;
    if (dimension == elements->rank) {
        if (!argument_of(evaluator, node, &value) || !keep_until(evaluator, node->next, &value))
            return false;
        VECTOR_PUSH(&elements->values, value);
        return true;
    }
    Value *size = &elements->sizes[dimension];
    if ((size->kind || size->declared) && (!size->kind || size->bits != node->list.count))
        return FAIL(evaluator->error, "%.*s has the wrong number of items", SPAN_ARGS(node->text));
    *size = value_scalar(ELEMENT_I4, node->list.count);
    LIST_EACH (item, &node->list)
        if (!gather(evaluator, item, dimension + 1, elements))
            return false;
    return true;
}

static bool read_sizes(Evaluator *evaluator, const Node *node, Value *sizes)
{
    LIST_EACH (size, &node->list) {
        if (!operand_of(evaluator, size, sizes))
            return false;
        const Type *type = value_static_type(sizes);
        if (!(type && element_is_integer(type->element) ? value_cast : value_convert)(
                evaluator->context, sizes++, type_primitive(ELEMENT_I4), evaluator->error))
            return false;
    }
    return true;
}

bool meaning_of_new_array(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    const Type *element = NULL;
    CLEANUP(elements_deinit) Elements all = {.rank = node->rank};
    if ((node->left && !type_of(evaluator, node->left, &element)) ||
        !read_sizes(evaluator, node, all.sizes) ||
        (node->third && !gather(evaluator, node->third, 0, &all)))
        return false;
    uint32_t count = (uint32_t)all.values.count;
    element = element ? element : best_common_type(evaluator->session, all.values.items, count);
    if (!element || !all.rank)
        return FAIL(evaluator->error, "the type of the array's elements is not clear");
    for (uint32_t i = 0; i < all.rank; i++)
        all.sizes[i] =
            all.sizes[i].kind || all.sizes[i].declared ? all.sizes[i] : value_scalar(ELEMENT_I4, 0);
    if (context->only_types || all.rank > 1)
        return (all.rank == 1 || require_compiling(evaluator, node)) &&
               emit_filled(context,
                           type_around(&evaluator->session->arena,
                                       all.rank > 1 ? ELEMENT_ARRAY : ELEMENT_VECTOR, element,
                                       all.rank),
                           all.sizes, all.values.items, count, &meaning->value, evaluator->error);
    return node->third ? array_of_values(context, element, all.values.items, count, &meaning->value,
                                         evaluator->error)
                       : value_new_array(context, element, (uint32_t)all.sizes[0].bits,
                                         &meaning->value, evaluator->error);
}

static bool convert_to_span(Evaluator *evaluator, const char *name, Value *array)
{
    const Type *span = scope_find_type_in(evaluator->scope, SPAN("System"), span_of(name),
                                          value_static_type(array)->arguments);
    return value_convert(evaluator->context, array, span, evaluator->error);
}

/* The items are in the heap, which only an address could tell. */
bool meaning_of_stackalloc(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    return require_compiling(evaluator, node) && meaning_of_new_array(evaluator, node, meaning) &&
           convert_to_span(evaluator, "Span", &meaning->value);
}

bool meaning_of_utf8(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Node *encoding =
        node_of_type(evaluator, node, type_core(evaluator->session, "System.Text", "Encoding"));
    return require_compiling(evaluator, node) &&
           call_member_of(evaluator, node_of_member(evaluator, encoding, SPAN("UTF8")), "GetBytes",
                          &node->literal, 1, &meaning->value) &&
           convert_to_span(evaluator, "ReadOnlySpan", &meaning->value);
}
