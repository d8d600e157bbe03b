#include "base/delta.h"

#include "base/memory.h"
#include "base/varint.h"

enum {
    BLOCK_SIZE = sizeof(uint64_t), /* The base is indexed in blocks of this size. */
    SHORTEST_RESUMED = 3,          /* A copy that goes on in step with the last one costs less. */
    SHORTEST_FOUND = 12,
};

typedef struct Matcher {
    Span base, target;
    uint32_t *blocks; /* By hash: the offset of a block of the base. */
    unsigned hash_bits;
} Matcher;

typedef struct DeltaMatch {
    size_t offset, size;
} DeltaMatch;

static uint32_t *block_entry(const Matcher *matcher, const uint8_t *block)
{
    return &matcher->blocks[load_u64(block) * 0x9E3779B97F4A7C15U >> (64 - matcher->hash_bits)];
}

static DeltaMatch match_at(const Matcher *matcher, size_t in_base, size_t in_target)
{
    Span base = span_skip(matcher->base, in_base), target = span_skip(matcher->target, in_target);
    size_t size = 0;
    while (size < base.size && size < target.size && base.data[size] == target.data[size])
        size++;
    return (DeltaMatch){in_base, size};
}

/* A part of the base that is worth copying at `place`, or one of no size. */
static DeltaMatch find_match(const Matcher *matcher, size_t in_step, size_t place)
{
    DeltaMatch match = match_at(matcher, in_step, place);
    if (match.size >= SHORTEST_RESUMED)
        return match;
    if (matcher->target.size - place >= BLOCK_SIZE)
        match = match_at(matcher, *block_entry(matcher, matcher->target.data + place), place);
    return match.size >= SHORTEST_FOUND ? match : (DeltaMatch){0};
}

static void put_step(Buffer *delta, Span own, size_t in_step, DeltaMatch match)
{
    put_bytes(delta, own);
    put_number(delta, step_between((uint32_t)in_step, (uint32_t)match.offset));
    put_number(delta, match.size);
}

void delta_make(Buffer *delta, Span base, Span target)
{
    unsigned hash_bits = 64 - (unsigned)__builtin_clzll(base.size / BLOCK_SIZE | 1);
    CLEANUP(memory_release) uint32_t *blocks = memory_allocate(1ULL << hash_bits, sizeof *blocks);
    Matcher matcher = {base, target, blocks, hash_bits};
    for (size_t offset = 0; offset + BLOCK_SIZE <= base.size; offset += BLOCK_SIZE)
        *block_entry(&matcher, base.data + offset) = (uint32_t)offset;

    size_t done = 0, place = 0, in_step = 0;
    while (place < target.size) {
        DeltaMatch match = find_match(&matcher, in_step, place);
        if (!match.size) {
            place++;
            in_step++;
            continue;
        }
        put_step(delta, span_make(target.data + done, place - done), in_step, match);
        done = place += match.size;
        in_step = match.offset + match.size;
    }
    put_step(delta, span_skip(target, done), 0, (DeltaMatch){0});
}

bool delta_apply(Buffer *target, Span base, Span delta, size_t most)
{
    Cursor steps = cursor_over(delta);
    for (uint32_t in_step = 0; cursor_remaining(&steps);) {
        Span own = take_bytes(&steps), copied = {0};
        uint32_t offset = after_step(in_step + (uint32_t)own.size, take_number(&steps));
        uint64_t size = take_number(&steps);
        if ((size && !span_slice(base, offset, size, &copied)) ||
            target->size + own.size + copied.size > most)
            return false;
        buffer_add(target, own);
        buffer_add(target, copied);
        in_step = offset + (uint32_t)size;
    }
    return !steps.failed;
}
