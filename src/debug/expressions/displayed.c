/* Reading a value back from the text that shows it, which lacks the types that C# would want:
 * `Read | Run` for an enum, `1.5` for a float, `0xffffffff` for an int. */
#include <math.h>

#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/number.h"
#include "debug/expressions/tuples.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"

/* Each of these gives an unavailable value if the node is not in the form that is shown. */

static Value displayed_enum(Session *session, const Node *node, const Type *type)
{
    Member member;
    if (node->kind == NODE_NAME && member_find(session, type, MEMBER_FIELD, node->name, &member) &&
        member.flags & FIELD_LITERAL)
        return value_of_field(session, NULL, &member);
    if (node->kind != NODE_BINARY || node->operation != OPERATOR_OR)
        return (Value){0};
    Value left = displayed_enum(session, node->left, type),
          right = displayed_enum(session, node->right, type);
    left.bits |= right.bits;
    return right.kind ? left : right;
}

/* A double cannot stand in for a decimal, whose digits all count, so the text is read again. */
static Value displayed_real(Session *session, const Node *node, ElementType element)
{
    bool is_negative = node->kind == NODE_UNARY && node->operation == OPERATOR_NEGATE;
    Span text = is_negative ? node->left->text : node->text;
    Value value;
    Error ignored;
    if (element != ELEMENT_DECIMAL && (span_is(text, "NaN") || span_is(text, "Infinity")))
        return value_real(element, span_is(text, "NaN") ? NAN : is_negative ? -INFINITY : INFINITY);
    int suffix = element == ELEMENT_R4 ? 'f' : element == ELEMENT_R8 ? 'd' : 'm';
    Span rest = span_of(arena_format(&session->arena, "%.*s%c", SPAN_ARGS(text), suffix));
    bool is_read = literal_starts(rest) && literal_take(session, &rest, &value, &ignored) &&
                   !rest.size && value.element == element;
    return is_read && (!is_negative || number_unary(OPERATOR_NEGATE, &value, &value, &ignored))
               ? value
               : (Value){0};
}

/* In hexadecimal, the highest bit is the sign. */
static Value displayed_integer(const Node *node, ElementType element)
{
    bool is_negative = node->kind == NODE_UNARY && node->operation == OPERATOR_NEGATE;
    const Node *digits = is_negative ? node->left : node;
    if (digits->kind != NODE_LITERAL || !element_is_integer(digits->literal.element))
        return (Value){0};
    uint64_t magnitude = digits->literal.bits;
    Value value = value_scalar(element, is_negative ? -magnitude : magnitude);
    unsigned size = element_size(element) ? element_size(element) : sizeof magnitude;
    bool has_room = size == sizeof magnitude || !(magnitude >> 8 * size);
    bool is_bits = span_starts_with(node->text, SPAN("0x"));
    bool looks_negative = element_is_signed(element) && (int64_t)value.bits < 0;
    return has_room && (is_bits || looks_negative == is_negative) ? value : (Value){0};
}

static Value displayed_scalar(Session *session, const Node *node, const Type *type)
{
    ElementType of_enum = type_enum_element(session, type);
    if (type_primitive(of_enum)) {
        Value number = displayed_integer(node, of_enum);
        return number.kind ? value_as_enum(session, number, type)
                           : displayed_enum(session, node, type);
    }
    if (!element_is_number(type->element) || type->element == ELEMENT_CHAR)
        return (Value){0};
    return element_is_integer(type->element) ? displayed_integer(node, type->element)
                                             : displayed_real(session, node, type->element);
}

static bool displayed_tuple(Evaluator *evaluator, const Node *node, const Type *type, Value *tuple)
{
    Value *elements = ARENA_NEW(&evaluator->session->arena, Value, node->list.count);
    uint32_t count = 0;
    LIST_EACH (element, &node->list) {
        if (!value_as_displayed(evaluator, element, type_tuple_element(type, count),
                                &elements[count]))
            return false;
        count++;
    }
    return tuple_of_values(evaluator->context, type, elements, tuple, evaluator->error);
}

bool value_as_displayed(Evaluator *evaluator, const Node *node, const Type *type, Value *value)
{
    type = type_without_nullable(type);
    if (node->kind == NODE_TUPLE && node->list.count == type_tuple_size(type))
        return displayed_tuple(evaluator, node, type, value);
    *value = type ? displayed_scalar(evaluator->session, node, type) : (Value){0};
    return value->kind || argument_of(evaluator, node, value);
}
