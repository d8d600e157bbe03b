#include "debug/values/unions.h"

#include "debug/values/access.h"
#include "debug/values/attributes.h"
#include "format/metadata/serialised.h"

/* The numbers of SourceConstructFlags. */
enum {
    CONSTRUCT_SUM_TYPE = 1,
    CONSTRUCT_FIELD = 4,
    CONSTRUCT_UNION_CASE = 8,
    CONSTRUCT_KIND_MASK = 31,
};

/* Whether the owner's CompilationMappingAttribute has this kind. `rest` gets its other arguments.
 */
static bool is_construct(const Metadata *metadata, Token owner, uint32_t kind, Cursor *rest)
{
    uint32_t row = metadata_find_attribute(metadata, owner, "Microsoft.FSharp.Core",
                                           "CompilationMappingAttribute");
    *rest = serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    return (cursor_u32(rest) & CONSTRUCT_KIND_MASK) == kind;
}

static bool belongs_to_case(const Member *member, uint32_t kind, uint64_t tag)
{
    Cursor rest;
    return is_construct(debug_module_metadata(member->module), member_token(member), kind, &rest) &&
           cursor_u32(&rest) == tag && !rest.failed;
}

/* A case may be a class of its own, derived from the union. */
static bool is_union(Session *session, const Type *type)
{
    Cursor ignored;
    TYPE_AND_BASES (each, session, type) {
        Definition definition = type_definition(session, each);
        if (definition.row && is_construct(definition.metadata, definition_token(definition),
                                           CONSTRUCT_SUM_TYPE, &ignored))
            return true;
    }
    return false;
}

static bool has_written_display(Session *session, const Type *type)
{
    DebuggerDisplay display = display_of_type(session, type);
    return display.owner && !span_is(display.value, "{__DebugDisplay(),nq}");
}

/* A case is made by `NewCircle`, or by `get_Dot` if it has no fields. */
static Span name_of_case(Session *session, const Type *type, uint64_t tag)
{
    CLEANUP(vector_deinit) Members methods = {0};
    members_all(session, type, MEMBER_METHOD, (Span){0}, &methods);
    VECTOR_EACH (method, &methods) {
        Span name = method->name;
        if (belongs_to_case(method, CONSTRUCT_UNION_CASE, tag) &&
            (span_take(&name, SPAN("New")) || span_take(&name, SPAN("get_"))))
            return name;
    }
    return (Span){0};
}

Span union_case(const Context *context, const Value *object, Members *fields)
{
    Session *session = context->session;
    Value tag;
    Error ignored;
    if (!is_union(session, object->type) || has_written_display(session, object->type) ||
        !value_get_member(context, object, SPAN("Tag"), &tag, &ignored) ||
        !value_is(&tag, ELEMENT_I4))
        return (Span){0};
    members_all(session, object->type, MEMBER_PROPERTY, (Span){0}, fields);
    VECTOR_REMOVE_IF(field, fields, !belongs_to_case(field, CONSTRUCT_FIELD, tag.bits));
    return name_of_case(session, object->type, tag.bits);
}
