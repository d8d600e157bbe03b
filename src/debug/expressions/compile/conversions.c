/* The built-in conversions. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/forks.h"
#include "debug/expressions/number.h"
#include "debug/expressions/tuples.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"

#define DECIMAL "valuetype " IL_CORE "System.Decimal"

static bool is_real(ElementType element)
{
    return element == ELEMENT_R4 || element == ELEMENT_R8;
}

/* A pointer converts as an unsigned number does. */
static ElementType number_element(Session *session, const Type *type)
{
    return type->element == ELEMENT_POINTER ? ELEMENT_U : numeric_element(session, type);
}

static const char *conv_suffix(ElementType element)
{
    static const char *const suffixes[] = {
        [ELEMENT_CHAR] = "u2", [ELEMENT_I1] = "i1", [ELEMENT_U1] = "u1", [ELEMENT_I2] = "i2",
        [ELEMENT_U2] = "u2",   [ELEMENT_I4] = "i4", [ELEMENT_U4] = "u4", [ELEMENT_I8] = "i8",
        [ELEMENT_U8] = "u8",   [ELEMENT_R4] = "r4", [ELEMENT_R8] = "r8", [ELEMENT_I] = "i",
        [ELEMENT_U] = "u"};
    return suffixes[element];
}

/* Whether an integer is extended by its sign depends on its own type, and not on the new one. */
static const char *between_numbers(const Context *context, ElementType from, ElementType to)
{
    bool is_unsigned = !is_real(from) && !element_is_signed(from);
    if (is_real(to))
        return il_text(context, "%sconv.%s", is_unsigned ? "conv.r.un\n" : "", conv_suffix(to));
    if (context->is_checked)
        return il_text(context, "conv.ovf.%s%s", conv_suffix(to), is_unsigned ? ".un" : "");
    return il_text(context, "%sconv.%s",
                   is_real(from) ? ""
                   : is_unsigned ? "conv.u8\n"
                                 : "conv.i8\n",
                   conv_suffix(to));
}

/* Decimal has no operators for the native integers. */
static ElementType with_fixed_size(ElementType element)
{
    return element == ELEMENT_I ? ELEMENT_I8 : element == ELEMENT_U ? ELEMENT_U8 : element;
}

static const char *numeric_instructions(const Context *context, ElementType from, ElementType to)
{
    if (from == to)
        return "";
    if (from != ELEMENT_DECIMAL && to != ELEMENT_DECIMAL)
        return between_numbers(context, from, to);
    ElementType other = with_fixed_size(from == ELEMENT_DECIMAL ? to : from);
    const char *name = il_type(context, type_primitive(other));
    if (from == ELEMENT_DECIMAL)
        return il_text(context, "call %s " IL_CORE "System.Decimal::op_Explicit(" DECIMAL ")\n%s",
                       name, numeric_instructions(context, other, to));
    return il_text(context, "%s\ncall " DECIMAL " " IL_CORE "System.Decimal::op_%s(%s)",
                   numeric_instructions(context, from, other),
                   is_real(from) ? "Explicit" : "Implicit", name);
}

static bool convert_to_nullable(const Context *context, Value *value, const Type *to, Error *error)
{
    Value result = join_begin(context, to), present = emit_is_present(context, value);
    Fork fork;
    fork_if(context, &present, true, &fork);
    Value inner = emit_unwrap(context, value);
    if (!emit_conversion(context, &inner, type_nullable_of(to), error))
        return false;
    join_put(context, &result,
             emit_value(context, to, "%s\nnewobj instance void %s::.ctor(!0)",
                        il_load(context, &inner), il_type(context, to)));
    fork_end(context, &fork);
    *value = result;
    return true;
}

static bool convert_between_values(const Context *context, Value *value, const Type *to,
                                   Error *error)
{
    Session *session = context->session;
    if (type_nullable_of(to))
        return convert_to_nullable(context, value, to, error);
    *value = emit_unwrap(context, value);
    const Type *from = value_static_type(value);
    if (type_tuple_size(from) && !type_equal(from, to))
        return tuple_convert(context, value, to, error);
    ElementType source = number_element(session, from), target = number_element(session, to);
    *value = emit_value(context, to, "%s\n%s", il_load(context, value),
                        source && target ? numeric_instructions(context, source, target) : "");
    return true;
}

bool emit_conversion(const Context *context, Value *value, const Type *to, Error *error)
{
    const Type *from = value_static_type(value);
    if (!from) {
        *value = emit_default(context, to);
        return true;
    }
    if (type_is_value(from) && type_is_value(to))
        return convert_between_values(context, value, to, error);
    const char *instruction = type_is_value(from)
                                  ? il_text(context, "box %s", il_type(context, from))
                              : type_is_a(context->session, from, to)
                                  ? ""
                                  : il_text(context, "unbox.any %s", il_type(context, to));
    *value = emit_value(context, to, "%s\n%s", il_load(context, value), instruction);
    return true;
}
