#include "os/interactive/past_lines.h"

#include <histedit.h>

#include "os/program.h"

enum {
    MOST_LINES = 1000
};

void past_lines_init(PastLines *past)
{
    *past = (PastLines){.history = history_init()};
    HistEvent event;
    history(past->history, &event, H_SETSIZE, MOST_LINES);
    history(past->history, &event, H_SETUNIQUE, 1);
    const char *home = program_variable("HOME");
    if (home) {
        buffer_format(&past->file, "%s/.ilk_history", home);
        history(past->history, &event, H_LOAD, buffer_string(&past->file));
    }
}

void past_lines_deinit(PastLines *past)
{
    if (past->history)
        history_end(past->history);
    buffer_deinit(&past->file);
    *past = (PastLines){0};
}

void past_lines_add(PastLines *past, const char *line)
{
    HistEvent event;
    if (*line && history(past->history, &event, H_ENTER, line) > 0 && past->file.size)
        history(past->history, &event, H_SAVE, buffer_string(&past->file));
}

const char *past_lines_at(const PastLines *past, size_t age)
{
    HistEvent event = {0};
    for (size_t i = 0; i < age; i++)
        if (history(past->history, &event, i ? H_NEXT : H_FIRST) != 0)
            return NULL;
    return event.str;
}
