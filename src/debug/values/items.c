#include "debug/values/items.h"

#include "debug/values/access.h"
#include "debug/values/attributes.h"

#define COLLECTIONS "System.Collections.Generic"

static Items items_of_array(Value array, uint32_t count)
{
    if (array.kind != VALUE_ARRAY)
        return (Items){0};
    return (Items){ITEMS_OF_ARRAY, MINIMUM(count, array.length), array, value_shape(&array),
                   .is_indexable = true};
}

static Items items_of_table(Session *session, const Value *table, ItemsKind kind)
{
    Value entries = value_field(session, table, "_entries");
    uint32_t used = (uint32_t)value_field(session, table, "_count").bits;
    uint32_t freed = (uint32_t)value_field(session, table, "_freeCount").bits;
    if (!entries.kind || freed > used || used > entries.length)
        return (Items){0};
    return (Items){kind, used - freed, entries, .is_indexable = kind == ITEMS_OF_DICTIONARY,
                   .has_gaps = freed};
}

static Items items_of_span(Session *session, const Value *span)
{
    Value length = value_field(session, span, "_length");
    if (!value_is(&length, ELEMENT_I4) || (int64_t)length.bits < 0)
        return (Items){0};
    return (Items){ITEMS_OF_SPAN, (uint32_t)length.bits, value_field(session, span, "_reference"),
                   .is_indexable = true};
}

static Items items_inline(Session *session, const Value *array, uint32_t length)
{
    CLEANUP(vector_deinit) Members fields = {0};
    members_declared(session, array->type, MEMBER_FIELD, (Span){0}, &fields);
    VECTOR_EACH (field, &fields)
        if (!member_is_static(field))
            return (Items){ITEMS_INLINE, length, value_of_field(session, array, field),
                           .is_indexable = true};
    return (Items){0};
}

static Items items_of_expando(Session *session, const Value *expando)
{
    Value data = value_field(session, expando, "_data");
    Value class = value_field(session, &data, "Class");
    Items items = {ITEMS_OF_EXPANDO, .source = value_field(session, &data, "_dataArray"),
                   .keys = value_field(session, &class, "_keys")};
    Value marker = value_field(session, expando, "Uninitialized");
    items.removed = value_address(&marker);
    if (items.keys.kind != VALUE_ARRAY || items.keys.length > items.source.length)
        return (Items){0};
    items.count =
        MINIMUM((uint32_t)value_field(session, expando, "_count").bits, items.keys.length);
    return items;
}

static Item expando_member_at(Session *session, const Items *items, uint32_t index)
{
    for (uint32_t slot = 0; slot < items->keys.length; slot++) {
        Value value = value_element(session, &items->source, slot);
        if ((value.kind != VALUE_OBJECT || value_address(&value) != items->removed) && !index--)
            return (Item){value, value_element(session, &items->keys, slot)};
    }
    return (Item){0};
}

/* The types that the C# compiler makes up for a collection expression. */
static Items items_of_wrapper(Session *session, const Value *wrapper)
{
    if (type_is(wrapper->type, "", "<>z__ReadOnlySingleElementList`1"))
        return (Items){ITEMS_OF_ONE, 1, value_field(session, wrapper, "_item"),
                       .is_indexable = true};
    if (!type_is(wrapper->type, "", "<>z__ReadOnlyArray`1") &&
        !type_is(wrapper->type, "", "<>z__ReadOnlyList`1"))
        return (Items){0};
    Value wrapped = value_field(session, wrapper, "_items");
    return wrapped.kind == VALUE_ARRAY || type_is(wrapped.type, COLLECTIONS, "List`1")
               ? items_in_fields(session, &wrapped)
               : (Items){0};
}

static bool asks_for_its_own_view(Session *session, const Type *type)
{
    const Type *proxy = proxy_of_type(session, type);
    return proxy && proxy->module && !debug_module_is_precompiled(proxy->module);
}

Items items_in_fields(Session *session, const Value *collection)
{
    if (collection->kind != VALUE_OBJECT)
        return items_of_array(*collection, UINT32_MAX);
    uint32_t inline_length = inline_length_of_type(session, collection->type);
    if (inline_length)
        return items_inline(session, collection, inline_length);
    TYPE_AND_BASES (type, session, collection->type) {
        Value base = *collection;
        base.type = type;
        if (type_is(type, "System", "Span`1") || type_is(type, "System", "ReadOnlySpan`1"))
            return items_of_span(session, &base);
        if (type_is(type, COLLECTIONS, "List`1"))
            return items_of_array(value_field(session, &base, "_items"),
                                  (uint32_t)value_field(session, &base, "_size").bits);
        if (type_is(type, COLLECTIONS, "Dictionary`2"))
            return items_of_table(session, &base, ITEMS_OF_DICTIONARY);
        if (type_is(type, COLLECTIONS, "HashSet`1"))
            return items_of_table(session, &base, ITEMS_OF_SET);
        if (type_is(type, "System.Dynamic", "ExpandoObject"))
            return items_of_expando(session, &base);
        if (asks_for_its_own_view(session, type))
            break;
    }
    return items_of_wrapper(session, collection);
}

bool value_proxy_constructor(Session *session, const Value *value, Member *constructor)
{
    CLEANUP(vector_deinit) Members constructors = {0};
    if (value->kind == VALUE_OBJECT)
        members_declared(session, proxy_of_type(session, value->type), MEMBER_METHOD, SPAN(".ctor"),
                         &constructors);
    VECTOR_EACH (member, &constructors) {
        TypeList parameters =
            method_instantiate(session, member, (TypeList){0}).signature.parameters;
        if (parameters.count == 1 && type_is_a(session, value->type, parameters.items[0])) {
            *constructor = *member;
            return true;
        }
    }
    return false;
}

static bool make_proxy(const Context *context, const Value *value, Value *proxy)
{
    Member constructor;
    Error ignored;
    return value_proxy_constructor(context->session, value, &constructor) &&
           member_get(context, value, &constructor, proxy, &ignored);
}

Items items_of(const Context *context, const Value *collection)
{
    Session *session = context->session;
    Items items = items_in_fields(session, collection);
    if (items.kind || collection->kind != VALUE_OBJECT)
        return items;
    const Type *proxy = proxy_of_type(session, collection->type);
    CLEANUP(vector_deinit) Members members = {0};
    members_all(session, proxy ? proxy : collection->type, MEMBER_FIELD | MEMBER_PROPERTY,
                (Span){0}, &members);
    VECTOR_EACH (member, &members) {
        Value owner = *collection, hidden;
        Error ignored;
        if (!items.kind && browsing_of_member(member) == BROWSE_ROOT_HIDDEN &&
            (!proxy || make_proxy(context, collection, &owner)) &&
            member_get(context, &owner, member, &hidden, &ignored))
            items = items_in_fields(session, &hidden);
    }
    items.is_indexable = false;
    return items;
}

/* A free entry has a link below -1. */
static Value entry_at(Session *session, Items *items, uint32_t index)
{
    if (!items->has_gaps)
        return value_element(session, &items->source, index);
    if (index < items->next_index)
        items->next_index = items->next_entry = 0;
    const char *link = items->kind == ITEMS_OF_SET ? "Next" : "next";
    while (items->next_entry < items->source.length) {
        Value entry = value_element(session, &items->source, items->next_entry++);
        if ((int64_t)value_field(session, &entry, link).bits >= -1 && items->next_index++ == index)
            return entry;
    }
    return (Value){0};
}

Item items_at(Session *session, Items *items, uint32_t index)
{
    const Value *source = &items->source;
    if (items->kind == ITEMS_OF_ARRAY)
        return (Item){.value = value_element(session, source, index)};
    if (items->kind == ITEMS_OF_ONE)
        return (Item){.value = *source};
    if (items->kind == ITEMS_INLINE)
        return (Item){.value = value_inline_element(session, source, index)};
    if (items->kind == ITEMS_OF_SPAN)
        return (Item){.value = value_span_element(session, source, index)};
    if (items->kind == ITEMS_OF_EXPANDO)
        return expando_member_at(session, items, index);
    Value entry = entry_at(session, items, index);
    if (items->kind == ITEMS_OF_DICTIONARY)
        return (Item){value_field(session, &entry, "value"), value_field(session, &entry, "key")};
    Item item = {.value = value_field(session, &entry, "Value")};
    item.value.variable = NULL; /* Read-only, as its position depends on its hash. */
    return item;
}

void items_spell_index(Buffer *text, const Items *items, uint32_t index)
{
    const ArrayShape *shape = &items->shape;
    size_t start = text->size;
    for (uint32_t dimension = MAXIMUM(shape->rank, 1); dimension-- > 0;) {
        uint32_t size = dimension ? MAXIMUM(shape->sizes[dimension], 1) : UINT32_MAX;
        CLEANUP(buffer_deinit) Buffer part = {0};
        buffer_text(&part, dimension ? ", " : "[");
        buffer_decimal(&part, (int64_t)(index % size) + shape->lower_bounds[dimension]);
        buffer_insert(text, start, buffer_span(&part));
        index /= size;
    }
    buffer_char(text, ']');
}
