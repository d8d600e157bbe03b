#include "debug/values/catalog.h"

#include "debug/modules/assemblies.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"
#include "target/type.h"

enum {
    DEEPEST_NESTING = 64,
    MOST_ANCESTORS = 1024,
};

static Definition definition_in(DebugModule *module, uint32_t enclosing, Span space, Span name)
{
    uint32_t row = module ? debug_module_find_type(module, enclosing, space, name) : 0;
    return row ? (Definition){module, debug_module_metadata(module), row} : (Definition){0};
}

Definition definition_find(Session *session, DebugModule *near, Span space, Span name)
{
    Definition found = definition_in(near, 0, space, name);
    if (found.row)
        return found;
    VECTOR_EACH (module, &session->modules) {
        Definition each = definition_in(*module, 0, space, name);
        if (each.row && (metadata_number(each.metadata, TYPE_DEF_FLAGS, each.row) &
                         TYPE_VISIBILITY_MASK) == TYPE_PUBLIC)
            return each;
        if (!found.row || (each.row && each.module->is_user_code))
            found = each;
    }
    return found;
}

Definition definition_nested(Definition outer, Span name)
{
    return definition_in(outer.module, outer.row, (Span){0}, name);
}

uint32_t definition_arity(Definition definition)
{
    return definition.row ? rows_count(metadata_find(definition.metadata, GENERIC_PARAM_OWNER,
                                                     definition_token(definition)))
                          : 0;
}

static Definition find_in_assembly(Session *session, Span assembly, Span space, Span name)
{
    for (unsigned depth = 0; assembly.size && depth < DEEPEST_NESTING; depth++) {
        DebugModule *module = session_assembly(session, assembly);
        Definition found = definition_in(module, 0, space, name);
        if (!module || found.row)
            return found;
        assembly = debug_module_forwarded_to(module, space, name);
    }
    return (Definition){0};
}

/* Resolves a TypeRef. If an assembly on the way cannot be found, searches by the type's name
 * alone. */
static Definition resolve(Session *session, const Metadata *metadata, uint32_t row, unsigned depth)
{
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, row);
    Span name = metadata_string(metadata, TYPE_REF_NAME, row);
    if (token_table(scope) == TABLE_TYPE_REF)
        return depth < DEEPEST_NESTING
                   ? definition_nested(resolve(session, metadata, token_row(scope), depth + 1),
                                       name)
                   : (Definition){0};
    Span space = metadata_string(metadata, TYPE_REF_NAMESPACE, row);
    Span assembly = token_table(scope) == TABLE_ASSEMBLY_REF
                        ? metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope))
                        : metadata_string(metadata, ASSEMBLY_NAME, 1);
    Definition found = find_in_assembly(session, assembly, space, name);
    return found.row ? found : definition_find(session, NULL, space, name);
}

Definition definition_in_core(Session *session, const char *space, const char *name)
{
    return definition_in(session_loaded_assembly(session, SPAN("System.Private.CoreLib")), 0,
                         span_of(space), span_of(name));
}

Definition type_definition(Session *session, const Type *type)
{
    if (type_system_name(type) || type_is_array(type))
        return definition_in_core(session, "System",
                                  type_is_array(type) ? "Array" : type_system_name(type));
    if (!type || !type->module)
        return (Definition){0};
    const Metadata *metadata = debug_module_metadata(type->module);
    if (token_table(type->token) == TABLE_TYPE_REF)
        return resolve(session, metadata, token_row(type->token), 0);
    return token_table(type->token) == TABLE_TYPE_DEF && metadata_has(metadata, type->token)
               ? (Definition){type->module, metadata, token_row(type->token)}
               : (Definition){0};
}

static bool extends(Definition definition, const char *system_name)
{
    return definition.row &&
           metadata_type_is(definition.metadata,
                            metadata_token(definition.metadata, TYPE_DEF_EXTENDS, definition.row),
                            "System", system_name);
}

static ElementType element_of(Definition definition)
{
    bool is_value =
        extends(definition, "Enum") ||
        (extends(definition, "ValueType") &&
         !metadata_type_is(definition.metadata, definition_token(definition), "System", "Enum"));
    return is_value ? ELEMENT_VALUE_TYPE : ELEMENT_CLASS;
}

const Type *type_of_definition(Session *session, Definition definition, TypeList arguments)
{
    if (!definition.row)
        return NULL;
    return type_named(&session->arena,
                      (Type){element_of(definition), definition.module,
                             definition_token(definition), .arguments = arguments});
}

const Type *type_core(Session *session, const char *space, const char *name)
{
    return type_of_definition(session, definition_in_core(session, space, name), (TypeList){0});
}

/* The runtime's types. */

const Type *type_from_runtime(Session *session, TargetType *type)
{
    TargetTypeInfo info = target_type_info(type);
    if (!type || type_primitive(info.element))
        return type_primitive(info.element);
    if (info.element == ELEMENT_FUNCTION_POINTER)
        return type_around(&session->arena, ELEMENT_POINTER, type_primitive(ELEMENT_VOID), 1);
    CLEANUP(vector_deinit) TargetTypes arguments = {0};
    target_type_arguments(session->target, type, &arguments);
    Type result = {.element = info.element,
                   .module = session_module(session, info.module),
                   .token = info.definition,
                   .number = info.module ? 0 : MAXIMUM(info.rank, 1),
                   .arguments = type_list_create(&session->arena, (uint32_t)arguments.count),
                   .runtime = type};
    for (size_t i = 0; i < arguments.count; i++)
        result.arguments.items[i] = type_from_runtime(session, arguments.items[i]);
    /* A closure or a state machine has the type parameters of the code that it was made from. */
    if (arguments.count && result.module &&
        type_holds_variables(debug_module_metadata(result.module), token_row(result.token)))
        type_mark_arguments(&session->arena, &result);
    return type_named(&session->arena, result);
}

TargetType *type_to_runtime(Session *session, const Type *type)
{
    if (!type || type->runtime)
        return type ? type->runtime : NULL;
    CLEANUP(vector_deinit) TargetTypes arguments = {0};
    for (uint32_t i = 0; i < type->arguments.count; i++)
        VECTOR_PUSH(&arguments, type_to_runtime(session, type->arguments.items[i]));
    TargetTypeInfo info = {.element = type->element,
                           .rank = type_is_array(type) ? type->number : 0};
    if (type->module || type_keyword(type)) {
        Definition definition = type_definition(session, type);
        if (!definition.row)
            return NULL;
        info = (TargetTypeInfo){element_of(definition), definition.module->handle,
                                definition_token(definition), 0};
    }
    return target_type_compose(session->target, info, &arguments);
}

/* Relations. */

static const Type *related(Session *session, const Type *type, Definition definition, Token token)
{
    return type_from_token(&session->arena, definition.module, token,
                           &(Generics){.of_type = type->arguments});
}

const Type *type_base(Session *session, const Type *type)
{
    Definition definition = type_definition(session, type);
    if (type_is_array(type) || !definition.row)
        return type_of_definition(session, definition, (TypeList){0});
    return related(session, type, definition,
                   metadata_token(definition.metadata, TYPE_DEF_EXTENDS, definition.row));
}

static void add_ancestor(Types *ancestors, const Type *type)
{
    VECTOR_EACH (known, ancestors)
        if (type_equal(*known, type))
            return;
    if (type && ancestors->count < MOST_ANCESTORS)
        VECTOR_PUSH(ancestors, type);
}

void type_ancestors(Session *session, const Type *type, Types *ancestors)
{
    TYPE_AND_BASES (each, session, type)
        add_ancestor(ancestors, each);
    const char *const of_vectors[] = {"IList`1", "IReadOnlyList`1"};
    for (size_t i = 0; type && type->element == ELEMENT_VECTOR && i < COUNT_OF(of_vectors); i++) {
        Definition list = definition_in_core(session, "System.Collections.Generic", of_vectors[i]);
        add_ancestor(ancestors, type_of_definition(session, list, type->arguments));
    }
    for (size_t i = 0; i < ancestors->count; i++) {
        const Type *each = ancestors->items[i];
        Definition definition = type_definition(session, each);
        if (definition.row)
            ROWS_EACH (row, metadata_find(definition.metadata, INTERFACE_IMPL_CLASS,
                                          definition_token(definition)))
                add_ancestor(ancestors, related(session, each, definition,
                                                metadata_token(definition.metadata,
                                                               INTERFACE_IMPL_INTERFACE, row)));
    }
}

static bool is_a(Session *session, const Type *type, const Type *other, unsigned depth);

static bool is_reference_to_a(Session *session, const Type *type, const Type *other, unsigned depth)
{
    return type_equal(type, other) || (!type_is_value(type) && depth < DEEPEST_NESTING &&
                                       is_a(session, type, other, depth + 1));
}

static bool matches_by_variance(Session *session, const Type *type, const Type *other,
                                unsigned depth)
{
    if (!type->arguments.count || type->arguments.count != other->arguments.count ||
        type_is_array(type) || type_is_array(other))
        return type_equal(type, other);
    Definition definition = type_definition(session, type), its = type_definition(session, other);
    if (!definition.row || definition.module != its.module || definition.row != its.row)
        return type_equal(type, other);
    Rows parameters =
        metadata_find(definition.metadata, GENERIC_PARAM_OWNER, definition_token(definition));
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        const Type *ours = type->arguments.items[i], *theirs = other->arguments.items[i];
        uint32_t flags =
            metadata_number(definition.metadata, GENERIC_PARAM_FLAGS, rows_at(parameters, i));
        if (!(flags & GENERIC_COVARIANT       ? is_reference_to_a(session, ours, theirs, depth)
              : flags & GENERIC_CONTRAVARIANT ? is_reference_to_a(session, theirs, ours, depth)
                                              : type_equal(ours, theirs)))
            return false;
    }
    return true;
}

static bool is_a(Session *session, const Type *type, const Type *other, unsigned depth)
{
    if (!type || !other || other->element == ELEMENT_OBJECT)
        return type && other && type->element != ELEMENT_POINTER;
    if (type_is_array(type) && type_is_array(other))
        return type->element == other->element && type->number == other->number &&
               is_reference_to_a(session, type_inner(type), type_inner(other), depth);
    CLEANUP(vector_deinit) Types ancestors = {0};
    type_ancestors(session, type, &ancestors);
    VECTOR_EACH (ancestor, &ancestors)
        if (matches_by_variance(session, *ancestor, other, depth))
            return true;
    return false;
}

bool type_is_a(Session *session, const Type *type, const Type *other)
{
    return type_equal(type, other) || (!type_is_value(other) && is_a(session, type, other, 0));
}

const Type *type_find_base(Session *session, const Type *type, const char *space, const char *name)
{
    TYPE_AND_BASES (each, session, type)
        if (type_is(each, space, name))
            return each;
    return NULL;
}

bool type_is_interface(Session *session, const Type *type)
{
    Definition definition = type_definition(session, type);
    return definition.row &&
           metadata_number(definition.metadata, TYPE_DEF_FLAGS, definition.row) & TYPE_INTERFACE;
}

bool type_is_by_ref_like(Session *session, const Type *type)
{
    Definition definition = type && type->element == ELEMENT_VALUE_TYPE
                                ? type_definition(session, type)
                                : (Definition){0};
    return definition.row &&
           metadata_find_attribute(definition.metadata, definition_token(definition),
                                   "System.Runtime.CompilerServices", "IsByRefLikeAttribute");
}

ElementType type_enum_element(Session *session, const Type *type)
{
    Definition definition = type && type->module ? type_definition(session, type) : (Definition){0};
    if (extends(definition, "Enum"))
        ROWS_EACH (field, metadata_list(definition.metadata, TYPE_DEF_FIELDS, definition.row))
            if (!(metadata_number(definition.metadata, FIELD_FLAGS, field) & FIELD_STATIC))
                return span_at(metadata_blob(definition.metadata, FIELD_SIGNATURE, field), 1);
    return ELEMENT_END;
}
