/* Operators. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/number.h"
#include "debug/expressions/user_conversion.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"

#define NEGATED "\nldc.i4.0\nceq"

/* The instructions for signed integers, for unsigned ones, and for reals. */
static const char *const instructions[OPERATOR_COUNT][3] = {
    [OPERATOR_PLUS] = {"", "", ""},
    [OPERATOR_NEGATE] = {"neg", "neg", "neg"},
    [OPERATOR_NOT] = {NEGATED, NEGATED},
    [OPERATOR_COMPLEMENT] = {"not", "not"},
    [OPERATOR_OR] = {"or", "or"},
    [OPERATOR_XOR] = {"xor", "xor"},
    [OPERATOR_AND] = {"and", "and"},
    [OPERATOR_EQUAL] = {"ceq", "ceq", "ceq"},
    [OPERATOR_NOT_EQUAL] = {"ceq" NEGATED, "ceq" NEGATED, "ceq" NEGATED},
    [OPERATOR_SHIFT_LEFT] = {"shl", "shl"},
    [OPERATOR_SHIFT_UNSIGNED] = {"shr.un", "shr.un"},
    [OPERATOR_SHIFT_RIGHT] = {"shr", "shr.un"},
    [OPERATOR_AT_MOST] = {"cgt" NEGATED, "cgt.un" NEGATED, "cgt.un" NEGATED},
    [OPERATOR_AT_LEAST] = {"clt" NEGATED, "clt.un" NEGATED, "clt.un" NEGATED},
    [OPERATOR_LESS] = {"clt", "clt.un", "clt"},
    [OPERATOR_GREATER] = {"cgt", "cgt.un", "cgt"},
    [OPERATOR_ADD] = {"add", "add", "add"},
    [OPERATOR_SUBTRACT] = {"sub", "sub", "sub"},
    [OPERATOR_MULTIPLY] = {"mul", "mul", "mul"},
    [OPERATOR_DIVIDE] = {"div", "div.un", "div"},
    [OPERATOR_REMAINDER] = {"rem", "rem.un", "rem"},
};

static const char *instructions_for(const Context *context, Operator operation, ElementType element)
{
    bool is_real = element == ELEMENT_R4 || element == ELEMENT_R8;
    bool is_unsigned = !is_real && !element_is_signed(element);
    const char *plain = instructions[operation][is_real ? 2 : is_unsigned];
    if (operator_shifts(operation))
        return il_text(context, "ldc.i4 %d\nand\n%s", element_size(element) == 4 ? 31 : 63, plain);
    if (!context->is_checked || is_real)
        return plain;
    if (operation == OPERATOR_NEGATE)
        return element == ELEMENT_I4 ? "ldc.i4.m1\nmul.ovf" : "ldc.i4.m1\nconv.i8\nmul.ovf";
    bool can_overflow = operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT ||
                        operation == OPERATOR_MULTIPLY;
    return can_overflow ? il_text(context, "%s.ovf%s", plain, is_unsigned ? ".un" : "") : plain;
}

/* The operators of strings and decimals are methods of the core library. */
static const char *method_for(const Context *context, Operator operation, const Type *taken,
                              const Type *result)
{
    const char *type = il_type(context, taken);
    return il_text(context, "call %s %s::%s(%s%s%s)", il_type(context, result),
                   il_owner(context, taken), operator_infos[operation].method, type,
                   operator_arity(operation) > 1 ? ", " : "",
                   operator_arity(operation) > 1 ? type : "");
}

static Value emit_plain(const Context *context, Operator operation, const Operation *chosen,
                        const Value *operands, const Type *result)
{
    if (chosen->method.member.row) {
        MethodInstance method = operator_in_context(context, &chosen->method);
        return emit_call(context, &method, NULL, operands);
    }
    const Type *taken = type_without_nullable(chosen->operands[0]);
    ElementType element = numeric_element(context->session, taken);
    const char *text = result->element == ELEMENT_STRING ? "call string " IL_CORE
                                                           "System.String::Concat(object, object)"
                       : taken->element == ELEMENT_STRING || element == ELEMENT_DECIMAL
                           ? method_for(context, operation, taken, result)
                           : instructions_for(context, operation, element);
    return emit_value(context, result, "%s\n%s\n%s", il_load(context, &operands[0]),
                      operator_arity(operation) > 1 ? il_load(context, &operands[1]) : "", text);
}

/* For `bool?`, one operand decides if it is false for `&`, or true for `|`. */
static void emit_three_valued(const Context *context, Operator operation, const Value *operands,
                              Value *result)
{
    bool decisive = operation == OPERATOR_OR;
    for (size_t i = 0; i < 2; i++) {
        Value truth = emit_value(context, type_primitive(ELEMENT_BOOLEAN),
                                 "%s\nldc.i4 %d\ncall instance !0 %s::GetValueOrDefault(!0)",
                                 il_address(context, &operands[i]), !decisive,
                                 il_type(context, result->declared));
        Fork fork;
        fork_if(context, &truth, decisive, &fork);
        join_put(context, result, operands[i]);
        fork_end(context, &fork);
    }
}

/* Unless all operands are present, the result is null or false, or compares their presence. */
static bool emit_lifted(const Context *context, Operator operation, const Operation *chosen,
                        const Value *operands, Value *result, Error *error)
{
    const Type *boolean = type_primitive(ELEMENT_BOOLEAN);
    uint32_t last = operator_arity(operation) - 1;
    const char *presence =
        il_text(context, "%s\n%s", il_load(context, (Value[]){emit_is_present(context, operands)}),
                il_load(context, (Value[]){emit_is_present(context, &operands[last])}));
    *result = join_begin(context, chosen->result);
    if (operator_tests_equality(operation))
        join_put(context, result,
                 emit_value(context, boolean, "%s\n%s", presence, instructions[operation][0]));
    else if (type_equal(type_nullable_of(chosen->result), boolean) && !chosen->method.member.row &&
             (operation == OPERATOR_AND || operation == OPERATOR_OR))
        emit_three_valued(context, operation, operands, result);
    Value both = emit_value(context, boolean, "%s\nand", presence);
    Fork fork;
    fork_if(context, &both, true, &fork);
    Value plain[2] = {emit_unwrap(context, operands)};
    plain[1] = last ? emit_unwrap(context, &operands[1]) : plain[0];
    Value value =
        emit_plain(context, operation, chosen, plain, type_without_nullable(chosen->result));
    if (!emit_conversion(context, &value, chosen->result, error))
        return false;
    join_put(context, result, value);
    fork_end(context, &fork);
    return true;
}

bool emit_operation(const Context *context, Operator operation, const Operation *chosen,
                    const Value *operands, Value *result, Error *error)
{
    if (chosen->is_lifted && context->emitter)
        return emit_lifted(context, operation, chosen, operands, result, error);
    *result = emit_plain(context, operation, chosen, operands, chosen->result);
    return true;
}
