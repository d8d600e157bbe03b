#include "debug/values/text.h"

#include "debug/expressions/template.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/attributes.h"
#include "debug/values/exception.h"
#include "debug/values/items.h"
#include "debug/values/scalar_text.h"
#include "debug/values/simulation.h"
#include "debug/values/time_text.h"
#include "debug/values/type_text.h"
#include "debug/values/unions.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

/* How much of a value is shown. */
typedef struct Limits {
    uint32_t characters; /* Of each string. */
    unsigned items;      /* Fields and elements, in all. */
    unsigned depth;      /* To which structs and arrays are opened. */
    unsigned class_depth;
    bool asks_proxies; /* For the items of a collection. */
} Limits;

static const Limits limits_for[] = {
    [DETAIL_BRIEF] = {60, 0, 0, 0, false},          [DETAIL_ROW] = {4000, 8, 2, 1, false},
    [DETAIL_NORMAL] = {200, 30, 3, 1, true},        [DETAIL_FULL] = {4000, 200, 4, 2, true},
    [DETAIL_COPY] = {UINT32_MAX, 1000, 4, 2, true},
};

typedef struct ValuePrinter {
    Context context;
    Session *session;
    Buffer *text;
    Limits limits;
    bool in_hexadecimal, is_raw, omits_types;
    unsigned depth;
} ValuePrinter;

static void print_value(ValuePrinter *printer, const Value *value);

/* Scalars and strings. */

static bool is_flags_enum(Definition type)
{
    return metadata_find_attribute(type.metadata, definition_token(type), "System",
                                   "FlagsAttribute");
}

/* Names the member with this value; or with a separator, the members that make it up. As in .NET,
 * the larger ones are taken first, and a later one is taken to be larger. */
static bool spell_members(Session *session, Buffer *text, const Value *value, const char *separator)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_declared(session, value->type, MEMBER_FIELD, (Span){0}, &members);
    size_t start = text->size;
    uint64_t unnamed = value->bits;
    for (size_t i = 0; i < members.count; i++) {
        const Member *member = &members.items[separator ? members.count - 1 - i : i];
        if (!(member->flags & FIELD_LITERAL))
            continue;
        uint64_t bits = value_of_field(session, value, member).bits;
        if (separator ? !bits || bits & ~unnamed : bits != value->bits)
            continue;
        if (separator && text->size > start)
            buffer_insert(text, start, span_of(separator));
        buffer_insert(text, start, member->name);
        if (!(unnamed &= ~bits))
            return true;
    }
    text->size = start;
    return false;
}

bool enum_spell(Session *session, Buffer *text, const Value *value, const char *separator)
{
    Definition type = value->type->module ? type_definition(session, value->type) : (Definition){0};
    return type.row && (spell_members(session, text, value, NULL) ||
                        (is_flags_enum(type) && spell_members(session, text, value, separator)));
}

static void print_scalar(ValuePrinter *printer, const Value *value)
{
    if (value->element == ELEMENT_DECIMAL)
        decimal_spell(printer->text, value->decimal);
    else if (!enum_spell(printer->session, printer->text, value, " | "))
        (printer->in_hexadecimal ? scalar_spell_hexadecimal
                                 : scalar_spell)(printer->text, value->element, value->bits);
}

static void print_string(ValuePrinter *printer, const Value *string, char quote)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    value_append_units(&units, string, printer->limits.characters);
    characters_spell(printer->text, buffer_span(&units), quote);
    if (string->length > printer->limits.characters)
        buffer_format(printer->text, "... (%u characters)", string->length);
}

/* Other control characters stay escaped, since a terminal would obey them. */
static void print_verbatim(Buffer *text, const Value *string)
{
    CLEANUP(buffer_deinit) Buffer units = {0};
    value_append_units(&units, string, string->length);
    size_t start = 0;
    for (Cursor cursor = cursor_over(buffer_span(&units)); cursor_remaining(&cursor);) {
        size_t end = units.size - cursor_remaining(&cursor);
        uint16_t unit = cursor_u16(&cursor);
        Cursor ahead = cursor;
        if (unit != '\n' && unit != '\t' && (unit != '\r' || cursor_u16(&ahead) != '\n'))
            continue;
        characters_spell(text, span_make(units.data + start, end - start), 0);
        buffer_fill(text, (uint8_t)unit, unit != '\r');
        start = end + sizeof unit;
    }
    characters_spell(text, buffer_since(&units, start), 0);
}

/* Lists. */

/* Starts the item at `index` of a list, or ends the list with an ellipsis if there is no room. */
static bool begin_item(ValuePrinter *printer, size_t index)
{
    if (index)
        buffer_text(printer->text, ", ");
    if (!printer->limits.items) {
        buffer_text(printer->text, "...");
        return false;
    }
    return true;
}

static void print_inner(ValuePrinter *printer, Value value)
{
    printer->limits.items -= printer->limits.items > 0;
    printer->depth++;
    print_value(printer, &value);
    printer->depth--;
}

static void print_item(ValuePrinter *printer, Items *items, uint32_t index)
{
    Item item = items_at(printer->session, items, index);
    Span name =
        items->is_indexable ? (Span){0} : display_of_type(printer->session, item.value.type).name;
    if (item.key.kind) {
        buffer_char(printer->text, '[');
        printer->limits.items++;
        print_inner(printer, item.key);
        buffer_text(printer->text, "] = ");
    } else if (name.size) {
        template_expand_for(&printer->context, printer->text, &item.value, name);
        buffer_text(printer->text, " = ");
    }
    print_inner(printer, item.value);
}

static void print_dimension(ValuePrinter *printer, Items *items, uint32_t dimension,
                            uint32_t *position)
{
    const ArrayShape *shape = &items->shape;
    uint32_t size = shape->rank > 1 ? shape->sizes[dimension] : items->count;
    buffer_char(printer->text, '{');
    for (uint32_t i = 0; i < size && begin_item(printer, i); i++) {
        if (dimension + 1 < shape->rank)
            print_dimension(printer, items, dimension + 1, position);
        else
            print_item(printer, items, (*position)++);
    }
    buffer_char(printer->text, '}');
}

static void print_items(ValuePrinter *printer, Items *items)
{
    uint32_t position = 0;
    if (items->count && printer->depth < printer->limits.depth) {
        buffer_char(printer->text, ' ');
        print_dimension(printer, items, 0, &position);
    }
}

/* As `new` has it: the sizes come before any brackets of the element type. */
static void print_array(ValuePrinter *printer, const Value *array)
{
    Items items = items_in_fields(printer->session, array);
    CLEANUP(buffer_deinit) Buffer name = {0};
    type_spell(&name, type_inner(array->type), true);
    size_t stem = name.size;
    while (stem && strchr("[,]", name.data[stem - 1]))
        stem--;
    buffer_add(printer->text, span_make(name.data, stem));
    for (uint32_t i = 0; i < items.shape.rank; i++)
        buffer_format(printer->text, "%s%u", i ? ", " : "[", items.shape.sizes[i]);
    buffer_char(printer->text, ']');
    buffer_add(printer->text, buffer_since(&name, stem));
    print_items(printer, &items);
}

static void print_leading_type(ValuePrinter *printer, const Type *type)
{
    if (printer->omits_types)
        return;
    type_spell(printer->text, type, true);
    buffer_char(printer->text, ' ');
}

/* Objects. Each of these functions prints the object and returns true if it is of that kind. */

static bool print_tuple(ValuePrinter *printer, const Value *tuple)
{
    uint32_t size = type_tuple_size(tuple->type);
    if (!size)
        return false;
    buffer_char(printer->text, '(');
    for (uint32_t i = 0; i < size && begin_item(printer, i); i++) {
        if (tuple->type->names && tuple->type->names[i].size)
            buffer_format(printer->text, "%.*s: ", SPAN_ARGS(tuple->type->names[i]));
        print_inner(printer, value_tuple_element(printer->session, tuple, i));
    }
    buffer_char(printer->text, ')');
    return true;
}

/* System.Tuple, which is F#'s. */
static bool print_tuple_object(ValuePrinter *printer, const Value *tuple)
{
    Arena *arena = &printer->session->arena;
    uint32_t size = tuple->type->arguments.count;
    if (size > TUPLE_REST || !type_is(tuple->type, "System", arena_format(arena, "Tuple`%u", size)))
        return false;
    buffer_char(printer->text, '(');
    for (uint32_t i = 0; i < size && begin_item(printer, i); i++)
        print_inner(printer,
                    value_field(printer->session, tuple, arena_format(arena, "m_Item%u", i + 1)));
    buffer_char(printer->text, ')');
    return true;
}

static bool print_pair(ValuePrinter *printer, const Value *pair)
{
    if (!type_is(pair->type, "System.Collections.Generic", "KeyValuePair`2") ||
        !printer->limits.items)
        return false;
    buffer_char(printer->text, '[');
    print_inner(printer, value_field(printer->session, pair, "key"));
    buffer_text(printer->text, ", ");
    print_inner(printer, value_field(printer->session, pair, "value"));
    buffer_char(printer->text, ']');
    return true;
}

/* The framework's own displays for its collections give only the count. */
static bool print_collection(ValuePrinter *printer, const Value *collection)
{
    if (display_of_type(printer->session, collection->type).is_by_user)
        return false;
    Items items = printer->limits.asks_proxies && printer->depth < printer->limits.class_depth
                      ? items_of(&printer->context, collection)
                      : items_in_fields(printer->session, collection);
    if (!items.kind)
        return false;
    print_leading_type(printer, collection->type);
    buffer_format(printer->text, "(%s = %u)", items_are_like_a_span(&items) ? "Length" : "Count",
                  items.count);
    print_items(printer, &items);
    return true;
}

static bool print_exception(ValuePrinter *printer, const Value *object)
{
    if (!type_find_base(printer->session, object->type, "System", "Exception"))
        return false;
    Value message = exception_message(&printer->context, object);
    type_spell(printer->text, object->type, true);
    if (message.kind == VALUE_STRING) {
        buffer_text(printer->text, ": ");
        print_string(printer, &message, 0);
    }
    return true;
}

static void print_method_name(ValuePrinter *printer, Span name)
{
    MethodName source = name_of_method_in_source(name);
    if (span_is(source.host, TOP_LEVEL_METHOD))
        source.host = SPAN("Main");
    Value written = value_of_text(
        printer->session,
        span_of(arena_format(&printer->session->arena, "%.*s%s%.*s", SPAN_ARGS(source.host),
                             source.inner.size ? "." : "", SPAN_ARGS(source.inner))));
    print_string(printer, &written, 0);
}

/* Only reflection knows the name of a method that is generic, or has no metadata. */
static Span name_by_reflection(ValuePrinter *printer, const Value *delegate)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    Value method, name;
    Error ignored;
    if (value_get_member(&printer->context, delegate, SPAN("Method"), &method, &ignored) &&
        value_get_member(&printer->context, &method, SPAN("Name"), &name, &ignored))
        value_append_string(&text, &name);
    return arena_copy(&printer->session->arena, buffer_span(&text));
}

static bool print_delegate(ValuePrinter *printer, const Value *object)
{
    if (!type_find_base(printer->session, object->type, "System", "Delegate"))
        return false;
    Span name = printer->context.calls ? delegate_method_name(printer->session, object) : (Span){0};
    name = name.size ? name : name_by_reflection(printer, object);
    type_spell(printer->text, object->type, true);
    buffer_text(printer->text, " {");
    if (name.size)
        print_method_name(printer, name);
    else
        buffer_text(printer->text, "...");
    buffer_char(printer->text, '}');
    return true;
}

/* As F# writes it: `Dot`, `Circle 1.5`, `Rect (1, 2)`, `Ok (Circle 1.5)`. */
static bool print_union(ValuePrinter *printer, const Value *object)
{
    CLEANUP(vector_deinit) Members fields = {0};
    Span name = union_case(&printer->context, object, &fields);
    if (!name.size)
        return false;
    buffer_format(printer->text, "%.*s%s", SPAN_ARGS(name), fields.count ? " " : "");
    size_t start = printer->text->size;
    if (fields.count && printer->depth >= printer->limits.depth) {
        buffer_text(printer->text, "...");
        return true;
    }
    Value field = {0};
    Error ignored;
    for (size_t i = 0; i < fields.count && begin_item(printer, i); i++) {
        bool is_known = member_get(&printer->context, object, &fields.items[i], &field, &ignored);
        print_inner(printer, is_known ? field : (Value){0});
    }
    Span inner = buffer_since(printer->text, start);
    if (fields.count > 1 || (field.kind == VALUE_OBJECT && span_find(inner, ' ') < inner.size)) {
        buffer_insert(printer->text, start, SPAN("("));
        buffer_char(printer->text, ')');
    }
    return true;
}

static bool print_display(ValuePrinter *printer, const Value *object)
{
    DebuggerDisplay display = display_of_type(printer->session, object->type);
    if (!display.owner)
        return false;
    size_t start = printer->text->size;
    bool is_whole = template_expand_for(&printer->context, printer->text, object, display.value);
    bool had_its_chance = printer->context.calls != CALLS_NONE && display.is_by_user;
    if (!is_whole && !had_its_chance)
        printer->text->size = start;
    return is_whole || had_its_chance;
}

/* The ToString that a compiler gives a record says no more than its fields do. */
bool value_own_to_string(Session *session, const Value *object, MethodInstance *method)
{
    Error ignored;
    return method_find(session, object->type, "ToString", "", method, &ignored) &&
           method->member.owner->element != ELEMENT_OBJECT &&
           !type_is(method->member.owner, "System", "ValueType") &&
           !member_is_generated(&method->member) && member_is_virtual(&method->member);
}

static bool print_own_text(ValuePrinter *printer, const Value *object)
{
    MethodInstance method;
    Value text;
    Error ignored;
    if (printer->context.calls == CALLS_NONE ||
        !value_own_to_string(printer->session, object, &method) ||
        !invoke(&printer->context, &method, object, NULL, &text, &ignored) ||
        text.kind != VALUE_STRING)
        return false;
    buffer_char(printer->text, '{');
    print_string(printer, &text, 0);
    buffer_char(printer->text, '}');
    return true;
}

static bool print_invariant(ValuePrinter *printer, const Value *object)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (!value_spell_invariant(printer->session, &text, object))
        return false;
    buffer_format(printer->text, "{%s}", buffer_string(&text));
    return true;
}

/* A task's own display needs reflection, which a waiting thread cannot do. */
static bool print_task(ValuePrinter *printer, const Value *object)
{
    Value status;
    Error ignored;
    if (!type_find_base(printer->session, object->type, "System.Threading.Tasks", "Task") ||
        !value_get_member(&printer->context, object, SPAN("Status"), &status, &ignored))
        return false;
    const Type *with_result =
        type_find_base(printer->session, object->type, "System.Threading.Tasks", "Task`1");
    type_spell(printer->text, with_result ? with_result : object->type, true);
    buffer_text(printer->text, " (Status = ");
    print_inner(printer, status);
    buffer_char(printer->text, ')');
    return true;
}

/* Compilers mark a property's backing field as never browsable, but it is shown in the property's
 * place. */
static bool is_hidden(const Member *field)
{
    return name_in_source(field->name).role == NAME_INTERNAL ||
           (browsing_of_member(field) == BROWSE_NEVER && !member_is_generated(field));
}

/* Inherited fields come first. */
static void collect_fields(const ValuePrinter *printer, const Type *type, Members *fields)
{
    Session *session = printer->session;
    CLEANUP(vector_deinit) Types types = {0};
    TYPE_AND_BASES (each, session, type)
        VECTOR_PUSH(&types, each);
    while (types.count)
        members_declared(session, types.items[--types.count], MEMBER_FIELD, (Span){0}, fields);
    VECTOR_REMOVE_IF(field, fields,
                     member_is_static(field) || (!printer->is_raw && is_hidden(field)));
}

static Span name_of_field(const Member *field)
{
    SourceName source = name_in_source(field->name);
    if (member_is_generated(field)) /* VB's name for the field behind a property. */
        span_take(&source.name, SPAN("_"));
    return source.role == NAME_PLAIN ? source.name : field->name;
}

/* A backing field is shown under its property's name only with the property's value, since the
 * getter may do more than return the field. If the getter fails, the field is shown under its own
 * name. */
static Value value_to_show(ValuePrinter *printer, const Value *object, const Member *field,
                           Span *name)
{
    Member property;
    Value value;
    Error ignored;
    *name = name_of_field(field);
    if (span_equal(*name, field->name) ||
        !member_resolve(printer->session, field->owner, object->type, *name, &property) ||
        property.kind != MEMBER_PROPERTY)
        return field_get(&printer->context, object, field);
    if (member_get(&printer->context, object, &property, &value, &ignored))
        return value;
    *name = field->name;
    return field_get(&printer->context, object, field);
}

/* A field that a derived type hides is followed by its declaring type. */
static void print_field_name(ValuePrinter *printer, const Members *fields, size_t index, Span name)
{
    const Member *field = &fields->items[index];
    buffer_add(printer->text, name);
    for (const Member *later = field + 1; later < fields->items + fields->count; later++)
        if (later->owner != field->owner && span_equal(name_of_field(later), name)) {
            buffer_format(printer->text, " (%s)",
                          type_text(&printer->session->arena, field->owner));
            return;
        }
}

static bool print_fields(ValuePrinter *printer, const Value *object)
{
    print_leading_type(printer, object->type);
    unsigned deepest =
        type_is_value(object->type) ? printer->limits.depth : printer->limits.class_depth;
    if (printer->depth >= deepest ||
        (!printer->is_raw && proxy_of_type(printer->session, object->type))) {
        buffer_text(printer->text, "{...}");
        return true;
    }
    CLEANUP(vector_deinit) Members fields = {0};
    collect_fields(printer, object->type, &fields);
    buffer_char(printer->text, '{');
    for (size_t i = 0; i < fields.count && begin_item(printer, i); i++) {
        Span name;
        Value value = value_to_show(printer, object, &fields.items[i], &name);
        print_field_name(printer, &fields, i, name);
        buffer_text(printer->text, " = ");
        print_inner(printer, value);
    }
    buffer_char(printer->text, '}');
    return true;
}

static void print_object(ValuePrinter *printer, const Value *object)
{
    static bool (*const ways[])(ValuePrinter *, const Value *) = {
        print_tuple,    print_tuple_object, print_pair,      print_collection,
        print_union,    print_display,      print_exception, print_delegate,
        print_own_text, print_invariant,    print_task,      print_fields};
    for (size_t i = 0; !ways[i](printer, object); i++)
        continue;
}

static void print_value(ValuePrinter *printer, const Value *value)
{
    switch (value->kind) {
    case VALUE_SCALAR:
        if (type_keyword(value->type) || printer->is_raw || !print_display(printer, value))
            print_scalar(printer, value);
        break;
    case VALUE_STRING:
        print_string(printer, value, '"');
        break;
    case VALUE_ARRAY:
        print_array(printer, value);
        break;
    case VALUE_OBJECT:
        print_object(printer, value);
        break;
    default:
        buffer_format(printer->text, value->kind ? "%s" : "<%s>", value_state_word(value));
    }
}

void value_spell(const Context *context, Buffer *text, const Value *value, ValueStyle style)
{
    CallPolicy calls = style.detail == DETAIL_BRIEF ? CALLS_NONE : CALLS_TO_SHOW;
    ValuePrinter printer = {context_limited(context, calls),
                            context->session,
                            text,
                            limits_for[style.detail],
                            style.in_hexadecimal,
                            style.is_raw,
                            style.omits_types,
                            0};
    uint16_t unit = (uint16_t)value->bits;
    if (style.is_verbatim && value->kind == VALUE_STRING)
        print_verbatim(text, value);
    else if (style.without_quotes && value->kind == VALUE_STRING)
        print_string(&printer, value, 0);
    else if (style.without_quotes && value_is(value, ELEMENT_CHAR))
        characters_spell(text, span_make(&unit, sizeof unit), 0);
    else if (style.is_raw && value->kind == VALUE_OBJECT)
        print_fields(&printer, value);
    else
        print_value(&printer, value);
}

void value_spell_type(Buffer *text, const Value *value)
{
    const Type *declared = value_static_type(value);
    if (declared)
        type_spell(text, declared, false);
    if (value->type && !type_equal(value->type, declared) && !type_nullable_of(declared)) {
        buffer_text(text, " {");
        type_spell(text, value->type, false);
        buffer_char(text, '}');
    }
}
