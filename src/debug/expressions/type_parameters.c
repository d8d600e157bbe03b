#include "debug/expressions/type_parameters.h"

#include "debug/session/session_private.h"
#include "format/metadata/flags.h"

static void add_constraints(Session *session, DebugModule *module, uint32_t parameter,
                            const Generics *generics, Types *constraints)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (
        row, metadata_find(metadata, CONSTRAINT_OWNER, token_make(TABLE_GENERIC_PARAM, parameter)))
        VECTOR_PUSH(constraints,
                    type_from_token(&session->arena, module,
                                    metadata_token(metadata, CONSTRAINT_TYPE, row), generics));
}

/* Whether a constraint, or one of its ancestors, has the definition of `other`. */
static bool is_promised(Session *session, const Type *parameter, const Type *other)
{
    CLEANUP(vector_deinit) Types constraints = {0}, ancestors = {0};
    add_constraints(session, parameter->module, token_row(parameter->token), &(Generics){0},
                    &constraints);
    VECTOR_EACH (constraint, &constraints)
        type_ancestors(session, *constraint, &ancestors);
    Definition wanted = type_definition(session, other);
    VECTOR_EACH (ancestor, &ancestors) {
        Definition each = type_definition(session, *ancestor);
        if (each.row && each.module == wanted.module && each.row == wanted.row)
            return true;
    }
    return other->element == ELEMENT_OBJECT;
}

bool type_parameter_is_a(Session *session, const Type *type, const Type *other)
{
    return type_is_a(session, type, other) &&
           (other->parameter || is_promised(session, type->parameter, other));
}

const Type *type_as_argument(Session *session, const Type *type)
{
    if (!type || !type->parameter)
        return type;
    Type *plain = ARENA_NEW(&session->arena, Type, 1);
    *plain = *type;
    plain->parameter = NULL;
    return plain;
}

const Type *type_for_members(Session *session, const Type *type)
{
    if (!type || !type->parameter)
        return type;
    TYPE_AND_BASES (each, session, type_as_argument(session, type))
        if (is_promised(session, type->parameter, each))
            return each;
    return type_primitive(ELEMENT_OBJECT);
}

static bool constraint_allows(Session *session, DebugModule *module, uint32_t parameter,
                              const Type *argument, const Generics *arguments)
{
    uint32_t flags = metadata_number(debug_module_metadata(module), GENERIC_PARAM_FLAGS, parameter);
    if ((flags & GENERIC_REFERENCE_TYPE && type_is_value(argument)) ||
        (flags & GENERIC_VALUE_TYPE && (!type_is_value(argument) || type_nullable_of(argument))))
        return false;
    CLEANUP(vector_deinit) Types constraints = {0};
    add_constraints(session, module, parameter, arguments, &constraints);
    VECTOR_EACH (constraint, &constraints)
        if (!type_is_a(session, argument, *constraint))
            return false;
    return true;
}

bool constraints_allow(Session *session, DebugModule *module, Token method,
                       const Generics *arguments)
{
    Rows parameters = metadata_find(debug_module_metadata(module), GENERIC_PARAM_OWNER, method);
    for (uint32_t i = 0; i < arguments->of_method.count && i < rows_count(parameters); i++)
        if (!constraint_allows(session, module, rows_at(parameters, i),
                               arguments->of_method.items[i], arguments))
            return false;
    return true;
}
