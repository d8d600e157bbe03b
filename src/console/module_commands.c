/* The commands about modules, and about the kind of code that they run. */
#include "base/shell_words.h"
#include "console/command.h"
#include "debug/code_kind/address.h"
#include "debug/code_kind/code_kind.h"
#include "debug/code_kind/why.h"
#include "debug/modules/decompiling.h"
#include "debug/modules/loading.h"
#include "debug/rewriting/deoptimizing.h"

static void append_range(Buffer *line, AddressRange range)
{
    if (range.size)
        line_format(line, RANGE_FORMAT "  ", RANGE_ARGS(range));
}

static void show_module(Session *session, DebugModule *module)
{
    static const char *const origins[] = {
        [MODULE_FROM_MEMORY] = "(loaded from bytes)", [MODULE_EMITTED] = "(emitted)"};
    CLEANUP(buffer_deinit) Buffer line = {0}, kind = {0};
    line_format(&line, "%-3u ", module->id);
    line_add(&line, STYLE_FILE, debug_module_name(module));
    if (debug_module_is_loaded(module)) {
        buffer_text(&kind, ", ");
        code_kind_spell(&kind, code_kind_of_module(session, module));
    }
    line_format(&line, "  %s, %s%s  ", module->is_user_code ? "your code" : "other code",
                pdb_is_open(&module->pdb) ? "symbols" : "no symbols", buffer_string(&kind));
    append_range(&line, debug_module_range(module));
    line_format(&line, "%s",
                *module->module.path || !module->origin ? module->module.path
                                                        : origins[module->origin]);
    line_print(&line);
}

static bool show_native_modules(Session *session, Error *error)
{
    if (!session_require_stop(session, error))
        return false;
    CLEANUP(buffer_deinit) Buffer line = {0};
    CLEANUP(vector_deinit) Mappings modules = {0};
    session_list_native_modules(session, &modules);
    VECTOR_EACH (mapping, &modules) {
        append_range(&line, mapping->range);
        line_add(&line, STYLE_FILE, span_of(mapping->name));
        line_print(&line);
    }
    return true;
}

bool info_modules(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    if (text.size)
        return span_is(text, "--native")
                   ? show_native_modules(session, error)
                   : FAIL(error, "expected 'info modules' or 'info modules --native'");
    for (size_t i = 0; i < session_module_count(session); i++)
        if (!debug_module_is_for_expression(session_nth_module(session, i)))
            show_module(session, session_nth_module(session, i));
    return true;
}

bool command_save_module(Interpreter *interpreter, Span text, Error *error)
{
    Error ignored;
    if (!session_find_module(interpreter->view.session, SPAN("breakpoints"), &ignored) &&
        span_take(&text, SPAN("breakpoints "))) /* gdb's `save breakpoints FILE`. */
        return command_save_breakpoints(interpreter, text, error);
    Session *session = interpreter->view.session;
    const char **words = shell_words(session_stop_arena(session), text, error);
    if (!words)
        return false;
    if (!words[0] || !words[1] || words[2])
        return FAIL(error,
                    "expected a module's name or number, and a file; 'info modules' lists them");
    if (!session_save_module(session, span_of(words[0]), words[1], error))
        return false;
    print_line("Wrote %s.", words[1]);
    return true;
}

bool command_why(Interpreter *interpreter, Span text, Error *error)
{
    CLEANUP(buffer_deinit) Buffer lines = {0};
    if (!session_explain(interpreter->view.session, text, &lines, error))
        return false;
    print_lines(buffer_span(&lines));
    return true;
}

static bool print_answer(SessionCommand *command, Session *session, Span text, Error *error)
{
    CLEANUP(buffer_deinit) Buffer lines = {0};
    if (!command(session, text, &lines, error))
        return false;
    print_lines(buffer_span(&lines));
    return true;
}

bool command_deoptimize(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(session_deoptimize, interpreter->view.session, text, error);
}

bool command_decompile(Interpreter *interpreter, Span text, Error *error)
{
    return print_answer(session_decompile, interpreter->view.session, text, error);
}
