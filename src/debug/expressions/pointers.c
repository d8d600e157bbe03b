/* Pointers, and `sizeof`. The debugger reads through a pointer itself, so that a bad one is an
 * error and not the end of the program. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/operators.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/type_text.h"
#include "target/heap.h"
#include "target/memory.h"

static bool is_pointer(const Value *value)
{
    return value_static_type(value) && value_static_type(value)->element == ELEMENT_POINTER;
}

static bool size_of(Evaluator *evaluator, const Node *node, const Type *type, Value *size)
{
    Session *session = evaluator->session;
    ElementType element =
        numeric_element(session, type) ? numeric_element(session, type) : type->element;
    bool is_address = element == ELEMENT_I || element == ELEMENT_U || element == ELEMENT_POINTER;
    *size = value_scalar(ELEMENT_I4, element == ELEMENT_DECIMAL ? DECIMAL_SIZE
                                     : is_address               ? POINTER_SIZE
                                                                : element_size(element));
    size->is_constant = true;
    if (size->bits)
        return true;
    const Type *unsafe = type_core(session, "System.Runtime.CompilerServices", "Unsafe");
    Node *method = node_of_member(evaluator, node_of_type(evaluator, node, unsafe), SPAN("SizeOf"));
    node_with_item(evaluator, method, node_of_type(evaluator, node, type));
    return (element != ELEMENT_VOID || FAIL(evaluator->error, "void has no size")) &&
           value_of(evaluator, node_make(evaluator, NODE_CALL, node, method), size);
}

bool meaning_of_sizeof(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type;
    return type_of(evaluator, node->left, &type) && size_of(evaluator, node, type, &meaning->value);
}

bool meaning_of_address(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Context *context = evaluator->context;
    Value variable;
    if (!operand_of(evaluator, node->left, &variable))
        return false;
    const Type *type =
        type_around(&evaluator->session->arena, ELEMENT_POINTER, value_static_type(&variable), 0);
    uint64_t address = target_variable_address(variable.variable);
    if (context->emitter)
        return FAIL(evaluator->error, "compiled code has only a copy of %.*s",
                    SPAN_ARGS(node->left->text));
    meaning->value = (Value){VALUE_SCALAR, type, .element = ELEMENT_POINTER, .bits = address,
                             .pointee = variable.variable};
    return address || context->only_types ||
           FAIL(evaluator->error, "%.*s is not in memory", SPAN_ARGS(node->left->text));
}

/* For a pointer that the runtime does not know. */
static bool read_number(Evaluator *evaluator, const Node *node, const Value *pointer, Value *result)
{
    const Type *type = type_inner(pointer->type);
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    Value size;
    if (!type_is_value(type) || !(type_keyword(type) || numeric_element(evaluator->session, type)))
        return FAIL(evaluator->error, "only a %s that the program holds can be followed",
                    type_text(&evaluator->session->arena, pointer->type));
    if (!size_of(evaluator, node, type, &size))
        return false;
    if (!target_read_memory(evaluator->session->target, pointer->bits, (uint32_t)size.bits, &bytes))
        return FAIL(evaluator->error, "cannot read the memory at 0x%llx",
                    (unsigned long long)pointer->bits);
    buffer_fill(&bytes, 0, TARGET_SMALL_SIZE);
    *result = value_of_bytes(evaluator->session, type, bytes.data);
    return true;
}

/* After arithmetic, a pointer still has the handle of the one that it came from. */
bool pointer_follow(Evaluator *evaluator, const Node *node, const Value *pointer, Value *result)
{
    const Context *context = evaluator->context;
    const Type *type = type_inner(value_static_type(pointer));
    if (!is_pointer(pointer) || type->element == ELEMENT_VOID)
        return FAIL(evaluator->error, "the operator * does not take a %s",
                    type_text(&evaluator->session->arena, value_static_type(pointer)));
    if (context->only_types) {
        *result = emit_read(context,
                            (Value[]){emit_variable_at(context, type, il_load(context, pointer))});
        return true;
    }
    if (pointer->pointee) {
        *result = value_read(evaluator->session, pointer->pointee, type);
        return true;
    }
    if (!pointer->handle)
        return read_number(evaluator, node, pointer, result);
    int64_t distance =
        (int64_t)(pointer->bits - load_u64(target_value_content(pointer->handle).bytes));
    Value size = value_scalar(ELEMENT_I4, 1);
    if (distance && !size_of(evaluator, node, type, &size))
        return false;
    *result =
        value_read(evaluator->session,
                   target_pointer_element(pointer->handle, distance / (int64_t)size.bits), type);
    return true;
}

bool is_pointer_operation(Operator operation, const Value operands[2])
{
    return (is_pointer(&operands[0]) || is_pointer(&operands[1])) &&
           (operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT ||
            operator_compares(operation));
}

/* Makes an operand a `long`, and a count of items a count of bytes. */
static bool to_address(Evaluator *evaluator, Value *operand, const Value *size)
{
    const Context *context = evaluator->context;
    const Type *number = type_primitive(ELEMENT_I8);
    bool is_count = !is_pointer(operand);
    if (!value_static_type(operand))
        *operand = value_scalar(ELEMENT_I8, 0);
    const Type *type = value_static_type(operand);
    return (!is_count || element_is_integer(type->element) ? value_cast : value_convert)(
               context, operand, number, evaluator->error) &&
           (!is_count ||
            operate_binary(context, OPERATOR_MULTIPLY, *operand, *size, operand, evaluator->error));
}

bool pointer_operate(Evaluator *evaluator, const Node *node, Operator operation,
                     const Value operands[2], Value *result)
{
    const Context *context = evaluator->context;
    Value pointer = operands[!is_pointer(operands)], left = operands[0], right = operands[1];
    const Type *type = value_static_type(&pointer);
    Value size = value_scalar(ELEMENT_I4, 1);
    if ((!operator_compares(operation) && !size_of(evaluator, node, type_inner(type), &size)) ||
        !to_address(evaluator, &left, &size) || !to_address(evaluator, &right, &size) ||
        !operate_binary(context, operation, left, right, result, evaluator->error))
        return false;
    if (operator_compares(operation))
        return true;
    if (is_pointer(&operands[0]) && is_pointer(&operands[1]))
        return operate_binary(context, OPERATOR_DIVIDE, *result, size, result, evaluator->error);
    if (!value_cast(context, result, type, evaluator->error))
        return false;
    result->handle = context->only_types ? NULL : pointer.handle;
    return true;
}
