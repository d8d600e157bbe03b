#include "syntax/native_type.h"

#include "syntax/literal.h"
#include "syntax/phrase.h"

/* The descriptor has up to three numbers: the index of the size parameter, the fixed size, and a
 * flag that says whether the index is valid. */
static bool spell_array(Buffer *text, Cursor *descriptor)
{
    uint8_t element = cursor_u8(descriptor);
    if (element != NATIVE_UNSPECIFIED && !spell_item(text, PHRASES_NATIVE, element))
        return false;
    uint32_t numbers[3], count = 0;
    while (count < COUNT_OF(numbers) && cursor_remaining(descriptor))
        numbers[count++] = cursor_compressed(descriptor);
    if (count == 0)
        buffer_text(text, "[]");
    else if (count == 1)
        buffer_format(text, "[ + %u]", numbers[0]);
    else if (count == 3 && numbers[2] == 1)
        buffer_format(text, "[%u + %u]", numbers[1], numbers[0]);
    else if (count == 3 && !numbers[0] && !numbers[2])
        buffer_format(text, "[%u]", numbers[1]);
    else
        return false;
    return true;
}

static bool spell_safe_array(Buffer *text, Cursor *descriptor)
{
    buffer_text(text, "safearray ");
    uint32_t element = cursor_compressed(descriptor);
    if (element && !spell_item(text, PHRASES_VARIANT, element))
        return false;
    Span type_name = cursor_counted(descriptor);
    if (type_name.size) {
        buffer_text(text, ", ");
        spell_quoted(text, type_name, '"');
    }
    return true;
}

static void spell_custom(Buffer *text, Cursor *descriptor)
{
    Span strings[4];
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        strings[i] = cursor_counted(descriptor);
    buffer_text(text, "custom (");
    for (size_t i = strings[0].size || strings[1].size ? 0 : 2; i < COUNT_OF(strings); i++) {
        spell_quoted(text, strings[i], '"');
        buffer_char(text, i + 1 < COUNT_OF(strings) ? ',' : ')');
    }
}

static bool spell_native_type(Buffer *text, Cursor *descriptor)
{
    uint8_t type = cursor_u8(descriptor);
    switch (type) {
    case NATIVE_ARRAY:
        return spell_array(text, descriptor);
    case NATIVE_SAFE_ARRAY:
        return spell_safe_array(text, descriptor);
    case NATIVE_CUSTOM:
        spell_custom(text, descriptor);
        return true;
    case NATIVE_FIXED_STRING:
        buffer_format(text, "fixed sysstring [%u]", cursor_compressed(descriptor));
        return true;
    case NATIVE_FIXED_ARRAY:
        buffer_format(text, "fixed array [%u] ", cursor_compressed(descriptor));
        return !cursor_remaining(descriptor) ||
               spell_item(text, PHRASES_NATIVE, cursor_u8(descriptor));
    default:
        if (!spell_item(text, PHRASES_NATIVE, type))
            return false;
        if (native_type_is_interface(type) && cursor_remaining(descriptor))
            buffer_format(text, "(iidparam = %u)", cursor_compressed(descriptor));
        return true;
    }
}

void spell_marshal(Buffer *text, Span descriptor)
{
    buffer_text(text, "marshal(");
    size_t start = text->size;
    Cursor cursor = cursor_over(descriptor);
    if (descriptor.size && !(spell_native_type(text, &cursor) && cursor_finished(&cursor))) {
        text->size = start;
        buffer_text(text, "{ ");
        spell_hex_bytes(text, descriptor);
        buffer_char(text, '}');
    }
    buffer_char(text, ')');
}
