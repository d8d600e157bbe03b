/* Handing the debugger's values to the machine. */
#pragma once

#include "debug/interpreter/machine.h"
#include "debug/values/value.h"

/* The value as one of this type. A struct is copied, and a by-ref leads to a copy. A simulated
 * value must have been found in this machine, in an overlay below the present one. */
StackValue pass_value(Machine *machine, const Value *value, const Type *declared);

/* The same for the `this` of a method of `owner`. */
StackValue pass_this(Machine *machine, const Value *self, LoadedType *owner);
