/* The rows of fields, methods, parameters, events and properties. */
#include "format/metadata/flags.h"
#include "syntax/twins.h"
#include "text/asm/link/linker.h"

Span unmarked_name(const Linker *linker, const Declared *member)
{
    bool may_be_marked =
        !(member->flags & MEMBER_ACCESS_MASK) || is_exact_at(linker->program, member->place);
    return may_be_marked ? name_without_twin_mark(member->name) : member->name;
}

static void define_field(Linker *linker, Field *field)
{
    Builder *tables = &linker->tables;
    field->signature_blob = builder_blob(tables, resolve_signature(linker, field->signature));
    uint32_t implied = (has_marshal(&field->is) ? FIELD_HAS_MARSHAL : 0) |
                       (has_constant(&field->is) ? FIELD_HAS_DEFAULT : 0) |
                       (field->data_label.size ? FIELD_HAS_RVA : 0);
    field->is.token =
        ADD_ROW(tables, TABLE_FIELD, final_flags(&field->is, implied), 0, field->signature_blob);
    if (field->has_offset)
        ADD_ROW(tables, TABLE_FIELD_LAYOUT, field->offset, field->is.token);
    if (field->data_label.size) {
        const DataItem *item = find_data(linker, field->data_label, field->is.place);
        VECTOR_PUSH(&linker->field_items, item);
        ADD_ROW(tables, TABLE_FIELD_RVA, 0, field->is.token); /* The address comes later. */
    }
}

static void define_parameters(Linker *linker, Method *method)
{
    uint32_t sequence = 0;
    LIST_EACH (parameter, &method->parameters) {
        Declared *declared = &parameter->is;
        uint32_t implied = (has_marshal(declared) ? PARAM_HAS_MARSHAL : 0) |
                           (has_constant(declared) ? PARAM_HAS_DEFAULT : 0);
        method->has_parameter_extras |= declared->extras != NULL;
        Span name = parameter->is_unnamed ? (Span){0} : declared->name;
        if (name.size || declared->flags || declared->extras || method->extra_parameters.count ||
            token_keeper_has_blank_parameter(&linker->arrangement.tokens, method->is.token,
                                             sequence))
            declared->token =
                ADD_ROW(&linker->tables, TABLE_PARAM, final_flags(declared, implied), sequence, 0);
        sequence++;
    }
    LIST_EACH (extra, &method->extra_parameters)
        ADD_ROW(&linker->tables, TABLE_PARAM, extra->is.flags, extra->sequence,
                builder_string(&linker->tables, extra->is.name));
}

static void define_method(Linker *linker, Method *method)
{
    Builder *tables = &linker->tables;
    method->signature_blob = builder_blob(tables, resolve_signature(linker, method->signature));
    uint32_t implied = has_security(linker, &method->is) ? METHOD_HAS_SECURITY : 0;
    method->is.token = ADD_ROW(tables, TABLE_METHOD, method->raw_address, method->impl_flags,
                               final_flags(&method->is, implied), 0, method->signature_blob,
                               tables->rows[TABLE_PARAM] + 1);
    define_parameters(linker, method);
    const Pinvoke *pinvoke = method->pinvoke;
    if (pinvoke) {
        Span name = pinvoke->has_name ? pinvoke->name : unmarked_name(linker, &method->is);
        Token library = module_ref_token(linker, pinvoke->library);
        ADD_ROW(tables, TABLE_IMPL_MAP, pinvoke->flags, method->is.token,
                builder_string(tables, name), library);
    }
    if (method->entry_point)
        note_entry_point(linker, method->is.token, method->entry_point);
}

/* Another thread may have parsed the head, so it is seldom in this core's cache. */
static void prefetch_head(const Method *method)
{
    if (!method)
        return;
    prefetch(method->next);
    prefetch(method->parameters.first);
    prefetch(method->parameters.last);
    prefetch(method->signature.data);
}

void define_members(Linker *linker, Class *class)
{
    LIST_EACH (field, &class->fields)
        define_field(linker, field);
    LIST_EACH (method, &class->methods) {
        prefetch_head(method->next);
        define_method(linker, method);
    }
}

static bool is_method_of(const Class *class, Token method)
{
    return class->methods.count && method - class->methods.first->is.token < class->methods.count;
}

static void link_overrides(Linker *linker, const Class *class, const Overrides *overrides,
                           Token method)
{
    LIST_EACH (override, overrides) {
        Token body =
            override->body ? resolve_for(linker, override->body, METHOD_IMPL_BODY) : method;
        /* `ilk dis` writes a class's own method here only if the row named it by a MemberRef. */
        if (override->body && is_exact_at(linker->program, override->place) &&
            is_method_of(class, body))
            body = resolve_by_reference(linker, override->body, METHOD_IMPL_BODY);
        const Token overridden[] = {
            class->is.token, resolve_for(linker, override->declaration, METHOD_IMPL_DECLARATION)};
        MapEntry *earlier = map_insert(&linker->overrides, MAP_KEY(overridden));
        if (earlier->value && earlier->value != body && overridden[1])
            LINK_WARNING(
                linker, override->place,
                "another method of `%.*s` overrides `%.*s` too, so the class will not load",
                SPAN_ARGS(class->is.name), SPAN_ARGS(override->declaration->name));
        earlier->value = body;
        ADD_ROW(&linker->tables, TABLE_METHOD_IMPL, class->is.token, body, overridden[1]);
    }
}

void link_members(Linker *linker, const Class *class)
{
    LIST_EACH (field, &class->fields)
        link_extras(linker, &field->is);
    LIST_EACH (method, &class->methods) {
        link_extras(linker, &method->is);
        if (method->has_parameter_extras)
            LIST_EACH (parameter, &method->parameters)
                link_extras(linker, &parameter->is);
        link_overrides(linker, class, &method->overrides, method->is.token);
    }
    link_overrides(linker, class, &class->overrides, 0);
}

/* An accessor may be written without its class. */
static void link_accessor(Linker *linker, const Class *class, const Accessor *accessor, Token owner)
{
    Reference *named = accessor->method;
    Token method = named->kind == REFERENCE_METHOD && !named->parent
                       ? (Token)member_entry(linker, class->is.token, named->name,
                                             resolve_signature(linker, named->signature))
                             ->value
                       : resolve_if_present(linker, named);
    if (token_table(method) == TABLE_METHOD)
        ADD_ROW(&linker->tables, TABLE_METHOD_SEMANTICS, accessor->kind, method, owner);
    else
        diagnose(linker->diagnostics, accessor->place, SEVERITY_WARNING,
                 "this text has no method `%.*s` with this signature, so the accessor is dropped",
                 SPAN_ARGS(named->name));
}

static void link_association(Linker *linker, const Class *class, Association *association,
                             Table table)
{
    Builder *tables = &linker->tables;
    Declared *declared = &association->is;
    uint32_t type = table == TABLE_EVENT
                        ? resolve_for(linker, association->type, EVENT_TYPE)
                        : builder_blob(tables, resolve_signature(linker, association->signature));
    declared->token = ADD_ROW(
        tables, table, final_flags(declared, has_constant(declared) ? PROPERTY_HAS_DEFAULT : 0),
        builder_string(tables, declared->name), type);
    link_extras(linker, declared);
    LIST_EACH (accessor, &association->accessors)
        link_accessor(linker, class, accessor, declared->token);
}

static void link_associations_of(Linker *linker, const Class *class, Table table)
{
    const Associations *list = table == TABLE_EVENT ? &class->events : &class->properties;
    if (!list->count || list->first->is.token)
        return;
    ADD_ROW(&linker->tables, table == TABLE_EVENT ? TABLE_EVENT_MAP : TABLE_PROPERTY_MAP,
            class->is.token, linker->tables.rows[table] + 1);
    LIST_EACH (association, list)
        link_association(linker, class, association, table);
}

static void link_in_order(Linker *linker, const ReferenceList *order, Table table)
{
    VECTOR_EACH (name, order) {
        const Class *class = find_ordered_class(linker, *name);
        if (class)
            link_associations_of(linker, class, table);
    }
    VECTOR_EACH (class, &linker->classes)
        link_associations_of(linker, *class, table);
}

void link_associations(Linker *linker)
{
    link_in_order(linker, &linker->program->event_order, TABLE_EVENT);
    link_in_order(linker, &linker->program->property_order, TABLE_PROPERTY);
}
