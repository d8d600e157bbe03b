/* Handing the debugger's values to the machine. */
#pragma once

#include "debug/interpreter/machine.h"
#include "debug/values/value.h"

/* Converts a debugger value to a stack value of the declared type. A struct is copied, and a by-ref
 * points to a copy. A simulated value must come from this machine, from an overlay below the
 * current one. */
StackValue pass_value(Machine *machine, const Value *value, const Type *declared);

/* The same for the `this` of a method of `owner`. */
StackValue pass_this(Machine *machine, const Value *self, LoadedType *owner);
