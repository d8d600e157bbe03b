/* What choosing an overload and calling it both need to know of a method's parameters. */
#pragma once

#include "debug/expressions/overload.h"

const Metadata *method_metadata(const MethodInstance *method);

/* The index counts from 0. The row is zero for a parameter that has none. */
uint32_t parameter_row(const MethodInstance *method, uint32_t index);

/* The attribute is one of System.Runtime.CompilerServices. */
bool parameter_has(const MethodInstance *method, uint32_t index, const char *attribute);
bool parameter_is_optional(const MethodInstance *method, uint32_t index);

/* Whether a by-ref parameter is `in` or `ref readonly`. */
bool parameter_is_read_only(const MethodInstance *method, uint32_t index);

bool type_is_span(const Type *type);

/* The number of parameters, less a `params` one that gathers the last arguments. */
uint32_t choice_fixed_count(const Choice *choice);

/* The index of the first of `count` arguments that goes to a parameter; or else `count`. */
uint32_t choice_argument_for(const Choice *choice, uint32_t count, uint32_t position);
