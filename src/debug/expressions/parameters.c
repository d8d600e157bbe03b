#include "debug/expressions/parameters.h"

#include "format/metadata/flags.h"

const Metadata *method_metadata(const MethodInstance *method)
{
    return debug_module_metadata(method->member.module);
}

uint32_t parameter_row(const MethodInstance *method, uint32_t index)
{
    return metadata_parameter(method_metadata(method), method->member.row, index + 1);
}

bool parameter_has(const MethodInstance *method, uint32_t index, const char *attribute)
{
    return metadata_find_attribute(method_metadata(method),
                                   token_make(TABLE_PARAM, parameter_row(method, index)),
                                   "System.Runtime.CompilerServices", attribute);
}

bool parameter_is_optional(const MethodInstance *method, uint32_t index)
{
    return metadata_number(method_metadata(method), PARAM_FLAGS, parameter_row(method, index)) &
           PARAM_OPTIONAL;
}

bool parameter_is_read_only(const MethodInstance *method, uint32_t index)
{
    return metadata_number(method_metadata(method), PARAM_FLAGS, parameter_row(method, index)) &
               PARAM_IN &&
           (parameter_has(method, index, "IsReadOnlyAttribute") ||
            parameter_has(method, index, "RequiresLocationAttribute"));
}

bool type_is_span(const Type *type)
{
    return type_is(type, "System", "Span`1") || type_is(type, "System", "ReadOnlySpan`1");
}

uint32_t choice_fixed_count(const Choice *choice)
{
    return choice->method.signature.parameters.count - choice->is_expanded;
}

uint32_t choice_argument_for(const Choice *choice, uint32_t count, uint32_t position)
{
    uint32_t index = 0;
    while (index < count && choice->positions[index] != position)
        index++;
    return index;
}
