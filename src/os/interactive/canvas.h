/* The whole terminal of standard input and output, as a grid of characters to draw on and a source
 * of keys. A process has at most one, and one thread uses it at a time. */
#pragma once

#include "base/error.h"
#include "os/interactive/key.h"
#include "os/wait.h"

typedef struct Canvas Canvas;

/* Keys such as Ctrl-C raise no signals after this. Gives null on a failure. */
Canvas *canvas_create(Error *error);

/* Restores the terminal to how it was found. */
void canvas_destroy(Canvas *canvas);

/* Takes note of the terminal's current size, and gives that size. */
void canvas_measure(Canvas *canvas, int *height, int *width);

/* Adds what becomes ready when a key is pressed or the size changes. */
void canvas_list_sources(const Canvas *canvas, WaitList *sources);

/* Does not wait. */
MUST_CHECK bool canvas_take_key(Key *key);

/* Drawing. Nothing reaches the terminal before canvas_show. */

/* A colour, with any of the flags. Zero is the terminal's own look. */
typedef unsigned Look;

enum {
    LOOK_BLACK = 1, /* The other seven follow, in the order of their escape codes. */
    LOOK_COLOUR = 0xF,
    LOOK_BOLD = 1 << 4,
    LOOK_DIM = 1 << 5,
    LOOK_REVERSE = 1 << 6,
    LOOK_UNDERLINE = 1 << 7,
};

typedef enum Stroke {
    STROKE_BLANK,
    STROKE_HORIZONTAL,
    STROKE_VERTICAL,
    STROKE_JOINT, /* Where a vertical line hangs from a horizontal one. */
} Stroke;

/* In columns. Zero for a mark that joins the character before it, and -1 if it cannot be shown. */
int canvas_width_of(uint32_t character);

void canvas_erase(void);
void canvas_move(int row, int column);

/* Draws at the cursor, and moves that on. */
void canvas_put(uint32_t character, Look look);

/* Fills `width` columns from the cursor, which stays where it is. */
void canvas_fill(Stroke stroke, int width, Look look);

void canvas_show(bool with_cursor);

/* Has the next canvas_show draw everything, in case something else has written to the terminal. */
void canvas_distrust_terminal(void);
