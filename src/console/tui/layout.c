#include "console/tui/layout.h"

typedef enum Band {
    BAND_CODE,
    BAND_STATE,
    BAND_PROMPT,
    BAND_COUNT
} Band;

enum {
    HEIGHT_FOR_HELP = 5,
    HEIGHT_FOR_TWO_BANDS = 10,
    HEIGHT_FOR_ALL_BANDS = 18,
    WIDTH_FOR_HELP = 139, /* On one row. */
    LEAST_OUTPUT_HEIGHT = 4,
    LEAST_PANE_WIDTH = 26,
    RULE_WIDTH = 1,
};

static const struct {
    Band band;
    int weight;
} shapes[PANE_COUNT] = {
#define PANE(id, band, weight, ...) {BAND_##band, weight},
#include "console/tui/panes.def"
};

bool pane_is_wanted(Pane pane, const Scene *scene, const PaneChoices *choices)
{
    return !choices->is_hidden[pane] && (pane != PANE_WATCH || scene->pages[pane].rows.count);
}

/* Zero for a pane that is not shown however much room there is. */
static int worth_of(Pane pane, const Scene *scene, const PaneChoices *choices)
{
    if (pane == choices->focus)
        return 3;
    if (!pane_is_wanted(pane, scene, choices) || (choices->is_zoomed && pane != PANE_OUTPUT))
        return 0;
    return scene->pages[pane].rows.count ? 2 : 1;
}

/* Of panes that are worth the same, those on the left stay. */
static bool has_room(Pane pane, int width, const Scene *scene, const PaneChoices *choices)
{
    int worth = worth_of(pane, scene, choices), before = 0;
    for (Pane other = 0; other < PANE_COUNT; other++)
        if (shapes[other].band == shapes[pane].band)
            before += worth_of(other, scene, choices) + (other < pane) > worth;
    return worth && before < MAXIMUM(width / LEAST_PANE_WIDTH, 1);
}

static void fill_band(ScreenLayout *layout, Band band, Area rest, const Scene *scene,
                      const PaneChoices *choices)
{
    int weights[PANE_COUNT] = {0}, total = 0;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        if (shapes[pane].band == band && has_room(pane, rest.width, scene, choices))
            total += weights[pane] = shapes[pane].weight;
    for (Pane pane = 0; pane < PANE_COUNT && total; total -= weights[pane++]) {
        if (!weights[pane])
            continue;
        int share = (rest.width + RULE_WIDTH) * weights[pane] / total;
        layout->panes[pane] = (Area){rest.top, rest.left, rest.height, share - RULE_WIDTH};
        rest.left += share;
        rest.width -= share;
    }
}

static void share_height(int height, Band focused, int heights[BAND_COUNT])
{
    Band main_band = focused;
    if (height >= HEIGHT_FOR_TWO_BANDS) {
        heights[BAND_PROMPT] = MAXIMUM(height / 5, LEAST_OUTPUT_HEIGHT);
        main_band = focused == BAND_STATE ? BAND_STATE : BAND_CODE;
    }
    if (height >= HEIGHT_FOR_ALL_BANDS) {
        heights[BAND_STATE] = height / 4;
        main_band = BAND_CODE;
    }
    heights[main_band] = height - heights[BAND_STATE] - heights[BAND_PROMPT];
}

/* The band with the focus gets their height. */
static void close_empty_bands(const Scene *scene, const PaneChoices *choices,
                              int heights[BAND_COUNT])
{
    bool has_panes[BAND_COUNT] = {0};
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        has_panes[shapes[pane].band] |= worth_of(pane, scene, choices) > 0;
    for (Band band = 0; band < BAND_COUNT; band++)
        if (!has_panes[band]) {
            heights[shapes[choices->focus].band] += heights[band];
            heights[band] = 0;
        }
}

ScreenLayout layout_make(int height, int width, const Scene *scene, const PaneChoices *choices)
{
    ScreenLayout layout = {0};
    int help_height =
        (height >= HEIGHT_FOR_HELP) + (height > HEIGHT_FOR_ALL_BANDS && width < WIDTH_FOR_HELP);
    height -= help_height;
    layout.help = (Area){height, 0, help_height, width};
    layout.prompt = (Area){--height, 0, 1, width};
    int heights[BAND_COUNT] = {0}, top = 0;
    share_height(height, shapes[choices->focus].band, heights);
    close_empty_bands(scene, choices, heights);
    for (Band band = 0; band < BAND_COUNT; top += heights[band++])
        fill_band(&layout, band, (Area){top, 0, heights[band], width}, scene, choices);
    return layout;
}
