/* Which methods have precompiled code, and at which addresses. */
#include <stdlib.h>

#include "format/r2r/parts.h"

enum {
    ENTRY_HAS_FIXUPS = 1,
    COLD_PART_SIZE = 8,
};

/* A runtime function is a method's body, a funclet or a cold part. Only x64 records its end. */
static bool functions_have_ends(const R2rImage *image)
{
    return image->target.machine == PE_MACHINE_AMD64;
}

static size_t function_size(const R2rImage *image)
{
    return functions_have_ends(image) ? 12 : 8;
}

static uint32_t function_count(const R2rImage *image)
{
    return (uint32_t)(image->sections[R2R_FUNCTIONS].size / function_size(image));
}

/* Arm64 has a function's length, in instructions, at the start of its unwind data. A short form of
 * that data stands in the place of its address. */
static uint32_t arm64_length(const R2rImage *image, uint32_t unwinding)
{
    Cursor data = cursor_over(image_from_rva(&image->pe, unwinding));
    return 4 * (unwinding & 3 ? unwinding >> 2 & 0x7FF : cursor_u32(&data) & 0x3FFFF);
}

/* Zero for a processor whose records ilk does not read. */
static uint32_t read_function_end(const R2rImage *image, Cursor *function)
{
    uint32_t start = cursor_u32(function), second = cursor_u32(function);
    return functions_have_ends(image)                  ? second
           : image->target.machine == PE_MACHINE_ARM64 ? start + arm64_length(image, second)
                                                       : 0;
}

/* The address range of the contiguous runtime functions from `first` up to `end`. The range must
 * not start before `*floor`, which is advanced to its end. */
static PeRange extent_of(R2rImage *image, uint32_t first, uint32_t end, uint64_t *floor)
{
    Span functions = image->sections[R2R_FUNCTIONS];
    Cursor head = cursor_at(functions, first * function_size(image)),
           tail = cursor_at(functions, (end - 1) * function_size(image));
    PeRange range = {.rva = cursor_u32(&head)};
    range.rva &= image->target.machine == PE_MACHINE_ARM ? ~1U : ~0U; /* The Thumb bit. */
    uint32_t last_end = read_function_end(image, &tail);
    range.size = last_end ? last_end - range.rva : 0;
    Span bytes = image_from_rva(&image->pe, range.rva);
    bool is_sound = first < end && !head.failed && !tail.failed && bytes.size &&
                    range.size <= bytes.size && range.rva >= *floor;
    *floor = is_sound ? (uint64_t)range.rva + range.size : *floor;
    r2r_note_damage(image, R2R_FUNCTIONS, !is_sound);
    return is_sound ? range : (PeRange){0};
}

static void add_code(R2rImage *image, R2rMethod method, Span instance, Cursor *entry)
{
    uint32_t number = r2r_unsigned(entry), function = number >> (number & ENTRY_HAS_FIXUPS ? 2 : 1);
    if (function >= function_count(image) || image->codes.count >= function_count(image))
        cursor_fail(entry);
    if (!entry->failed)
        VECTOR_PUSH(&image->codes,
                    (R2rCode){.method = method, .instance = instance, .function = function});
}

static void read_methods(R2rImage *image, uint32_t module, Span section)
{
    R2rArray methods = r2r_array(section);
    methods.failed |= methods.count > TOKEN_MAX_ROW;
    for (uint32_t index = 0; index < methods.count && !methods.failed; index++) {
        Cursor entry;
        if (!r2r_array_get(&methods, index, &entry))
            continue;
        add_code(image, (R2rMethod){module, token_make(TABLE_METHOD, index + 1)}, (Span){0},
                 &entry);
        methods.failed = entry.failed;
    }
    r2r_note_damage(image, R2R_METHODS, methods.failed);
}

static void read_instances(R2rImage *image)
{
    R2rEntries entries = r2r_entries(image->sections[R2R_INSTANCES]);
    for (Cursor entry; r2r_entries_next(&entries, &entry); r2r_entries_finish(&entries, &entry)) {
        R2rMethod method = r2r_read_instance(&entry).definition;
        add_code(image, method, span_make(entry.bytes.data, entry.offset), &entry);
    }
    r2r_note_damage(image, R2R_INSTANCES, entries.failed);
}

/* Cold parts follow all other functions. The hot/cold map pairs the first function of each cold
 * part with the first function of its method. */
static uint32_t first_cold_function(const R2rImage *image, Span map)
{
    return map.size >= COLD_PART_SIZE ? load_u32(map.data) : function_count(image);
}

static void measure_codes(R2rImage *image)
{
    Span map = image->sections[R2R_COLD_PARTS];
    uint32_t hot_end = first_cold_function(image, map);
    uint64_t hot_floor = 0, cold_floor = 0;
    VECTOR_EACH (code, &image->codes) {
        PeRange range =
            extent_of(image, code->function,
                      code == VECTOR_LAST(&image->codes) ? hot_end : code[1].function, &hot_floor);
        code->rva = range.rva;
        code->size = range.size;
        if (map.size < COLD_PART_SIZE || load_u32(map.data + sizeof(uint32_t)) != code->function)
            continue;
        uint32_t first = first_cold_function(image, map);
        map = span_skip(map, COLD_PART_SIZE);
        range = extent_of(image, first, first_cold_function(image, map), &cold_floor);
        code->cold_rva = range.rva;
        code->cold_size = range.size;
        VECTOR_PUSH(&image->with_cold_parts, code);
    }
    r2r_note_damage(image, R2R_COLD_PARTS, map.size);
}

static int compare_functions(const void *a, const void *b)
{
    return COMPARE(((const R2rCode *)a)->function, ((const R2rCode *)b)->function);
}

const R2rCodes *r2r_codes(R2rImage *image)
{
    if (image->has_codes)
        return &image->codes;
    image->has_codes = true;
    read_methods(image, 0, image->sections[R2R_METHODS]);
    size_t taken = 0;
    for (uint32_t i = 0; i < r2r_component_count(image); i++)
        read_methods(image, r2r_component_module(i),
                     r2r_component_section(image, i, R2R_METHODS, &taken));
    read_instances(image);
    VECTOR_SORT(&image->codes, compare_functions);
    measure_codes(image);
    return &image->codes;
}

static int compare_with_range(uint32_t rva, uint32_t start, uint32_t size)
{
    return rva < start ? -1 : rva - start >= size;
}

static int compare_with_code(const void *rva, const void *item)
{
    const R2rCode *code = item;
    return compare_with_range(*(const uint32_t *)rva, code->rva, code->size);
}

static int compare_with_cold_part(const void *rva, const void *item)
{
    const R2rCode *code = *(const R2rCode *const *)item;
    return compare_with_range(*(const uint32_t *)rva, code->cold_rva, code->cold_size);
}

const R2rCode *r2r_code_at(R2rImage *image, uint32_t rva)
{
    const R2rCodes *codes = r2r_codes(image);
    if (!codes->count)
        return NULL;
    const R2rCode *code =
        bsearch(&rva, codes->items, codes->count, sizeof *code, compare_with_code);
    if (code || !image->with_cold_parts.count)
        return code;
    const R2rCode **cold = bsearch(&rva, image->with_cold_parts.items, image->with_cold_parts.count,
                                   sizeof *cold, compare_with_cold_part);
    return cold ? *cold : NULL;
}
