/* What the panes show while the program is at rest. The control thread makes a scene, which borrows
 * nothing from the session, so another thread can draw it while the program runs on. */
#pragma once

#include "base/arena.h"
#include "base/vector.h"
#include "debug/workers/codec.h"

typedef struct View View;

typedef enum Pane {
#define PANE(id, ...) PANE_##id,
#include "console/tui/panes.def"
    PANE_COUNT
} Pane;

typedef enum Emphasis {
    EMPHASIS_NONE,
    EMPHASIS_NEARBY, /* It comes from the current line of the pane to the left. */
    EMPHASIS_CURRENT,
} Emphasis;

typedef struct Row {
    Span text; /* As line_add makes it. */
    Emphasis emphasis;
    unsigned breakpoint; /* The number of one that is here; or zero. */
    Span location;       /* What `break` calls this row, if anything. */
} Row;

typedef struct Page {
    const char *subject; /* For the title; or null. */
    VECTOR(Row) rows;
    size_t home; /* The row to bring into view. */
    Span remark; /* Why there are no rows. */
} Page;

typedef struct Scene {
    Page pages[PANE_COUNT]; /* That of the output is empty. */
    Arena arena;
} Scene;

/* A new scene is empty. scene_destroy accepts null. */
Scene *scene_create(void);
void scene_destroy(Scene *scene);

/* Runs none of the program's code. */
void scene_fill(Scene *scene, const View *view);

/* Encodes or decodes a scene that a worker sends. Decoding fills an empty scene, which borrows the
 * bytes. */
void scene_code(Codec *codec, Scene *scene);
