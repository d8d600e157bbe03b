/* The instructions that compare, combine and convert numbers (ECMA-335 III.1.5). */
#include <math.h>

#include "debug/interpreter/execute.h"
#include "debug/interpreter/objects.h"
#include "debug/values/value.h"

/* Wide enough for any signed or unsigned 64-bit integer, and for the sum of two. */
typedef __int128 Int128;

enum {
    OPERATION_MASK = IS_UNSIGNED - 1
};

static Int128 widen(StackValue value, StackValueKind holds, bool is_unsigned)
{
    if (!is_unsigned)
        return (int64_t)value.bits;
    return holds == HOLDS_INT32 ? (uint32_t)value.bits : value.bits;
}

static bool fits(Int128 number, unsigned size, bool is_signed)
{
    Int128 count = (Int128)1 << 8 * size;
    return is_signed ? number >= -count / 2 && number < count / 2 : number >= 0 && number < count;
}

static StackValue integer(StackValueKind holds, uint64_t bits)
{
    return holds == HOLDS_INT32 ? stack_int32(bits) : stack_int64(bits);
}

static unsigned integer_size(StackValueKind holds)
{
    return holds == HOLDS_INT32 ? sizeof(int32_t) : sizeof(int64_t);
}

/* Comparing. */

/* Gives up on comparing a literal by reference with an equal string in the process, since the
 * machine cannot tell which string the runtime has interned. The core library is exempt: it
 * compares references only as a short cut to comparing contents. */
static void check_identity_is_known(Machine *machine, uint64_t literal, uint64_t other)
{
    const LoadedMethod *method = machine->frame->method;
    if (!other || !address_is_in_process(other) || address_is_in_process(literal) ||
        (method->method.member.module == machine->core_library &&
         !method_is_named(method, "ReferenceEquals")) ||
        !string_is_literal(machine, literal) ||
        loaded_type_of_object(machine, other) != machine->string)
        return;
    CLEANUP(buffer_deinit) Buffer ours = {0}, theirs = {0};
    string_read(machine, literal, UINT32_MAX, &ours);
    string_read(machine, other, object_length(machine, literal) + 1, &theirs);
    if (span_equal(buffer_span(&ours), buffer_span(&theirs)))
        machine_give_up(machine, "it compares a string with a literal by reference");
}

/* If either float is NaN, only the unordered (`.un`) comparisons hold. */
static bool comparison_holds_for_top(Machine *machine, int detail)
{
    StackValue b = machine_pop(machine), a = machine_pop(machine);
    if (stack_is_real(a)) {
        if (isunordered(a.real, b.real))
            return detail & IS_UNSIGNED;
        return detail & (a.real < b.real ? IF_LESS : a.real > b.real ? IF_GREATER : IF_EQUAL);
    }
    if (a.holds == HOLDS_INT64) {
        check_identity_is_known(machine, a.bits, b.bits);
        check_identity_is_known(machine, b.bits, a.bits);
    }
    StackValueKind holds = MAXIMUM(a.holds, b.holds);
    Int128 x = widen(a, holds, detail & IS_UNSIGNED), y = widen(b, holds, detail & IS_UNSIGNED);
    return detail & (x < y ? IF_LESS : x > y ? IF_GREATER : IF_EQUAL);
}

INSTRUCTION(compare)
{
    machine_push(machine, stack_int32(comparison_holds_for_top(machine, detail)));
}

INSTRUCTION(branch_on_comparison)
{
    if (comparison_holds_for_top(machine, detail))
        run_branch(machine, operation, 0);
}

/* Combining. */

static double combine_reals(Opcode opcode, double a, double b)
{
    switch (opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_DIV:
        return a / b;
    default:
        return fmod(a, b);
    }
}

static Int128 combine_integers(Opcode opcode, Int128 a, Int128 b)
{
    switch (opcode) {
    case OP_ADD:
        return a + b;
    case OP_SUB:
        return a - b;
    case OP_MUL: /* A product that wraps here comes out negative, so it still does not fit. */
        return (Int128)((unsigned __int128)a * (unsigned __int128)b);
    case OP_DIV:
        return a / b;
    case OP_REM:
        return a % b;
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    default:
        return a ^ b;
    }
}

INSTRUCTION(arithmetic)
{
    StackValue b = machine_pop(machine), a = machine_pop(machine);
    Opcode opcode = detail & OPERATION_MASK;
    StackValueKind holds = MAXIMUM(a.holds, b.holds);
    if (stack_is_real(a)) {
        machine_push(machine, stack_real(holds, combine_reals(opcode, a.real, b.real)));
        return;
    }
    bool is_unsigned = detail & IS_UNSIGNED, divides = opcode == OP_DIV || opcode == OP_REM;
    Int128 x = widen(a, holds, is_unsigned), y = widen(b, holds, is_unsigned);
    if (divides && !y) {
        machine_fault(machine, "DivideByZeroException");
        return;
    }
    Int128 result = combine_integers(opcode, x, y);
    if ((divides || detail & IS_CHECKED) &&
        !fits(divides ? x / y : result, integer_size(holds), !is_unsigned))
        machine_fault(machine, "OverflowException");
    machine_push(machine, integer(holds, (uint64_t)result));
}

INSTRUCTION(shift)
{
    StackValue count = machine_pop(machine), value = machine_pop(machine);
    Opcode opcode = operation->instruction.opcode;
    unsigned places = count.bits % (UINT64_C(8) * integer_size(value.holds));
    Int128 number = widen(value, value.holds, opcode == OP_SHR_UN);
    machine_push(machine, integer(value.holds, opcode == OP_SHL ? value.bits << places
                                                                : (uint64_t)(number >> places)));
}

INSTRUCTION(neg)
{
    StackValue value = machine_pop(machine);
    machine_push(machine, stack_is_real(value) ? stack_real(value.holds, -value.real)
                                               : integer(value.holds, -value.bits));
}

INSTRUCTION(not )
{
    StackValue value = machine_pop(machine);
    machine_push(machine, integer(value.holds, ~value.bits));
}

/* Converting. */

/* Clamps to just beyond the range of any integer, where only the sign still matters. */
static Int128 truncate_real(double real)
{
    const double beyond = 0x1p100;
    return isnan(real) ? 0 : (Int128)fmax(-beyond, fmin(real, beyond));
}

/* From .NET 9 on, a float that does not fit gives the nearest int or long. Before, the result was
 * the processor's. */
static Int128 saturate(Machine *machine, double real, unsigned size, bool is_signed)
{
    enum {
        FIRST_TO_SATURATE = 9
    };
    Int128 number = truncate_real(real), count = (Int128)1 << 8 * size;
    if (!isnan(real) && fits(number, size, is_signed))
        return number;
    const Metadata *core = debug_module_metadata(machine->core_library);
    if (size < sizeof(int32_t) || metadata_number(core, ASSEMBLY_MAJOR, 1) < FIRST_TO_SATURATE)
        machine_give_up(machine, "it converts a number that is out of range");
    Int128 least = is_signed ? -count / 2 : 0;
    return number > 0 ? least + count - 1 : number < 0 ? least : 0;
}

INSTRUCTION(convert)
{
    StackValue value = machine_pop(machine);
    ElementType element = detail & OPERATION_MASK;
    unsigned size = element_size(element);
    bool is_signed = element_is_signed(element), is_checked = detail & IS_CHECKED;
    Int128 number;
    if (!stack_is_real(value))
        number = widen(value, value.holds, is_checked ? detail & IS_UNSIGNED : !is_signed);
    else
        number =
            is_checked ? truncate_real(value.real) : saturate(machine, value.real, size, is_signed);
    if (is_checked &&
        (!fits(number, size, is_signed) || (stack_is_real(value) && isnan(value.real))))
        machine_fault(machine, "OverflowException");
    machine_push(machine, integer(size == sizeof(int64_t) ? HOLDS_INT64 : HOLDS_INT32,
                                  value_scalar(element, (uint64_t)number).bits));
}

/* The JIT takes `conv.r.un` and a `conv.r4` after it as one conversion, which rounds once. */
INSTRUCTION(convert_to_real)
{
    const Activation *frame = machine->frame;
    StackValue value = machine_pop(machine);
    StackValueKind holds = detail & OPERATION_MASK;
    if (detail & IS_UNSIGNED && frame->next < frame->method->code.operation_count &&
        operation[1].instruction.opcode == OP_CONV_R4)
        holds = HOLDS_FLOAT32;
    Int128 number = widen(value, value.holds, detail & IS_UNSIGNED);
    double real = holds == HOLDS_FLOAT32 ? (float)number : (double)number;
    machine_push(machine, stack_real(holds, stack_is_real(value) ? value.real : real));
}
