/* A frame's registers as values. */
#pragma once

#include "debug/values/children.h"

/* Appends those that the frame can know. A whole register is a `long`, so that C# lets numbers be
 * added to it; a vector register is the `double` in its low half. */
void frame_list_registers(Session *session, const Frame *frame, Children *registers);

typedef struct RegisterText {
    const char *name;
    const char *bits;    /* In hexadecimal. */
    const char *meaning; /* What it points to, its flags, or its number. */
    bool is_vector;
} RegisterText;

typedef VECTOR(RegisterText) RegisterTexts;

/* The frame's registers as text for display. The strings last until the program runs again. */
void frame_spell_registers(Session *session, const Frame *frame, RegisterTexts *texts);
