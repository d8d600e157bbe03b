/* The size of an enum is in its own assembly, which may be absent. So sizes are tried until the
 * value is read exactly to its end. Nearly every enum has four bytes, which is tried first. */
#include "analysis/search/attribute_texts.h"

#include "format/metadata/module.h"
#include "format/metadata/serialised.h"
#include "format/metadata/signature.h"

enum {
    BITS_PER_GUESS = 2,
    MOST_GUESSES = 4,
    DEEPEST_VALUE = 8,
};

typedef struct ValueReader {
    Cursor value;
    unsigned guesses; /* For the sizes of the enums, in their order. */
    unsigned enum_count, depth;
    AttributeTexts *texts;
} ValueReader;

/* An enum counts as a number of its size. */
typedef struct ValueShape {
    uint8_t code;
    bool is_array;
} ValueShape;

static uint8_t guess_enum(ValueReader *reader)
{
    static const uint8_t codes[1 << BITS_PER_GUESS] = {ELEMENT_I4, ELEMENT_I1, ELEMENT_I2,
                                                       ELEMENT_I8};
    unsigned index = reader->enum_count++;
    return codes[index < MOST_GUESSES
                     ? (reader->guesses >> index * BITS_PER_GUESS) % COUNT_OF(codes)
                     : 0];
}

static void read_text(ValueReader *reader, AttributeTextKind kind)
{
    VECTOR_PUSH(reader->texts, (AttributeText){kind, serialised_string(&reader->value)});
}

static ValueShape shape_in_signature(ValueReader *reader, Cursor type)
{
    signature_skip_modifiers(&type);
    ValueShape shape = {.is_array = cursor_peek(&type) == ELEMENT_VECTOR};
    cursor_skip(&type, shape.is_array);
    shape.code = cursor_u8(&type);
    if (shape.code == ELEMENT_VALUE_TYPE)
        shape.code = guess_enum(reader);
    else if (shape.code == ELEMENT_CLASS || shape.code == ELEMENT_OBJECT)
        shape.code = shape.code == ELEMENT_CLASS ? SERIALISED_TYPE : SERIALISED_OBJECT;
    return shape;
}

static ValueShape read_shape(ValueReader *reader)
{
    ValueShape shape = {.is_array = cursor_peek(&reader->value) == ELEMENT_VECTOR};
    cursor_skip(&reader->value, shape.is_array);
    shape.code = cursor_u8(&reader->value);
    if (shape.code == SERIALISED_ENUM) {
        read_text(reader, TEXT_OF_TYPE);
        shape.code = guess_enum(reader);
    }
    return shape;
}

static void read_value(ValueReader *reader, ValueShape shape)
{
    uint32_t count = shape.is_array ? cursor_u32(&reader->value) : 1;
    if (++reader->depth > DEEPEST_VALUE)
        cursor_fail(&reader->value);
    for (count = count == UINT32_MAX ? 0 : count; count && !reader->value.failed; count--) {
        if (shape.code == ELEMENT_STRING || shape.code == SERIALISED_TYPE)
            read_text(reader, shape.code == ELEMENT_STRING ? TEXT_OF_STRING : TEXT_OF_TYPE);
        else if (shape.code == SERIALISED_OBJECT)
            read_value(reader, read_shape(reader));
        else if (element_size(shape.code))
            cursor_skip(&reader->value, element_size(shape.code));
        else
            cursor_fail(&reader->value);
    }
    reader->depth--;
}

static bool read_arguments(ValueReader *reader, Cursor signature)
{
    MethodHead head = signature_method_head(&signature);
    signature_skip_type(&signature);
    for (uint32_t i = 0; i < head.parameter_count && !reader->value.failed; i++)
        read_value(reader,
                   shape_in_signature(reader, cursor_over(signature_skip_type(&signature))));
    for (unsigned named = cursor_u16(&reader->value); named && !reader->value.failed; named--) {
        cursor_u8(&reader->value); /* Whether it is a field or a property. */
        ValueShape shape = read_shape(reader);
        read_text(reader, TEXT_OF_MEMBER);
        read_value(reader, shape);
    }
    return !reader->value.failed && !cursor_remaining(&reader->value);
}

void attribute_texts_read(const Metadata *metadata, uint32_t attribute, AttributeTexts *texts)
{
    Span value = metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, attribute);
    Token constructor = metadata_token(metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, attribute);
    unsigned enum_count = 0;
    for (unsigned guesses = 0; guesses < 1u << MINIMUM(enum_count, MOST_GUESSES) * BITS_PER_GUESS;
         guesses++) {
        ValueReader reader = {serialised_arguments(value), guesses, .texts = texts};
        texts->count = 0;
        if (read_arguments(&reader, cursor_over(metadata_call_signature(metadata, constructor))))
            return;
        enum_count = MAXIMUM(enum_count, reader.enum_count);
    }
    texts->count = 0;
}
