#include "cli/output/progress.h"

#include <stdio.h>
#include <string.h>

#include "base/macros.h"
#include "os/terminal.h"

#define ERASE_REST "\033[K"

enum {
    BAR_WIDTH = 30
};

static int columns(void)
{
    int known = terminal_columns_at(STANDARD_ERROR);
    return known ? known : 80;
}

/* A line that wrapped could not be drawn over, so it is cut to the terminal's width. */
static void draw(ProgressBar *progress)
{
    if (!progress->is_wanted)
        return;
    char bar[BAR_WIDTH + 1] = {0}, line[128];
    memset(bar, '#', progress->bytes_done * BAR_WIDTH / MAXIMUM(progress->bytes, 1));
    snprintf(line, sizeof line, "%zu/%zu files [%-*s]", progress->files_done, progress->files,
             BAR_WIDTH, bar);
    fprintf(stderr, "\r%.*s" ERASE_REST, columns() - 1, line);
    progress->is_drawn = true;
}

void progress_init(ProgressBar *progress, size_t files, size_t bytes)
{
    const char *terminal = terminal_type();
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    *progress =
        (ProgressBar){files, bytes, .is_wanted = terminal_is_at(STANDARD_ERROR) && !is_dumb};
    draw(progress);
}

void progress_advance(ProgressBar *progress, size_t bytes_of_file)
{
    progress->files_done++;
    progress->bytes_done += bytes_of_file;
    draw(progress);
}

void progress_erase(ProgressBar *progress)
{
    if (progress->is_drawn)
        fputs("\r" ERASE_REST, stderr);
    progress->is_drawn = false;
}
