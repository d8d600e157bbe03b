/* The commands that show variables and expressions. */
#include "console/command.h"
#include "debug/expressions/template.h"
#include "debug/values/children.h"
#include "debug/values/sequences.h"
#include "debug/values/variables.h"

enum {
    ITEMS_IN_A_PAGE = 20
};

static bool show_variables(Session *session, bool arguments, Error *error)
{
    const Frame *frame = session_require_frame(session, error);
    if (!frame)
        return false;
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, session, frame);
    variables_add_primary(&variables, session, frame);
    Context context = context_of_frame(session, frame);
    bool any = false;
    VECTOR_EACH (variable, &variables.all)
        if (variable->is_argument == arguments) {
            Value value = variable_value(session, variable);
            view_variable(&context, variable->name, &value, (ValueStyle){.detail = DETAIL_NORMAL});
            any = true;
        }
    if (!any)
        print_line(arguments ? "No arguments." : "No locals.");
    return true;
}

bool info_locals(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    return show_variables(interpreter->view.session, false, error);
}

bool info_arguments(Interpreter *interpreter, Span text, Error *error)
{
    (void)text;
    return show_variables(interpreter->view.session, true, error);
}

static bool find_context(Session *session, Span text, Context *context, Error *error)
{
    if (!text.size)
        return FAIL(error, "expected an expression, such as the name of a variable");
    *context = context_of_frame(session, session_selected_frame(session));
    return session_require_stop(session, error);
}

bool command_print(Interpreter *interpreter, Span text, Error *error)
{
    ValueStyle style = style_take(&text, (ValueStyle){.detail = DETAIL_FULL});
    Context context;
    Value value;
    if (!find_context(interpreter->view.session, text, &context, error) ||
        !evaluate(&context, text, &value, error))
        return false;
    if (style.shows_results && !sequence_results(&context, &value, &value, error))
        return false;
    if (value.kind != VALUE_VOID)
        view_variable(&context, text, &value, style);
    if (!style.is_raw && value_is_query(context.session, &value))
        print_line("(It is a lazy sequence. Add ',results' to enumerate it.)");
    return true;
}

bool command_whatis(Interpreter *interpreter, Span text, Error *error)
{
    Context context;
    Value value;
    if (!find_context(interpreter->view.session, text, &context, error) ||
        !evaluate_harmlessly(&context, text, &value, error))
        return false;
    CLEANUP(buffer_deinit) Buffer type = {0};
    value_spell_type(&type, &value);
    print_line("type = %s", buffer_string(&type));
    return true;
}

static void show_child(const Context *context, const Child *child, ValueStyle style, int indent)
{
    CLEANUP(buffer_deinit) Buffer line = {0}, text = {0};
    child_spell(context, &text, child, style);
    line_format(&line, "%*s", indent, "");
    line_add(&line, STYLE_VARIABLE, span_of(child->name));
    line_format(&line, child->view ? ":%s" : " = %s", buffer_string(&text));
    line_print(&line);
}

/* The raw view is shown only on request. */
static void show_members(const Context *context, const Child *parent, ValueStyle style, int indent)
{
    CLEANUP(vector_deinit) Children members = {0};
    child_members(context, parent, style, &members);
    VECTOR_EACH (member, &members) {
        if (member->view != VIEW_RAW)
            show_child(context, member, style, indent);
        if (member->view == VIEW_STATICS)
            show_members(context, member, style, indent + 2);
    }
}

/* Without an expression it shows the next page of the last. */
bool command_expand(Interpreter *interpreter, Span text, Error *error)
{
    if (text.size) {
        interpreter->expanded.size = interpreter->next_item = 0;
        buffer_add(&interpreter->expanded, text);
    }
    Span expression = buffer_span(&interpreter->expanded);
    ValueStyle style = style_take(&expression, (ValueStyle){.detail = DETAIL_ROW});
    Context context;
    Child parent;
    if (!find_context(interpreter->view.session, expression, &context, error) ||
        !child_of_expression(&context, expression, style, &parent, error))
        return false;
    parent = child_in_style(&parent, style);
    if (!child_is_expandable(context.session, &parent))
        return FAIL(error, "%.*s has no members or items", SPAN_ARGS(expression));
    Items items = child_items(&context, &parent);
    if (text.size)
        show_members(&context, &parent, style, 0);
    else if (interpreter->next_item >= items.count)
        return FAIL(error, "%.*s has no more items", SPAN_ARGS(expression));
    uint32_t *next = &interpreter->next_item;
    for (unsigned shown = 0; shown < ITEMS_IN_A_PAGE && *next < items.count; shown++) {
        Child item = child_item(&context, &parent, &items, (*next)++);
        show_child(&context, &item, style, 0);
    }
    if (*next < items.count)
        print_line("(%u more; 'expand' goes on.)", items.count - *next);
    return true;
}
