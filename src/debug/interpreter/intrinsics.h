/* The framework's methods that the machine carries out itself: those that the JIT or the runtime
 * supplies, and a few whose IL would only lead to those. */
#pragma once

#include "debug/interpreter/methods.h"

/* An Intrinsic sets `result` and returns true; or returns false to have the method's IL run. */
struct IntrinsicCall {
    Machine *machine;
    LoadedMethod *method;
    const StackValue *arguments;
    StackValue result;
};

/* Null if the method is not an intrinsic. */
Intrinsic *intrinsic_find(Machine *machine, const LoadedMethod *method);

#define INTRINSIC(type, method, least_arguments, function) Intrinsic intrinsic_##function;
#include "debug/interpreter/intrinsics.def"

/* The methods that the runtime makes up for arrays and delegates. */
Intrinsic intrinsic_array_method, intrinsic_delegate_constructor, intrinsic_delegate_invoke;

/* The method of a delegate with one target; or null. */
LoadedMethod *delegate_method(Machine *machine, uint64_t delegate);

/* As delegate_method, for a delegate in the debugged process whose generic arguments only
 * reflection can supply. */
LoadedMethod *delegate_method_by_reflection(Machine *machine, uint64_t delegate);

bool module_is_framework(const DebugModule *module);

static inline uint64_t argument_bits(const IntrinsicCall *call, unsigned index)
{
    return call->arguments[index].bits;
}

/* One of the method's own generic arguments; or, if it has none, of its type's. */
LoadedType *intrinsic_type_argument(const IntrinsicCall *call, unsigned index);

static inline bool give(IntrinsicCall *call, StackValue result)
{
    call->result = result;
    return true;
}

/* For any integer, bool, reference or pointer. */
static inline bool give_bits(IntrinsicCall *call, uint64_t bits)
{
    return give(call, stack_int64(bits));
}
