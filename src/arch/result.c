#include "arch/result.h"

#include <string.h>

enum {
    WORD = 8,
    MOST_AGGREGATE_MEMBERS = 4,
};

static void take_register(const AfterCall *call, const char *name, uint32_t size,
                          CallResult *result)
{
    buffer_add(&result->bytes, span_make(thread_context_register(call->context, name), size));
}

static bool is_real(const ValueLayout *layout)
{
    return !layout->is_struct && layout->parts.count && layout->parts.items[0].kind == PART_REAL;
}

/* The System V ABI for x86-64, section 3.2.3. */

static bool fits_system_v_registers(const ValueLayout *layout)
{
    VECTOR_EACH (part, &layout->parts)
        if (part->kind == PART_VECTOR || part->offset % part->size)
            return false;
    return layout->size <= 2 * WORD;
}

/* The runtime treats an eightbyte that has only padding as an integer. */
static bool holds_only_reals(const ValueLayout *layout, uint32_t eightbyte)
{
    bool has_real = false;
    VECTOR_EACH (part, &layout->parts) {
        if (part->offset / WORD != eightbyte)
            continue;
        if (part->kind != PART_REAL)
            return false;
        has_real = true;
    }
    return has_real;
}

static void take_eightbytes(const AfterCall *call, const ValueLayout *layout, CallResult *result)
{
    static const char *const integers[] = {"rax", "rdx"}, *const reals[] = {"xmm0", "xmm1"};
    size_t integer_count = 0, real_count = 0;
    for (uint32_t i = 0; i < COUNT_OF(integers) && i * WORD < layout->size; i++)
        take_register(call,
                      holds_only_reals(layout, i) ? reals[real_count++] : integers[integer_count++],
                      MINIMUM(layout->size - i * WORD, WORD), result);
}

bool result_find_x64(const AfterCall *call, const ValueLayout *layout, CallResult *result)
{
    bool is_windows = strcmp(ILK_SYSTEM, "win") == 0;
    bool is_word = layout->size <= WORD && (layout->size & (layout->size - 1)) == 0;
    if (!is_windows && fits_system_v_registers(layout))
        take_eightbytes(call, layout, result);
    else if (is_windows && is_word)
        take_register(call, is_real(layout) ? "xmm0" : "rax", layout->size, result);
    else
        result->address = load_u64(thread_context_register(call->context, "rax"));
    return true;
}

/* The Procedure Call Standard for Arm64, sections 5.10.5 and 6.9. */

static bool is_homogeneous_aggregate(const ValueLayout *layout)
{
    const ValuePart *first = layout->parts.items;
    if (!layout->parts.count || (first->kind != PART_REAL && first->kind != PART_VECTOR))
        return false;
    VECTOR_EACH (part, &layout->parts)
        if (part->kind != first->kind || part->size != first->size || part->offset % part->size)
            return false;
    return layout->size % first->size == 0 && layout->size / first->size <= MOST_AGGREGATE_MEMBERS;
}

bool result_find_arm64(const AfterCall *call, const ValueLayout *layout, CallResult *result)
{
    static const char *const vectors[MOST_AGGREGATE_MEMBERS] = {"v0", "v1", "v2", "v3"};
    if (is_homogeneous_aggregate(layout)) {
        uint32_t size = layout->parts.items[0].size;
        for (uint32_t i = 0; i < COUNT_OF(vectors) && i * size < layout->size; i++)
            take_register(call, vectors[i], size, result);
        return true;
    }
    if (layout->size > 2 * WORD)
        return arm64_find_result_buffer(call, &result->address);
    take_register(call, "x0", MINIMUM(layout->size, WORD), result);
    take_register(call, "x1", layout->size - MINIMUM(layout->size, WORD), result);
    return true;
}
