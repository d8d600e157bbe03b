/* Where the panes go on a terminal of a given size. */
#pragma once

#include "console/tui/scene.h"

typedef struct Area {
    int top, left, height, width;
} Area;

/* An area without height is not shown. */
typedef struct ScreenLayout {
    Area panes[PANE_COUNT]; /* Each starts with its title. A rule lies between two. */
    Area prompt, help;
} ScreenLayout;

/* What the user has chosen to see. */
typedef struct PaneChoices {
    Pane focus;
    bool is_zoomed; /* Only the pane with the focus is shown, and the output. */
    bool is_hidden[PANE_COUNT];
} PaneChoices;

/* Whether the pane can have the focus. The watch pane is there only while it has something to show.
 */
bool pane_is_wanted(Pane pane, const Scene *scene, const PaneChoices *choices);

/* Where room runs out, panes are dropped: empty ones first, and never the one with the focus. */
ScreenLayout layout_make(int height, int width, const Scene *scene, const PaneChoices *choices);

static inline Area area_below_title(Area pane)
{
    return (Area){pane.top + 1, pane.left, MAXIMUM(pane.height - 1, 0), pane.width};
}
