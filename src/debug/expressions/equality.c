/* `=` and `<>` in frames of VB and F#. Each compares as its own language does, which is not always
 * as C#'s `==` does. */
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"

static bool is_string_or_nothing(const Value *value)
{
    return value->kind == VALUE_STRING ||
           (value->kind == VALUE_NULL && !type_nullable_of(value->declared));
}

/* The compiler marks each type in a file that has `Option Compare Text`. */
static bool compares_text_by_culture(const Evaluator *evaluator)
{
    VECTOR_EACH (type, &evaluator->scope->enclosing) {
        Definition definition = type_definition(evaluator->session, *type);
        if (definition.row && metadata_find_attribute(
                                  definition.metadata, definition_token(definition),
                                  "Microsoft.VisualBasic.CompilerServices", "OptionTextAttribute"))
            return true;
    }
    return false;
}

/* A string that is Nothing equals an empty one. */
static bool compare_strings_as_vb(Evaluator *evaluator, Operator operation, const Value operands[2],
                                  Value *result)
{
    if (compares_text_by_culture(evaluator))
        return FAIL(evaluator->error, "comparing strings under Option Compare Text is not "
                                      "supported; use '==' or String.Equals");
    Value strings[2];
    for (size_t i = 0; i < COUNT_OF(strings); i++) {
        strings[i] = operands[i].type ? operands[i] : value_of_text(evaluator->session, SPAN(""));
        strings[i].declared = NULL;
    }
    return operate_binary(evaluator->context, operation, strings[0], strings[1], result,
                          evaluator->error);
}

/* An Object is compared by what it holds, and an empty nullable makes the result Nothing. */
static bool compare_as_vb(Evaluator *evaluator, Operator operation, Value operands[2],
                          Value *result)
{
    if (is_string_or_nothing(&operands[0]) && is_string_or_nothing(&operands[1]) &&
        (operands[0].type || operands[1].type))
        return compare_strings_as_vb(evaluator, operation, operands, result);
    for (size_t i = 0; i < 2; i++) {
        const Value *other = &operands[1 - i];
        bool is_object = operands[i].declared && operands[i].declared->element == ELEMENT_OBJECT;
        if (operands[i].kind != VALUE_NULL) {
            operands[i].declared = is_object ? NULL : operands[i].declared;
        } else if (type_nullable_of(operands[i].declared) && value_static_type(other)) {
            *result = (Value){VALUE_NULL, .declared = type_nullable(
                                              evaluator->session, type_primitive(ELEMENT_BOOLEAN))};
            return true;
        } else if (is_object && type_is_value(other->type) &&
                   !value_default(evaluator->context, other->type, &operands[i],
                                  evaluator->error)) {
            return false;
        }
    }
    return operate_binary(evaluator->context, operation, operands[0], operands[1], result,
                          evaluator->error);
}

/* Whether the value is a number, enum or string whose declared type is its run-time type. */
static bool is_plain(const Value *value)
{
    return value->kind <= VALUE_STRING &&
           type_equal(value->type, type_without_nullable(value_static_type(value)));
}

/* Records, unions, tuples, lists and arrays are equal by their contents, which only F#'s own
 * library can judge. */
static bool compare_as_fsharp(Evaluator *evaluator, Operator operation, Value operands[2],
                              Value *result)
{
    const Value *left = &operands[0], *right = &operands[1];
    if (left->kind == VALUE_NULL || right->kind == VALUE_NULL) {
        *result = value_scalar(ELEMENT_BOOLEAN,
                               (left->kind == right->kind) == (operation == OPERATOR_EQUAL));
        return true;
    }
    if (is_plain(left) && is_plain(right))
        return operate_binary(evaluator->context, operation, *left, *right, result,
                              evaluator->error);
    Member member;
    const Type *primitives = scope_find_type_in(evaluator->scope, SPAN("Microsoft.FSharp.Core"),
                                                SPAN("LanguagePrimitives"), (TypeList){0});
    if (!member_find(evaluator->session, primitives, MEMBER_METHOD, SPAN("GenericEquality"),
                     &member))
        return FAIL(evaluator->error,
                    "comparing objects as F# does needs FSharp.Core, which is not "
                    "loaded; use '==' or Equals");
    TypeList types = type_list_create(&evaluator->session->arena, 1);
    types.items[0] = type_primitive(ELEMENT_OBJECT);
    MethodInstance method = method_instantiate(evaluator->session, &member, types);
    if (method.signature.parameters.count != 2)
        return FAIL(evaluator->error, "this FSharp.Core cannot compare objects");
    if (!invoke(evaluator->context, &method, NULL, operands, result, evaluator->error))
        return false;
    *result = value_scalar(ELEMENT_BOOLEAN, result->bits == (operation == OPERATOR_EQUAL));
    return true;
}

bool meaning_of_equality(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value operands[2];
    if (evaluator->context->only_types) {
        meaning->value = value_sketched(type_primitive(ELEMENT_BOOLEAN));
        return true;
    }
    return operand_of(evaluator, node->left, &operands[0]) &&
           operand_of(evaluator, node->right, &operands[1]) &&
           (evaluator->scope->language == GUID_FSHARP ? compare_as_fsharp : compare_as_vb)(
               evaluator, node->operation, operands, &meaning->value);
}
