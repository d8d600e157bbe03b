/* The command that shows source. */
#include "base/path.h"
#include "console/command.h"
#include "debug/modules/decompiling.h"

enum {
    LISTED_LINES = 10
};

static void centre(SourceLine *line)
{
    line->line -= MINIMUM(line->line - 1, LISTED_LINES / 2);
}

static bool list_lines(View *view, SourceLine first, uint32_t last, Error *error)
{
    const SourceText *source = session_source(view->session, first.module, first.document, error);
    if (!source)
        return false;
    if (first.line > source->lines.count)
        return FAIL(error, "%.*s has only %zu lines",
                    SPAN_ARGS(path_name(debug_module_document_path(first.module, first.document))),
                    source->lines.count);
    for (; first.line <= last && first.line <= source->lines.count; first.line++)
        view_source_line(source, first.line);
    view->next_listed = first;
    return true;
}

static bool list_onwards(View *view, Error *error)
{
    SourceLine first = view->next_listed;
    if (!first.line) {
        Place place = session_current_place(view->session);
        if (!place.module)
            return FAIL(error, "there is no current source file; say FILE:LINE");
        first = place_line(place);
        if (!first.line)
            return FAIL(error,
                        "this method has no source lines; try 'disassemble', or " DECOMPILE_OFFER);
        centre(&first);
    }
    return list_lines(view, first, first.line + LISTED_LINES - 1, error);
}

bool command_list(Interpreter *interpreter, Span text, Error *error)
{
    View *view = &interpreter->view;
    if (!text.size)
        return list_onwards(view, error);
    Span start = span_split(&text, ',');
    if (span_starts_with(text, SPAN(" ")))
        command_take_word(&text);
    CLEANUP(arena_deinit) Arena arena = {0};
    Location location;
    SourceLine first;
    if (!session_parse_location(view->session, start, &location, &arena, error) ||
        !session_find_line(view->session, &location, &first, error))
        return false;
    if (!text.size)
        centre(&first);
    uint32_t last = first.line + LISTED_LINES - 1;
    return command_parse_number(text, &last, error) && list_lines(view, first, last, error);
}
