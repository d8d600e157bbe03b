#include "syntax/note.h"

static const char *const words[NOTE_UNKNOWN] = {
#define NOTE(id, word) word,
#include "syntax/notes.def"
};

const char *note_word(Note note)
{
    return words[note];
}

Note note_named(Span word)
{
    Note note = 0;
    while (note < NOTE_UNKNOWN && !span_is(word, words[note]))
        note++;
    return note;
}
