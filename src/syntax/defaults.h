/* The defaults for whatever IL text leaves unsaid. The assembler applies them, and the disassembler
 * writes a `//#` note wherever an assembly differs from them. */
#pragma once

#include "base/span.h"
#include "format/metadata/flags.h"
#include "format/metadata/schema.h"

#define DEFAULT_METADATA_VERSION "v4.0.30319"

enum {
    DEFAULT_DATA_ALIGNMENT = 8, /* In text that has the `//# ilk` line. */
    /* The largest IL offset of a sequence point, a scope or the like. */
    FURTHEST_MARK = 1 << 28,
    LARGEST_DATA = 1 << 28, /* The limit on the total size of all `.data`. */
};

#define INVENTED_PARAMETER_PREFIX "A_"
#define NUMBERED_LOCAL_PREFIX "V_"

/* Like `V_3`, which is what a local is called if its source gave it no name. */
static inline bool is_numbered_local_name(Span name)
{
    Span number = span_skip(name, strlen(NUMBERED_LOCAL_PREFIX));
    for (size_t i = 0; i < number.size; i++)
        if (number.data[i] < '0' || number.data[i] > '9')
            return false;
    return number.size && span_starts_with(name, SPAN(NUMBERED_LOCAL_PREFIX));
}

static inline bool is_constructor_name(Span name)
{
    return span_is(name, ".ctor") || span_is(name, ".cctor");
}

static inline uint32_t flags_implied_by_method_name(Span name)
{
    return is_constructor_name(name) ? METHOD_SPECIAL_NAME | METHOD_RUNTIME_SPECIAL_NAME : 0;
}

static inline uint32_t flags_implied_by_field_name(Span name)
{
    return span_is(name, "value__") ? FIELD_SPECIAL_NAME | FIELD_RUNTIME_SPECIAL_NAME : 0;
}

/* Converts the visibility to the nested or the top-level form, since authors mix the two up. */
static inline uint32_t with_fitting_visibility(uint32_t flags, bool nested)
{
    uint32_t visibility = flags & TYPE_VISIBILITY_MASK,
             others = flags & ~(uint32_t)TYPE_VISIBILITY_MASK;
    if (nested && visibility < TYPE_NESTED_PUBLIC)
        return others | (visibility == TYPE_PUBLIC ? TYPE_NESTED_PUBLIC : TYPE_NESTED_PRIVATE);
    if (!nested && visibility >= TYPE_NESTED_PUBLIC)
        return others | (visibility == TYPE_NESTED_PUBLIC ? TYPE_PUBLIC : 0);
    return flags;
}

/* The size of the namespace in a full name: all before the last dot, or before a doubled last
 * dot. */
static inline size_t default_namespace_size(Span full_name)
{
    size_t dot = span_find_last(full_name, '.');
    if (dot == full_name.size)
        return 0;
    return dot > 0 && full_name.data[dot - 1] == '.' ? dot - 1 : dot;
}
