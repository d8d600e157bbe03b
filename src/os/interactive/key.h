/* What the user has pressed: a character's code, or one of the keys that have none. */
#pragma once

#include <stdint.h>

typedef uint32_t Key;

#define CONTROL(letter) ((letter) - 'A' + 1)

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\n',
    PRESS_ESCAPE = 0x1B,
    PRESS_BACKSPACE = 0x7F,

    PRESS_OTHER = 0x110000, /* Beyond Unicode. */
    PRESS_BACK_TAB,
    PRESS_DELETE,
    PRESS_UP,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
};
