/* The maps from native to IL offsets, and what they reveal of whether the code is optimised. */
#include "format/r2r/parts.h"

enum {
    VERSION_WITH_PACKED_BOUNDS = 16,
    SOURCE_IS_CALL = 0x10,
    PACKED_IS_CALL = 1,
    PACKED_SOURCE_BITS = 2,
    PUSH_RBP = 0x55,
};

/* Methods with equal debug records share one copy. The others store a backward distance to it. */
static Span find_bounds(R2rImage *image, const R2rCode *code)
{
    R2rArray array = r2r_array(image->sections[R2R_DEBUG_INFO]);
    Span bounds = {0};
    R2rBits bits = {0};
    if (r2r_array_get(&array, code->function, &bits.cursor)) {
        size_t start = bits.cursor.offset, back = r2r_unsigned(&bits.cursor);
        if (back)
            bits.cursor = cursor_at(array.bytes, start - back);
        uint32_t size = r2r_nibbles(&bits);
        r2r_nibbles(&bits); /* The size of the variable locations, which follow. */
        bounds = cursor_span(&bits.cursor, size);
    }
    r2r_note_damage(image, R2R_DEBUG_INFO, array.failed || bits.cursor.failed);
    return bounds;
}

static void add_bound(R2rBounds *bounds, const R2rBits *bits, R2rBound bound)
{
    bound.il_offset += NATIVE_EPILOG;
    if (!bits->cursor.failed)
        VECTOR_PUSH(bounds, bound);
}

static void read_nibble_bounds(R2rBits *bits, R2rBounds *bounds)
{
    R2rBound bound = {0};
    for (uint32_t left = r2r_nibbles(bits); left > 0 && !bits->cursor.failed; left--) {
        bound.offset += r2r_nibbles(bits);
        bound.il_offset = r2r_nibbles(bits);
        bound.is_call = r2r_nibbles(bits) & SOURCE_IS_CALL;
        add_bound(bounds, bits, bound);
    }
}

static void read_packed_bounds(R2rBits *bits, R2rBounds *bounds)
{
    uint32_t left = r2r_nibbles(bits);
    uint32_t offset_bits = r2r_nibbles(bits) + 1, il_bits = r2r_nibbles(bits) + 1;
    r2r_bits_align(bits);
    if (offset_bits > 32 || il_bits > 32)
        cursor_fail(&bits->cursor);
    for (R2rBound bound = {0}; left > 0 && !bits->cursor.failed; left--) {
        bound.is_call = r2r_bits(bits, PACKED_SOURCE_BITS) & PACKED_IS_CALL;
        bound.offset += r2r_bits(bits, offset_bits);
        bound.il_offset = r2r_bits(bits, il_bits);
        add_bound(bounds, bits, bound);
    }
}

void r2r_bounds(R2rImage *image, const R2rCode *code, R2rBounds *bounds)
{
    R2rBits bits = {.cursor = cursor_over(find_bounds(image, code))};
    if (!cursor_remaining(&bits.cursor))
        return;
    (image->major >= VERSION_WITH_PACKED_BOUNDS ? read_packed_bounds : read_nibble_bounds)(&bits,
                                                                                           bounds);
    r2r_note_damage(image, R2R_DEBUG_INFO, bits.cursor.failed);
}

/* The JIT records call sites only in debuggable code, where debuggers show return values. */
static bool records_call_sites(R2rImage *image, const R2rCode *code, size_t *bounds_read)
{
    CLEANUP(vector_deinit) R2rBounds bounds = {0};
    r2r_bounds(image, code, &bounds);
    *bounds_read += bounds.count;
    VECTOR_EACH (bound, &bounds)
        if (bound->is_call)
            return true;
    return false;
}

/* Code that is not optimised always starts by saving the frame pointer. On Arm64, all code does. */
static bool lacks_frame(const R2rImage *image, const R2rCode *code)
{
    return image->target.machine == PE_MACHINE_AMD64 && code->size &&
           span_at(image_from_rva(&image->pe, code->rva), 0) != PUSH_RBP;
}

static R2rQuality find_quality(R2rImage *image)
{
    R2rEntries inlinees = r2r_entries(image->sections[R2R_INLINING]);
    Cursor first;
    if (r2r_entries_next(&inlinees, &first))
        return R2R_OPTIMISED;
    const R2rCodes *codes = r2r_codes(image);
    /* Bounds the work, since any number of methods can share one long record. */
    size_t bounds_read = 0;
    VECTOR_EACH (code, codes) {
        if (bounds_read <= image->pe.bytes.size && records_call_sites(image, code, &bounds_read))
            return R2R_DEBUGGABLE;
        if (lacks_frame(image, code))
            return R2R_OPTIMISED;
    }
    return r2r_inlinings(image)->count ? R2R_OPTIMISED : R2R_QUALITY_UNKNOWN;
}

R2rQuality r2r_quality(R2rImage *image)
{
    if (!image->has_quality)
        image->quality = find_quality(image);
    image->has_quality = true;
    return image->quality;
}
