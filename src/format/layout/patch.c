#include "format/layout/patch.h"

#include "base/delta.h"
#include "base/digest.h"
#include "base/varint.h"

enum {
    /* The steps of a delta could ask for any amount of memory. */
    LEAST_SIZE_LIMIT = 64 << 20,
    MOST_GROWTH = 16,
};

/* A delta may also copy from the tail, since an edited image lacks its certificates. */
static void join_base(Buffer *base, const Layout *layout, Span image)
{
    buffer_add(base, image);
    buffer_add(base, buffer_span(&layout->tail));
}

static uint64_t hash_of(FilePair files)
{
    return hash_bytes(hash_bytes(0, files.image), files.pdb);
}

static void record_delta(Buffer *output, Span base, Span target)
{
    CLEANUP(buffer_deinit) Buffer delta = {0};
    delta_make(&delta, base, target);
    put_bytes(output, buffer_span(&delta));
}

void patch_record(Layout *layout, FilePair assembled, FilePair original)
{
    if (span_equal(assembled.image, original.image) && span_equal(assembled.pdb, original.pdb))
        return;
    buffer_u64(&layout->patch, hash_of(assembled));
    buffer_u64(&layout->patch, hash_of(original));
    CLEANUP(buffer_deinit) Buffer base = {0};
    join_base(&base, layout, assembled.image);
    record_delta(&layout->patch, buffer_span(&base), original.image);
    record_delta(&layout->patch, assembled.pdb, original.pdb);
}

static bool take_delta(Cursor *input, const Buffer *base, Buffer *target)
{
    Span delta = take_bytes(input);
    return delta_apply(target, buffer_span(base), delta,
                       LEAST_SIZE_LIMIT + MOST_GROWTH * (base->size + delta.size));
}

static void swap(Buffer *a, Buffer *b)
{
    Buffer first = *a;
    *a = *b;
    *b = first;
}

bool patch_apply(const Layout *layout, Buffer *image, Buffer *pdb)
{
    Cursor input = cursor_over(buffer_span(&layout->patch));
    uint64_t base_hash = cursor_u64(&input), original_hash = cursor_u64(&input);
    if (input.failed || base_hash != hash_of((FilePair){buffer_span(image), buffer_span(pdb)}))
        return false;
    CLEANUP(buffer_deinit) Buffer base = {0}, new_image = {0}, new_pdb = {0};
    join_base(&base, layout, buffer_span(image));
    if (!take_delta(&input, &base, &new_image) || !take_delta(&input, pdb, &new_pdb) ||
        original_hash != hash_of((FilePair){buffer_span(&new_image), buffer_span(&new_pdb)}))
        return false;
    swap(image, &new_image);
    swap(pdb, &new_pdb);
    return true;
}
