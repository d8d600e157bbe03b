/* Notes are `//#` comments that record what ILAsm has no syntax for. */
#pragma once

#include "base/span.h"

#define NOTE_MARK "//# "

enum {
    NOTE_FORMAT_VERSION = 2
};

typedef enum Note {
#define NOTE(id, word) NOTE_##id,
#include "syntax/notes.def"
    NOTE_UNKNOWN
} Note;

const char *note_word(Note note);
Note note_named(Span word);
