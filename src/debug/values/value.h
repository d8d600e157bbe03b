/* A value of the program, or one that the debugger has worked out. It lasts until the program runs
 * again, and nothing here runs the program's code. */
#pragma once

#include "debug/values/decimal.h"
#include "debug/values/member.h"
#include "target/value.h"

typedef enum ValueKind {
    VALUE_UNAVAILABLE,
    VALUE_VOID,
    VALUE_NULL,
    VALUE_SCALAR, /* A bool, a char, a number, an enum or an unmanaged pointer. */
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT, /* Of a class or a struct. */
} ValueKind;

typedef struct Simulated Simulated; /* See simulation.h. */

/* Boxes, by-refs and nullables have been unwrapped. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initialisers rely on the order. */
typedef struct Value {
    ValueKind kind;
    const Type *type;     /* The run-time type. */
    const Type *declared; /* The static type; or null, if that is the same. */

    TargetValue *handle;         /* Where it is; null if the process does not have it. */
    TargetValue *variable;       /* The variable that an assignment changes. */
    const struct Setter *setter; /* Or the setter that an assignment calls. */

    Simulated *simulated;          /* Where it is, if the interpreter has worked it out. */
    Simulated *simulated_variable; /* The field of such a value that it was read from. */

    /* Only the evaluator uses these. */
    const struct IlOperand *operand; /* Where it is in the IL that is being written. */
    struct Pending *pending;         /* What it will be made of, once its type is known. */
    struct BoundName *binding;       /* The expression's own variable that it was read from. */
    TargetValue *pointee;            /* The variable that `&` has taken the address of. */
    bool is_base;                    /* It is `base`. */

    ElementType element; /* Of a scalar. For an enum, its underlying type. */
    uint64_t bits;       /* Extended by the sign, if it has one. */
    Decimal decimal;
    bool is_constant;
    bool is_optimised_away; /* Unavailable because of optimisation. */
    bool needs_call;        /* Unavailable without running the program's code. */

    uint32_t length; /* A string's UTF-16 units; an array's elements, over all dimensions. */
    Span units;      /* Of a string that exists only in the debugger. */
} Value;

static inline bool value_is(const Value *value, ElementType element)
{
    return value->kind == VALUE_SCALAR && value->type->element == element;
}

static inline const Type *value_static_type(const Value *value)
{
    return value->declared ? value->declared : value->type;
}

/* The word to show for a value that is unavailable, void or null. */
const char *value_state_word(const Value *value);

bool element_is_signed(ElementType element);

/* The bits are cut to the element's size. */
Value value_scalar(ElementType element, uint64_t bits);
Value value_real(ElementType element, double real);
Value value_decimal(Decimal decimal);
Value value_string(Session *session, Span units);
Value value_of_text(Session *session, Span utf8);

/* The same number as a member of an enum; any other type leaves it as it is. */
Value value_as_enum(Session *session, Value number, const Type *type);

/* value_of_constant reads a constant from its bytes. value_of_declared_constant reads the constant
 * of a field or a parameter, and is unavailable if there is none. */
Value value_of_constant(Session *session, ElementType element, Span bytes, const Type *declared);
Value value_of_declared_constant(Session *session, const Metadata *metadata, Token owner,
                                 const Type *declared);

/* A number or an enum from its bytes. Any other struct becomes an object without a handle. */
Value value_of_bytes(Session *session, const Type *type, const uint8_t bytes[TARGET_SMALL_SIZE]);

/* Fills in a value that has only its types and its place. */
Value value_of_content(Session *session, const TargetContent *content, Value value);

/* Reads a variable, whose declared type may be null. */
Value value_read(Session *session, TargetValue *variable, const Type *declared);
Value value_of_kept(Session *session, const TargetKeptValue *kept);

/* The selected thread's current exception. */
Value value_of_exception(Session *session);

/* The object is ignored for a static field. value_field is unavailable if there is no such
 * field. */
Value value_of_field(Session *session, const Value *object, const Member *field);
Value value_field(Session *session, const Value *object, const char *name);

/* `position` counts from 0 through all dimensions. */
Value value_element(Session *session, const Value *array, uint32_t position);
Value value_tuple_element(Session *session, const Value *tuple, uint32_t index);

ArrayShape value_shape(const Value *array);

/* The address that identifies an object; or zero. */
uint64_t value_address(const Value *object);

/* An item of a span, given the first. */
Value value_span_element(Session *session, const Value *first, uint32_t index);

/* An item of an inline array. In the process, those after the first are copies, and a struct
 * is unavailable. */
Value value_inline_element(Session *session, const Value *first, uint32_t index);

/* Append a string: its first `count` UTF-16 units, or all of it as UTF-8. */
void value_append_units(Buffer *units, const Value *string, uint32_t count);
void value_append_string(Buffer *text, const Value *string);

/* Fails for a `ref` that leads to no variable. */
MUST_CHECK bool value_check_bound(const Value *value, Error *error);

void value_scalar_bytes(const Value *scalar, uint8_t bytes[TARGET_SMALL_SIZE]);
MUST_CHECK bool value_write_scalar(TargetValue *variable, const Value *scalar, Error *error);

/* Where the content of a value of any kind lies in the target now; or zero. */
uint64_t value_memory_address(const Value *value);
