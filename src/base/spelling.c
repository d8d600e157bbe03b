#include "base/spelling.h"

enum {
    LONGEST_COMPARED = 255,
    BYTES_PER_EDIT = 3,
};

static unsigned change_cost(uint8_t a, uint8_t b)
{
    return a == b ? 0 : tolower(a) == tolower(b) ? SPELLING_CASE_COST : SPELLING_EDIT_COST;
}

/* Cell j of row i is the distance between the first i bytes of `a` and the first j of `b`. A row
 * depends only on the two before it. */
unsigned spelling_distance(Span a, Span b)
{
    size_t height = MINIMUM(a.size, LONGEST_COMPARED), width = MINIMUM(b.size, LONGEST_COMPARED);
    unsigned rows[3][LONGEST_COMPARED + 1] = {0};
    for (size_t j = 0; j <= width; j++)
        rows[0][j] = (unsigned)j * SPELLING_EDIT_COST;
    for (size_t i = 1; i <= height; i++) {
        unsigned *row = rows[i % 3], *previous = rows[(i + 2) % 3], *earlier = rows[(i + 1) % 3];
        row[0] = (unsigned)i * SPELLING_EDIT_COST;
        for (size_t j = 1; j <= width; j++) {
            unsigned changed = previous[j - 1] + change_cost(a.data[i - 1], b.data[j - 1]);
            row[j] = MINIMUM(changed, MINIMUM(previous[j], row[j - 1]) + SPELLING_EDIT_COST);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                row[j] = MINIMUM(row[j], earlier[j - 2] + SPELLING_EDIT_COST);
        }
    }
    return rows[height % 3][width];
}

unsigned spelling_least_distance(Span a, Span b)
{
    size_t first = MINIMUM(a.size, LONGEST_COMPARED), second = MINIMUM(b.size, LONGEST_COMPARED);
    return (unsigned)(MAXIMUM(first, second) - MINIMUM(first, second)) * SPELLING_EDIT_COST;
}

bool spelling_is_near(Span written, unsigned distance)
{
    return distance <= MAXIMUM(written.size / BYTES_PER_EDIT, 1) * SPELLING_EDIT_COST;
}
