/* `display`: expressions that are shown at every stop. ilk keeps them, and a worker works them out.
 */
#include "console/command.h"
#include "console/output.h"
#include "console/remote.h"
#include "debug/expressions/evaluate.h"
#include "debug/expressions/template.h"

void display_spell(Buffer *line, const Context *context, AutoDisplay display)
{
    Span expression = span_of(display.expression);
    ValueStyle style = style_take(&expression, (ValueStyle){.detail = DETAIL_NORMAL});
    Context reading = *context;
    reading.never_assigns = true;
    CLEANUP(buffer_deinit) Buffer text = {0};
    Value value;
    Error error;
    if (evaluate(&reading, expression, &value, &error))
        value_spell(&reading, &text, &value, style);
    else
        buffer_format(&text, "(%s)", error.message);
    line_format(line, "%u: ", display.number);
    line_add(line, STYLE_VARIABLE, expression);
    line_format(line, " = %.*s", SPAN_ARGS(buffer_span(&text)));
}

static void show_from(Interpreter *interpreter, size_t first)
{
    for (size_t i = first; i < interpreter->displays.count; i++)
        remote_show_display(interpreter, interpreter->displays.items[i]);
}

void displays_show(Interpreter *interpreter)
{
    show_from(interpreter, 0);
}

bool command_display(Interpreter *interpreter, Span text, Error *error)
{
    (void)error;
    size_t first = text.size ? interpreter->displays.count : 0;
    if (text.size)
        VECTOR_PUSH(&interpreter->displays, (AutoDisplay){++interpreter->last_display,
                                                          arena_string(&interpreter->arena, text)});
    show_from(interpreter, first);
    return true;
}

bool command_undisplay(Interpreter *interpreter, Span text, Error *error)
{
    if (!text.size)
        interpreter->displays.count = 0;
    for (uint32_t number = 0; text.size;) {
        size_t count = interpreter->displays.count;
        if (!command_parse_number(command_take_word(&text), &number, error))
            return false;
        VECTOR_REMOVE_IF(display, &interpreter->displays, display->number == number);
        if (interpreter->displays.count == count)
            return FAIL(error, "there is no display %u", number);
    }
    return true;
}

bool info_displays(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    (void)error;
    VECTOR_EACH (display, &interpreter->displays)
        print_line("%u: %s", display->number, display->expression);
    if (!interpreter->displays.count)
        print_line("No displays.");
    return true;
}
