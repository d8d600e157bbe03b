#include "debug/values/attributes.h"

#include "debug/session/session_private.h"
#include "format/metadata/serialised.h"

#define DIAGNOSTICS "System.Diagnostics"
#define COMPILER_SERVICES "System.Runtime.CompilerServices"

/* Fails at once if the owner has no such attribute. */
static Cursor arguments_of(const Metadata *metadata, Token owner, const char *name)
{
    uint32_t row = metadata_find_attribute(metadata, owner, DIAGNOSTICS, name);
    return serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
}

/* Every named argument of these attributes is a string or a type, and both are written as text. */
static Span named_argument(Cursor named, const char *wanted)
{
    Cursor *arguments = &named;
    for (uint32_t count = cursor_u16(arguments); count-- > 0 && !arguments->failed;) {
        cursor_skip(arguments, 2); /* The field-or-property tag, and the argument's type. */
        Span name = serialised_string(arguments), value = serialised_string(arguments);
        if (span_is(name, wanted))
            return value;
    }
    return (Span){0};
}

/* As reflection writes it: `Name.Space.Outer+Inner, Assembly`. */
static Definition find_serialised(Session *session, DebugModule *near, Span text)
{
    text = span_split(&text, ',');
    text = span_split(&text, '[');
    Span outer = span_split(&text, '+');
    size_t dot = span_find_last(outer, '.');
    Definition found = dot < outer.size ? definition_find(session, near, span_make(outer.data, dot),
                                                          span_skip(outer, dot + 1))
                                        : definition_find(session, near, (Span){0}, outer);
    while (text.size)
        found = definition_nested(found, span_split(&text, '+'));
    return found;
}

static bool is_aimed_at(Session *session, DebugModule *module, Cursor arguments, Definition type)
{
    serialised_string(&arguments);
    Span target = named_argument(arguments, "Target");
    target = target.size ? target : named_argument(arguments, "TargetTypeName");
    Definition found = target.size ? find_serialised(session, module, target) : (Definition){0};
    return found.module == type.module && found.row == type.row;
}

/* An assembly may give such an attribute to any type. */
static Cursor arguments_in_assembly(Session *session, DebugModule *module, Definition type,
                                    const char *name)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (row,
               metadata_find(metadata, CUSTOM_ATTRIBUTE_PARENT, token_make(TABLE_ASSEMBLY, 1))) {
        if (!metadata_type_is(metadata, metadata_attribute_type(metadata, row), DIAGNOSTICS, name))
            continue;
        Cursor arguments =
            serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
        if (is_aimed_at(session, module, arguments, type))
            return arguments;
    }
    return (Cursor){.failed = true};
}

/* The user's own assemblies have the first word. `home` is where the attribute is. */
static Cursor type_arguments_of(Session *session, const Type *type, const char *name,
                                DebugModule **home)
{
    Definition definition = type_definition(session, type);
    Cursor arguments = {.failed = true};
    if (!definition.row)
        return arguments;
    VECTOR_EACH (module, &session->modules)
        if (arguments.failed && (*module)->is_user_code)
            arguments = arguments_in_assembly(session, *home = *module, definition, name);
    if (!arguments.failed)
        return arguments;
    *home = definition.module;
    arguments = arguments_of(definition.metadata, definition_token(definition), name);
    return arguments.failed && !definition.module->is_user_code
               ? arguments_in_assembly(session, definition.module, definition, name)
               : arguments;
}

static DebuggerDisplay read_display(Cursor arguments, const Type *owner, const DebugModule *home)
{
    Span value = serialised_string(&arguments);
    if (arguments.failed)
        return (DebuggerDisplay){0};
    return (DebuggerDisplay){value, named_argument(arguments, "Name"),
                             named_argument(arguments, "Type"), owner, home->is_user_code};
}

DebuggerDisplay display_of_type(Session *session, const Type *type)
{
    TYPE_AND_BASES (each, session, type) {
        DebugModule *home = NULL;
        Cursor arguments = type_arguments_of(session, each, "DebuggerDisplayAttribute", &home);
        if (!arguments.failed)
            return read_display(arguments, each, home);
    }
    return (DebuggerDisplay){0};
}

DebuggerDisplay display_of_member(const Member *member)
{
    return read_display(arguments_of(debug_module_metadata(member->module), member_token(member),
                                     "DebuggerDisplayAttribute"),
                        member->owner, member->module);
}

static Cursor proxy_arguments_of(Session *session, const Type *type, DebugModule **home)
{
    return type_arguments_of(session, type, "DebuggerTypeProxyAttribute", home);
}

const Type *proxy_owner(Session *session, const Type *type)
{
    DebugModule *home;
    TYPE_AND_BASES (each, session, type)
        if (!proxy_arguments_of(session, each, &home).failed)
            return each;
    return NULL;
}

const Type *proxy_of_type(Session *session, const Type *type)
{
    const Type *owner = proxy_owner(session, type);
    if (!owner)
        return NULL;
    DebugModule *home = NULL;
    Cursor arguments = proxy_arguments_of(session, owner, &home);
    Span name = serialised_string(&arguments);
    Definition proxy = find_serialised(session, home, name);
    proxy = proxy.row ? proxy : definition_nested(type_definition(session, owner), name);
    uint32_t arity = definition_arity(proxy), given = owner->arguments.count;
    if (arity && (!given || arity % given))
        return NULL;
    /* A generic proxy within a generic type takes the type arguments once for each. */
    TypeList repeated = type_list_create(&session->arena, arity);
    for (uint32_t i = 0; i < arity; i++)
        repeated.items[i] = owner->arguments.items[i % given];
    return type_of_definition(session, proxy, repeated);
}

uint32_t inline_length_of_type(Session *session, const Type *type)
{
    Definition definition = type_is_value(type) ? type_definition(session, type) : (Definition){0};
    if (!definition.row)
        return 0;
    uint32_t row = metadata_find_attribute(definition.metadata, definition_token(definition),
                                           COMPILER_SERVICES, "InlineArrayAttribute");
    Cursor arguments =
        serialised_arguments(metadata_blob(definition.metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    return cursor_u32(&arguments);
}

Browsing browsing_of_member(const Member *member)
{
    Cursor arguments = arguments_of(debug_module_metadata(member->module), member_token(member),
                                    "DebuggerBrowsableAttribute");
    Browsing browsing = cursor_u32(&arguments);
    return arguments.failed ? BROWSE_COLLAPSED : browsing;
}

bool member_is_generated(const Member *member)
{
    return metadata_find_attribute(debug_module_metadata(member->module), member_token(member),
                                   COMPILER_SERVICES, "CompilerGeneratedAttribute");
}

bool member_is_thread_static(const Member *field)
{
    return metadata_find_attribute(debug_module_metadata(field->module), member_token(field),
                                   "System", "ThreadStaticAttribute");
}

CollectionBuilder builder_of_type(Session *session, const Type *type)
{
    Definition definition = type_definition(session, type);
    if (!definition.row)
        return (CollectionBuilder){0};
    uint32_t row = metadata_find_attribute(definition.metadata, definition_token(definition),
                                           COMPILER_SERVICES, "CollectionBuilderAttribute");
    Cursor arguments =
        serialised_arguments(metadata_blob(definition.metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    Span builder = serialised_string(&arguments), method = serialised_string(&arguments);
    if (arguments.failed)
        return (CollectionBuilder){0};
    Definition found = find_serialised(session, definition.module, builder);
    return (CollectionBuilder){type_of_definition(session, found, (TypeList){0}), method};
}
