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
    ptrdiff_t older, newer;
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
static ptrdiff_t advance(const Frontier *frontier, ItemRange older, ItemRange newer,
                         ptrdiff_t round, ptrdiff_t diagonal)
{
    ptrdiff_t *furthest = frontier->furthest;
    bool inserts = diagonal == -round ||
                   (diagonal != round && furthest[diagonal - 1] < furthest[diagonal + 1]);
    ptrdiff_t x = inserts ? furthest[diagonal + 1] : furthest[diagonal - 1] + 1;
    while (x < size_of(older) && x - diagonal < size_of(newer) &&
           item_at(older, x, frontier->is_backward) ==
               item_at(newer, x - diagonal, frontier->is_backward))
        x++;
    return furthest[diagonal] = x;
}

static bool is_within(GridPoint point, ItemRange older, ItemRange newer)
{
    return point.older <= size_of(older) && point.newer <= size_of(newer);
}

/* The ranges are not empty, and differ at both ends. */
static GridPoint find_middle(const Aligner *aligner, ItemRange older, ItemRange newer)
{
    ptrdiff_t delta = size_of(older) - size_of(newer);
    GridPoint best = {1, 0};
    aligner->forward.furthest[1] = aligner->backward.furthest[1] = 0;
    for (ptrdiff_t round = 0; round <= MOST_DIFFERENCES; round++) {
        for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2)
            advance(&aligner->backward, older, newer, round, diagonal);
        for (ptrdiff_t diagonal = -round; diagonal <= round; diagonal += 2) {
            ptrdiff_t x = advance(&aligner->forward, older, newer, round, diagonal);
            GridPoint point = {x, x - diagonal};
            ptrdiff_t opposite = delta - diagonal;
            if (!round || !is_within(point, older, newer))
                continue;
            if (llabs(opposite) <= round - (delta & 1) &&
                x + aligner->backward.furthest[opposite] >= size_of(older))
                return point;
            best = point.older + point.newer > best.older + best.newer ? point : best;
        }
    }
    return best;
}

static void pair(Alignment *alignment, ptrdiff_t older, ptrdiff_t newer)
{
    alignment->of_old.items[older] = (uint32_t)newer;
    alignment->of_new.items[newer] = (uint32_t)older;
}

static void align_ranges(const Aligner *aligner, ItemRange older, ItemRange newer)
{
    for (;;) {
        while (size_of(older) && size_of(newer) &&
               older.items[older.start] == newer.items[newer.start])
            pair(aligner->alignment, older.start++, newer.start++);
        while (size_of(older) && size_of(newer) &&
               older.items[older.end - 1] == newer.items[newer.end - 1])
            pair(aligner->alignment, --older.end, --newer.end);
        if (!size_of(older) || !size_of(newer))
            return;
        GridPoint middle = find_middle(aligner, older, newer);
        align_ranges(aligner, (ItemRange){older.items, older.start, older.start + middle.older},
                     (ItemRange){newer.items, newer.start, newer.start + middle.newer});
        older.start += middle.older;
        newer.start += middle.newer;
    }
}

void alignment_init(Alignment *alignment, const ItemHashes *older, const ItemHashes *newer)
{
    *alignment = (Alignment){0};
    while (alignment->of_old.count < older->count)
        VECTOR_PUSH(&alignment->of_old, NO_PARTNER);
    while (alignment->of_new.count < newer->count)
        VECTOR_PUSH(&alignment->of_new, NO_PARTNER);
    size_t reach = MINIMUM(older->count + newer->count, MOST_DIFFERENCES) + 1, size = 2 * reach + 1;
    ptrdiff_t *furthest = memory_allocate(2 * size, sizeof *furthest);
    Aligner aligner = {alignment, {furthest + reach, false}, {furthest + size + reach, true}};
    align_ranges(&aligner, (ItemRange){older->items, 0, (ptrdiff_t)older->count},
                 (ItemRange){newer->items, 0, (ptrdiff_t)newer->count});
    free(furthest);
}

void alignment_deinit(Alignment *alignment)
{
    vector_deinit(&alignment->of_old);
    vector_deinit(&alignment->of_new);
}

void alignment_part_old(Alignment *alignment, uint32_t older)
{
    uint32_t newer = alignment->of_old.items[older];
    if (newer != NO_PARTNER)
        alignment->of_old.items[older] = alignment->of_new.items[newer] = NO_PARTNER;
}

void alignment_part_new(Alignment *alignment, uint32_t newer)
{
    if (alignment->of_new.items[newer] != NO_PARTNER)
        alignment_part_old(alignment, alignment->of_new.items[newer]);
}
