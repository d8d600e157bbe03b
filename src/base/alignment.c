/* Myers's algorithm in linear space ("An O(ND) Difference Algorithm and Its Variations", 1986,
 * section 4b). It searches from both ends for the middle of a shortest path, and recurses. */
#include "base/alignment.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    /* Beyond so many differences in one range it is cut where the search has come furthest. The
     * result is then longer than it need be, but is found in near-linear time. */
    MOST_DIFFERENCES = 4096
};

typedef struct ItemRange {
    const uint64_t *items;
    ptrdiff_t start, end;
} ItemRange;

/* For each diagonal, how many old items a path with so many differences has passed. */
typedef struct Frontier {
    ptrdiff_t *furthest; /* Indexed from -MOST_DIFFERENCES - 1. */
    bool is_backward;
} Frontier;

typedef struct Aligner {
    Alignment *alignment;
    Frontier forward, backward;
} Aligner;

typedef struct GridPoint {
    ptrdiff_t old, new;
} GridPoint;

static ptrdiff_t size_of(ItemRange range)
{
    return range.end - range.start;
}

static uint64_t item_at(ItemRange range, ptrdiff_t index, bool is_backward)
{
    return range.items[is_backward ? range.end - 1 - index : range.start + index];
}

/* Takes one more difference onto a diagonal, and then as many equal items as follow. */
static ptrdiff_t advance(const Frontier *frontier, ItemRange old, ItemRange new, ptrdiff_t round,
                         ptrdiff_t diagonal)
{
    ptrdiff_t *furthest = frontier->furthest;
    bool inserts = diagonal == -round ||
                   (diagonal != round && furthest[diagonal - 1] < furthest[diagonal + 1]);
    ptrdiff_t x = inserts ? furthest[diagonal + 1] : furthest[diagonal - 1] + 1;
    while (x < size_of(old) && x - diagonal < size_of(new) &&
           item_at(old, x, frontier->is_backward) ==
               item_at(new, x - diagonal, frontier->is_backward))
        x++;
    return furthest[diagonal] = x;
}

static bool is_within(GridPoint point, ItemRange old, ItemRange new)
{
    return point.old <= size_of(old) && point.new <= size_of(new);
}

/* The ranges are not empty, and differ at both ends. */
static GridPoint find_middle(const Aligner *aligner, ItemRange old, ItemRange new)
{
    ptrdiff_t delta = size_of(old) - size_of(new);
    GridPoint best = {1, 0};
    aligner->forward.furthest[1] = aligner->backward.furthest[1] = 0;
    for (ptrdiff_t round = 0; round <= MOST_DIFFERENCES; round++) {
        for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2)
            advance(&aligner->backward, old, new, round, diagonal);
        for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2) {
            ptrdiff_t x = advance(&aligner->forward, old, new, round, diagonal);
            GridPoint point = {x, x - diagonal};
            ptrdiff_t opposite = delta - diagonal;
            if (!round || !is_within(point, old, new))
                continue;
            if (llabs(opposite) <= round - (delta & 1) &&
                x + aligner->backward.furthest[opposite] >= size_of(old))
                return point;
            best = point.old + point.new > best.old + best.new ? point : best;
        }
    }
    return best;
}

static void pair(Alignment *alignment, ptrdiff_t old, ptrdiff_t new)
{
    alignment->of_old.items[old] = (uint32_t) new;
    alignment->of_new.items[new] = (uint32_t)old;
}

static void align_ranges(const Aligner *aligner, ItemRange old, ItemRange new)
{
    for (;;) {
        while (size_of(old) && size_of(new) && old.items[old.start] == new.items[new.start])
            pair(aligner->alignment, old.start++, new.start++);
        while (size_of(old) && size_of(new) && old.items[old.end - 1] == new.items[new.end - 1])
            pair(aligner->alignment, --old.end, --new.end);
        if (!size_of(old) || !size_of(new))
            return;
        GridPoint middle = find_middle(aligner, old, new);
        align_ranges(aligner, (ItemRange){old.items, old.start, old.start + middle.old},
                     (ItemRange){new.items, new.start, new.start + middle.new});
        old.start += middle.old;
        new.start += middle.new;
    }
}

void alignment_init(Alignment *alignment, const ItemHashes *old, const ItemHashes *new)
{
    *alignment = (Alignment){0};
    while (alignment->of_old.count < old->count)
        VECTOR_PUSH(&alignment->of_old, NO_PARTNER);
    while (alignment->of_new.count < new->count)
        VECTOR_PUSH(&alignment->of_new, NO_PARTNER);
    size_t reach = MINIMUM(old->count + new->count, MOST_DIFFERENCES) + 1, size = 2 * reach + 1;
    ptrdiff_t *furthest = memory_allocate(2 * size, sizeof *furthest);
    Aligner aligner = {alignment, {furthest + reach, false}, {furthest + size + reach, true}};
    align_ranges(&aligner, (ItemRange){old->items, 0, (ptrdiff_t)old->count},
                 (ItemRange){new->items, 0, (ptrdiff_t) new->count});
    free(furthest);
}

void alignment_deinit(Alignment *alignment)
{
    vector_deinit(&alignment->of_old);
    vector_deinit(&alignment->of_new);
}

void alignment_part_old(Alignment *alignment, uint32_t old)
{
    uint32_t new = alignment->of_old.items[old];
    if (new != NO_PARTNER)
        alignment->of_old.items[old] = alignment->of_new.items[new] = NO_PARTNER;
}

void alignment_part_new(Alignment *alignment, uint32_t new)
{
    if (alignment->of_new.items[new] != NO_PARTNER)
        alignment_part_old(alignment, alignment->of_new.items[new]);
}
