/* The extension members that C# 14 adds: properties, static members and operators.
 *
 * Each is a static method of the class around its `extension` block. Which type a static member
 * extends shows only in a marker, which the compiler nests in a type for the block. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/catalog.h"

static Span accessor_name(Evaluator *evaluator, const char *prefix, Span property)
{
    return span_of(il_text(evaluator->context, "%s%.*s", prefix, SPAN_ARGS(property)));
}

/* Matches a marker's type, whose variables are the block's type parameters, with a given one. */
static bool unify(const Type *pattern, const Type *type, TypeList found)
{
    if (pattern->element == ELEMENT_TYPE_VARIABLE && pattern->number < found.count) {
        found.items[pattern->number] = type;
        return true;
    }
    Type alike = *pattern;
    alike.arguments = type->arguments;
    alike.runtime = NULL;
    if (pattern->arguments.count != type->arguments.count || !type_equal(&alike, type))
        return false;
    for (uint32_t i = 0; i < type->arguments.count; i++)
        if (!unify(pattern->arguments.items[i], type->arguments.items[i], found))
            return false;
    return true;
}

static bool block_extends(Session *session, Definition block, const Type *type, TypeList *arguments)
{
    *arguments = type_list_create(&session->arena, definition_arity(block));
    ROWS_EACH (marker, metadata_all(block.metadata, TABLE_TYPE_DEF))
        if (metadata_enclosing_type(block.metadata, marker) == block.row)
            ROWS_EACH (method, metadata_list(block.metadata, TYPE_DEF_METHODS, marker)) {
                TypeList taken =
                    signature_of_method(&session->arena, block.module, method, &(Generics){0})
                        .parameters;
                if (taken.count == 1 &&
                    unify(type_without_by_ref(taken.items[0]), type, *arguments))
                    return true;
            }
    return false;
}

/* Whether a block of the method's class declares it as a static member of the type. */
static bool extends(Session *session, const Member *method, const Type *type, TypeList *arguments)
{
    Definition owner = type_definition(session, method->owner), block = owner;
    Member declared;
    for (block.row = 1; block.row <= owner.metadata->rows[TABLE_TYPE_DEF]; block.row++)
        if (metadata_enclosing_type(block.metadata, block.row) == owner.row &&
            member_find(session, type_of_definition(session, block, (TypeList){0}), MEMBER_METHOD,
                        method->name, &declared) &&
            member_is_static(&declared) && block_extends(session, block, type, arguments))
            return true;
    return false;
}

/* Also gives the block's type arguments, if the methods take no others. */
static void find_statics(Evaluator *evaluator, const Type *type, Span name, Members *methods,
                         TypeList *arguments)
{
    Session *session = evaluator->session;
    scope_find_in_extension_classes(evaluator->scope, name, methods);
    TypeList found = {0}, each;
    VECTOR_REMOVE_IF(method, methods,
                     !(extends(session, method, type, &each) && (found = each, true)));
    if (methods->count && !arguments->count &&
        method_instantiate(session, methods->items, (TypeList){0}).signature.generic_count ==
            found.count)
        *arguments = found;
}

bool call_static_extension(Evaluator *evaluator, const Type *type, Span name,
                           const Arguments *arguments, Value *result, bool *is_found)
{
    CLEANUP(vector_deinit) Members methods = {0};
    Arguments all = *arguments;
    find_statics(evaluator, type, name, &methods, &all.types);
    *is_found = methods.count;
    return !methods.count || call_best(evaluator, name, &methods, NULL, &all, result);
}

/* The setter takes what the getter does, and then the value. Null if there is none. */
static const Setter *find_setter(Evaluator *evaluator, Span property, const MethodInstance *getter,
                                 const Value *arguments)
{
    Session *session = evaluator->session;
    uint32_t count = getter->signature.parameters.count;
    CLEANUP(vector_deinit) Members methods = {0};
    members_declared(session, getter->member.owner, MEMBER_METHOD,
                     accessor_name(evaluator, "set_", property), &methods);
    VECTOR_EACH (method, &methods) {
        Setter *setter = ARENA_NEW(&session->arena, Setter, 1);
        setter->method = method_instantiate(session, method, getter->type_arguments);
        TypeList taken = setter->method.signature.parameters;
        if (taken.count != count + 1 ||
            (count && !type_equal(taken.items[0], getter->signature.parameters.items[0])))
            continue;
        setter->arguments = ARENA_NEW(&session->arena, Value, taken.count);
        setter->arguments[0] = arguments[0];
        return setter;
    }
    return NULL;
}

bool use_extension_property(Evaluator *evaluator, const Node *node, const Meaning *owner,
                            Meaning *meaning, bool *is_found)
{
    CLEANUP(vector_deinit) Members getters = {0};
    Span name = accessor_name(evaluator, "get_", node->name);
    Value receiver = owner->value;
    Arguments arguments = {&receiver, owner->kind == MEANS_VALUE, .has_receiver = true};
    Choice choice;
    if (arguments.count)
        scope_find_in_extension_classes(evaluator->scope, name, &getters);
    else
        find_statics(evaluator, owner->type, name, &getters, &arguments.types);
    *is_found = overload_choose(evaluator->session, &getters, &arguments, &choice) == FIT_ONE;
    if (!*is_found)
        return true;
    const Value *values = overload_bind(evaluator->context, &choice, &arguments, evaluator->error);
    if (!values)
        return false;
    const Setter *setter = find_setter(evaluator, node->name, &choice.method, values);
    *meaning = (Meaning){.value = value_sketched(choice.method.signature.result)};
    if (!(is_only_set(evaluator, node) && setter) &&
        !call_method(evaluator->context, &choice.method, NULL, values, &meaning->value,
                     evaluator->error))
        return false;
    meaning->value.setter = setter;
    return true;
}

/* An extension operator counts only where no other applies. */
bool apply_operator(Evaluator *evaluator, Operator operation, Value *operands, Value *result)
{
    uint32_t count = operator_arity(operation);
    Value probes[] = {operands[0], operands[count - 1]};
    Arguments arguments = {operands, .count = count};
    Span name = span_of(operator_infos[operation].method);
    CLEANUP(vector_deinit) Members methods = {0};
    Operation own;
    Choice choice;
    if (name.size && !(value_is_number(probes) && value_is_number(&probes[1])) &&
        operator_choose(evaluator->session, operation, probes, &own) == FIT_NONE)
        scope_find_in_extension_classes(evaluator->scope, name, &methods);
    if (overload_choose(evaluator->session, &methods, &arguments, &choice) == FIT_ONE)
        return overload_call(evaluator->context, &choice, NULL, &arguments, result,
                             evaluator->error);
    return count == 1
               ? operate_unary(evaluator->context, operation, operands[0], result, evaluator->error)
               : operate_binary(evaluator->context, operation, operands[0], operands[1], result,
                                evaluator->error);
}
