#include "text/asm/link/pseudo_arguments.h"

#include "format/metadata/serialised.h"

static const struct {
    const char *name;
    bool is_text;
} known[ARGUMENT_COUNT] = {
#define NAMED(id, name, is_text) {name, is_text},
#include "text/asm/link/pseudo_arguments.def"
};

static bool is_text_type(uint32_t type)
{
    return type == ELEMENT_STRING || type == SERIALISED_TYPE;
}

/* Every enum that these attributes take has 32 bits. */
static Argument read_argument(Cursor *value, uint32_t type)
{
    if (is_text_type(type))
        return (Argument){true, .text = serialised_string(value)};
    unsigned size = type == SERIALISED_ENUM ? sizeof(uint32_t) : element_size(type);
    if (!size || size > sizeof(uint32_t)) {
        cursor_fail(value);
        return (Argument){0};
    }
    return (Argument){true, .number = (uint32_t)cursor_little_endian(value, size)};
}

/* The signature has the convention, the count and `void` before the parameter. */
static uint32_t type_of_parameter(const Reference *constructor)
{
    uint8_t element = span_at(constructor->signature, 3);
    return element == ELEMENT_VALUE_TYPE || element == ELEMENT_CLASS ? SERIALISED_ENUM : element;
}

static bool read_named(Cursor *value, PseudoArguments *arguments, uint32_t allowed)
{
    cursor_u8(value); /* A field or a property. */
    uint32_t type = cursor_u8(value);
    if (type == SERIALISED_ENUM)
        serialised_string(value);
    Span name = serialised_string(value);
    NamedArgument which = 0;
    while (which < ARGUMENT_COUNT && !span_is(name, known[which].name))
        which++;
    if (which == ARGUMENT_COUNT || !(allowed >> which & 1) ||
        known[which].is_text != is_text_type(type))
        return false;
    arguments->named[which] = read_argument(value, type);
    return !value->failed;
}

bool pseudo_arguments_read(PseudoArguments *arguments, const Attribute *attribute, uint32_t allowed)
{
    *arguments = (PseudoArguments){0};
    bool has_parameter = attribute->constructor->call.arguments > 1;
    if (!has_parameter && !attribute->value.size)
        return true;
    Cursor value = serialised_arguments(attribute->value);
    if (has_parameter)
        arguments->fixed = read_argument(&value, type_of_parameter(attribute->constructor));
    /* Microsoft's assembler takes a value that ends before its count of named arguments. */
    for (uint32_t count = cursor_remaining(&value) ? cursor_u16(&value) : 0; count > 0; count--)
        if (!read_named(&value, arguments, allowed))
            return false;
    return !value.failed;
}
