#include "debug/value_text.h"

#include "base/unicode.h"
#include "debug/names.h"
#include "debug/scalar_text.h"

/* How much of a value is shown. */
typedef struct Limits {
    uint32_t characters; /* Of each string. */
    unsigned items;      /* Fields and elements, in all. */
    unsigned depth;      /* To which structs and arrays are opened. */
    unsigned class_depth;
} Limits;

static const Limits limits_for[] = {
    [DETAIL_BRIEF] = {.characters = 60},
    [DETAIL_NORMAL] = {.characters = 200, .items = 30, .depth = 3, .class_depth = 1},
    [DETAIL_FULL] = {.characters = 4000, .items = 200, .depth = 4, .class_depth = 2},
};

typedef struct Printer {
    const Session *session;
    Buffer *text;
    Limits limits;
    unsigned depth;
} Printer;

static void print_content(Printer *printer, const ClrContent *content);

static void print_value(Printer *printer, ClrValue *value)
{
    ClrContent content = clr_value_content(printer->session->process, value);
    print_content(printer, &content);
}

static void print_string(Printer *printer, const ClrContent *string)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    clr_string_read(string, MINIMUM(string->length, printer->limits.characters), &units);
    characters_spell(printer->text, buffer_span(&units), '"');
    if (string->length > printer->limits.characters)
        buffer_format(printer->text, "... (%u characters)", string->length);
}

/* Starts the item at `index` of a list, or ends the list with an ellipsis if there is no room. */
static bool begin_item(Printer *printer, size_t index)
{
    if (index)
        buffer_text(printer->text, ", ");
    if (!printer->limits.items)
        buffer_text(printer->text, "...");
    return printer->limits.items > 0;
}

static void print_item(Printer *printer, ClrValue *value)
{
    printer->limits.items--;
    printer->depth++;
    print_value(printer, value);
    printer->depth--;
}

static void print_dimension(Printer *printer, const ClrContent *array, const ArrayShape *shape,
                            uint32_t dimension, uint32_t *position)
{
    buffer_char(printer->text, '{');
    for (uint32_t i = 0; i < shape->sizes[dimension] && begin_item(printer, i); i++) {
        if (dimension + 1 < shape->rank)
            print_dimension(printer, array, shape, dimension + 1, position);
        else
            print_item(printer, clr_array_element(printer->session->process, array, (*position)++));
    }
    buffer_char(printer->text, '}');
}

/* As `new` has it: the sizes come before any brackets of the element type. */
static void print_array_type(Printer *printer, const ClrContent *array, const ArrayShape *shape)
{
    CLEANUP(vector_deinit) ClrTypes element = {0};
    clr_type_arguments(printer->session->process, array->type, &element);
    CLEANUP(buffer_deinit) Buffer name = {0};
    type_spell(printer->session, &name, element.count ? element.items[0] : NULL, true);
    size_t stem = name.size;
    while (stem && strchr("[,]", name.data[stem - 1]))
        stem--;
    buffer_add(printer->text, span_make(name.data, stem));
    for (uint32_t i = 0; i < shape->rank; i++)
        buffer_format(printer->text, "%s%u", i ? ", " : "[", shape->sizes[i]);
    buffer_char(printer->text, ']');
    buffer_add(printer->text, buffer_since(&name, stem));
}

static void print_array(Printer *printer, const ClrContent *array)
{
    ArrayShape shape = clr_array_shape(array);
    print_array_type(printer, array, &shape);
    uint32_t position = 0;
    if (array->length && printer->depth < printer->limits.depth) {
        buffer_char(printer->text, ' ');
        print_dimension(printer, array, &shape, 0, &position);
    }
}

static bool enum_member(TypeDefinition type, uint32_t field, uint64_t *bits)
{
    uint32_t row =
        metadata_find_first(type.metadata, CONSTANT_PARENT, token_make(TABLE_FIELD, field));
    Span value = metadata_blob(type.metadata, CONSTANT_VALUE, row);
    *bits = 0;
    for (size_t i = 0; i < MINIMUM(value.size, sizeof *bits); i++)
        *bits |= (uint64_t)value.data[i] << 8 * i;
    return row != 0;
}

static bool is_flags_enum(TypeDefinition type)
{
    Token owner = token_make(TABLE_TYPE_DEF, type.row);
    ROWS_EACH (row, metadata_find(type.metadata, CUSTOM_ATTRIBUTE_PARENT, owner))
        if (metadata_type_is(type.metadata, metadata_attribute_type(type.metadata, row), "System",
                             "FlagsAttribute"))
            return true;
    return false;
}

/* Names the member with this value; or with `as_flags`, the members that make it up. */
static bool print_enum_names(Buffer *text, TypeDefinition type, uint64_t value, bool as_flags)
{
    size_t start = text->size;
    uint64_t unnamed = value, bits;
    ROWS_EACH (field, metadata_list(type.metadata, TYPE_DEF_FIELDS, type.row)) {
        if (!enum_member(type, field, &bits) ||
            !(as_flags ? bits & unnamed && !(bits & ~value) : bits == value))
            continue;
        buffer_text(text, text->size > start ? " | " : "");
        buffer_add(text, metadata_string(type.metadata, FIELD_NAME, field));
        unnamed &= ~bits;
        if (!unnamed)
            return true;
    }
    text->size = start;
    return false;
}

static ClrContent only_field(const Printer *printer, const ClrContent *object)
{
    CLEANUP(vector_deinit) Fields fields = {0};
    object_fields(printer->session, object, &fields);
    ClrValue *value =
        fields.count ? object_field_value(printer->session, object, fields.items) : NULL;
    ClrContent content = clr_value_content(printer->session->process, value);
    return content.kind == VALUE_SCALAR ? content : (ClrContent){0};
}

static void print_enum(Printer *printer, const ClrContent *object, TypeDefinition type)
{
    ClrContent number = only_field(printer, object);
    bool named =
        number.kind == VALUE_SCALAR &&
        (print_enum_names(printer->text, type, number.bits, false) ||
         (is_flags_enum(type) && print_enum_names(printer->text, type, number.bits, true)));
    if (!named)
        print_content(printer, &number);
}

static void print_decimal(Printer *printer, const ClrContent *object)
{
    const Session *session = printer->session;
    decimal_spell(printer->text, (uint32_t)object_field_content(session, object, "_flags").bits,
                  (uint32_t)object_field_content(session, object, "_hi32").bits,
                  object_field_content(session, object, "_lo64").bits);
}

static void print_nullable(Printer *printer, const ClrContent *object)
{
    ClrContent content = {.kind = VALUE_NULL};
    if (object_field_content(printer->session, object, "hasValue").bits)
        content = object_field_content(printer->session, object, "value");
    print_content(printer, &content);
}

static void print_fields(Printer *printer, const ClrContent *object)
{
    bool is_struct = clr_type_info(object->type).element == ELEMENT_VALUE_TYPE;
    type_spell(printer->session, printer->text, object->type, true);
    if (printer->depth >= (is_struct ? printer->limits.depth : printer->limits.class_depth)) {
        buffer_text(printer->text, " {...}");
        return;
    }
    CLEANUP(vector_deinit) Fields fields = {0};
    object_fields(printer->session, object, &fields);
    buffer_text(printer->text, " {");
    for (size_t i = 0; i < fields.count && begin_item(printer, i); i++) {
        const Field *field = &fields.items[i];
        SourceName source = name_in_source(field->name);
        buffer_add(printer->text, source.role == NAME_PLAIN ? source.name : field->name);
        buffer_text(printer->text, " = ");
        print_item(printer, object_field_value(printer->session, object, field));
    }
    buffer_char(printer->text, '}');
}

static void print_object(Printer *printer, const ClrContent *object)
{
    const Session *session = printer->session;
    TypeDefinition type = type_definition(session, object->type);
    TypeDefinition base = type_definition(session, clr_type_base(session->process, object->type));
    if (type_is_primitive(type)) {
        ClrContent number = only_field(printer, object);
        print_content(printer, &number);
    } else if (type.row && type_definition_is(base, "System", "Enum")) {
        print_enum(printer, object, type);
    } else if (type_definition_is(type, "System", "Decimal")) {
        print_decimal(printer, object);
    } else if (type_definition_is(type, "System", "Nullable`1")) {
        print_nullable(printer, object);
    } else {
        print_fields(printer, object);
    }
}

static void print_content(Printer *printer, const ClrContent *content)
{
    switch (content->kind) {
    case VALUE_UNAVAILABLE:
        buffer_text(printer->text, "<unavailable>");
        break;
    case VALUE_NULL:
        buffer_text(printer->text, "null");
        break;
    case VALUE_SCALAR:
        scalar_spell(printer->text, content->element, content->bits);
        break;
    case VALUE_STRING:
        print_string(printer, content);
        break;
    case VALUE_ARRAY:
        print_array(printer, content);
        break;
    case VALUE_OBJECT:
        print_object(printer, content);
        break;
    }
}

void value_spell(const Session *session, Buffer *text, ClrValue *value, ValueDetail detail)
{
    Printer printer = {session, text, limits_for[detail], 0};
    print_value(&printer, value);
}

void exception_spell(const Session *session, Buffer *text)
{
    ClrValue *value = clr_thread_exception(session->process, session->stop.thread);
    ClrContent exception = clr_value_content(session->process, value);
    type_spell(session, text, exception.type, false);
    ClrContent message = object_field_content(session, &exception, "_message");
    if (message.kind == VALUE_STRING) {
        CLEANUP(buffer_deinit) Buffer units = {0};
        clr_string_read(&message, MINIMUM(message.length, limits_for[DETAIL_FULL].characters),
                        &units);
        buffer_text(text, ": ");
        utf16_to_utf8(text, buffer_span(&units));
    }
}
