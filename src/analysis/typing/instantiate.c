/* Substitutes type arguments for the generic variables in a signature. */
#include "analysis/typing/stack_type.h"

typedef struct Instantiator {
    Buffer *type;
    Cursor *signature;
    const TypeArguments *arguments;
} Instantiator;

static uint32_t copy_number(const Instantiator *copier)
{
    size_t start = copier->signature->offset;
    uint32_t number = cursor_compressed(copier->signature);
    buffer_add(copier->type, span_make(span_skip(copier->signature->bytes, start).data,
                                       copier->signature->offset - start));
    return number;
}

static void copy_numbers(const Instantiator *copier)
{
    for (uint32_t count = copy_number(copier); count && !copier->signature->failed; count--)
        copy_number(copier);
}

static void copy_variable(const Instantiator *copier, ElementType element)
{
    const TypeArguments *arguments = copier->arguments;
    Span list = element == ELEMENT_TYPE_VARIABLE ? arguments->of_type : arguments->of_method;
    if (!list.size) {
        buffer_u8(copier->type, element);
        copy_number(copier);
        return;
    }
    Cursor types = cursor_over(list);
    uint32_t index = cursor_compressed(copier->signature);
    if (index >= cursor_count(&types))
        cursor_fail(&types);
    while (index-- && !types.failed)
        signature_skip_type(&types);
    signature_instantiate(copier->type, &types, &(TypeArguments){0});
    if (types.failed || (arguments->effort && !effort_spend(arguments->effort, types.offset)))
        cursor_fail(copier->signature);
}

static void copy_type(const Instantiator *copier, unsigned depth);

static void copy_types(const Instantiator *copier, uint32_t count, unsigned depth)
{
    while (count-- && !copier->signature->failed)
        copy_type(copier, depth + 1);
}

static void copy_function(const Instantiator *copier, unsigned depth)
{
    MethodHead head = signature_method_head(copier->signature);
    buffer_u8(copier->type, head.convention & ~SIGNATURE_GENERIC);
    buffer_compressed(copier->type, head.parameter_count);
    copy_types(copier, head.parameter_count + 1, depth);
}

static void copy_parts(const Instantiator *copier, ElementType element, unsigned depth)
{
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE) {
        copy_number(copier);
    } else if (element == ELEMENT_FUNCTION_POINTER) {
        copy_function(copier, depth);
    } else if (element == ELEMENT_GENERIC_INSTANCE) {
        copy_types(copier, 1, depth);
        copy_types(copier, copy_number(copier), depth);
    } else if (element == ELEMENT_ARRAY) {
        copy_types(copier, 1, depth);
        copy_number(copier);
        copy_numbers(copier);
        copy_numbers(copier);
    } else if (element == ELEMENT_POINTER || element == ELEMENT_BY_REF ||
               element == ELEMENT_VECTOR) {
        copy_types(copier, 1, depth);
    }
}

static void copy_type(const Instantiator *copier, unsigned depth)
{
    if (depth > SIGNATURE_MAX_DEPTH || copier->type->size > LARGEST_INSTANTIATION)
        cursor_fail(copier->signature);
    ElementType element;
    do {
        signature_skip_modifiers(copier->signature);
        element = cursor_u8(copier->signature);
    } while (element == ELEMENT_PINNED || element == ELEMENT_SENTINEL);
    if (element == ELEMENT_TYPE_VARIABLE || element == ELEMENT_METHOD_VARIABLE) {
        copy_variable(copier, element);
        return;
    }
    buffer_u8(copier->type, element);
    copy_parts(copier, element, depth);
}

void signature_instantiate(Buffer *type, Cursor *signature, const TypeArguments *arguments)
{
    Cursor check = *signature;
    signature_skip_type(&check);
    if (check.failed)
        cursor_fail(signature);
    else
        copy_type(&(Instantiator){type, signature, arguments}, 0);
}
