/* The requests for scopes, variables and expressions. */
#include "base/text.h"
#include "base/unicode.h"
#include "dap/adapter.h"
#include "debug/expressions/evaluate.h"
#include "debug/expressions/template.h"
#include "debug/session/execution.h"
#include "debug/values/evaluation_stack.h"
#include "debug/values/registers.h"

enum {
    MOST_UNPAGED_ITEMS =
        1000 /* For a client that asks for all. The rest are under one more node. */
};

static bool read_style(const json_t *arguments, ValueStyle *style, Error *error)
{
    json_t *format = NULL;
    *style = (ValueStyle){.detail = DETAIL_ROW};
    return READ_FIELDS(arguments, error, OPTIONAL("format", &format)) &&
           READ_FIELDS(format, error, OPTIONAL("hex", &style->in_hexadecimal));
}

static ValueStyle style_combined(ValueStyle specified, ValueStyle requested)
{
    specified.detail = requested.detail;
    specified.in_hexadecimal |= requested.in_hexadecimal;
    return specified;
}

/* `text_name` is the member that gets the value's text. `style` is the request's. `specified` comes
 * from the specifiers of an expression, and holds for its children too. */
static void describe_value(Adapter *adapter, const Context *context, json_t *described,
                           const char *text_name, const Child *child, ValueStyle style,
                           ValueStyle specified)
{
    specified.is_raw |= adapter->shows_raw_values;
    specified.shows_hidden |= adapter->shows_raw_values;
    style = style_combined(specified, style);
    CLEANUP(buffer_deinit) Buffer text = {0}, type = {0};
    child_spell(context, &text, child, style);
    json_put_text(described, text_name, buffer_span(&text));
    child_spell_type(context, &type, child);
    if (type.size)
        json_put_text(described, "type", buffer_span(&type));
    uint64_t address = adapter->client_reads_memory ? value_memory_address(&child->value) : 0;
    if (address)
        put_memory_address(adapter, described, "memoryReference", address);
    json_put_number(described, "variablesReference", 0);
    if (!child_is_expandable(context->session, child) && !child_is_lazy(child))
        return;
    ClientReference reference = {REFERENCE_VALUE, context->frame, child_in_style(child, style),
                                 .style = specified};
    reference.items = child_items(context, &reference.child);
    json_put_number(described, "variablesReference", reference_add(adapter, reference));
    if (reference.items.kind)
        json_put_number(described, "indexedVariables", reference.items.count);
}

static void add_variable(Adapter *adapter, const Context *context, json_t *list, const Child *child,
                         ValueStyle style, ValueStyle specified)
{
    json_t *described = json_add_object(list);
    json_put_string(described, "name", child->name);
    describe_value(adapter, context, described, "value", child, style, specified);
    if (child->path && !child->view)
        json_put_string(described, "evaluateName", child->path);
    json_t *hint = json_pack("{s:s}", "kind",
                             child->view          ? "virtual"
                             : child->is_property ? "property"
                                                  : "data");
    if (child->view || (!child->value.variable && !child->value.setter))
        json_put(hint, "attributes", json_pack("[s]", "readOnly"));
    if (child_is_lazy(child))
        json_put_flag(hint, "lazy", true);
    json_put(described, "presentationHint", hint);
}

static json_t *add_scope(json_t *scopes, const char *name, uint32_t reference)
{
    json_t *scope = json_add_object(scopes);
    json_put_string(scope, "name", name);
    json_put_number(scope, "variablesReference", reference);
    json_put_flag(scope, "expensive", false);
    return scope;
}

bool request_scopes(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint32_t number;
    const ClientReference *reference = READ_FIELDS(arguments, error, REQUIRED("frameId", &number))
                                           ? reference_find(adapter, number, REFERENCE_FRAME, error)
                                           : NULL;
    if (!reference)
        return false;
    json_t *scopes = json_put_list(body, "scopes");
    json_put_string(add_scope(scopes, "Locals", number), "presentationHint", "locals");
    if (reference->frame->is_exact)
        add_scope(
            scopes, "Evaluation stack",
            reference_add(adapter, (ClientReference){REFERENCE_STACK, .frame = reference->frame}));
    json_t *registers = add_scope(
        scopes, "Registers",
        reference_add(adapter, (ClientReference){REFERENCE_REGISTERS, .frame = reference->frame}));
    json_put_string(registers, "presentationHint", "registers");
    return true;
}

static ClientReference *find_container(Adapter *adapter, const json_t *arguments, Context *context,
                                       Error *error)
{
    uint32_t number;
    ClientReference *container =
        READ_FIELDS(arguments, error, REQUIRED("variablesReference", &number))
            ? reference_find(
                  adapter, number,
                  REFERENCE_FRAME | REFERENCE_VALUE | REFERENCE_STACK | REFERENCE_REGISTERS, error)
            : NULL;
    if (container)
        *context = context_of_frame(adapter->session, container->frame);
    return container;
}

/* The one child of a lazy variable is the variable itself, evaluated. */
static void list_named(const Context *context, const ClientReference *container, Children *children)
{
    if (child_is_lazy(&container->child)) {
        VECTOR_PUSH(children, container->child);
        child_evaluate(context, VECTOR_LAST(children));
    } else if (container->kind == REFERENCE_FRAME)
        frame_children(context->session, container->frame, children);
    else if (container->kind == REFERENCE_STACK)
        frame_list_slots(context->session, container->frame, children);
    else if (container->kind == REFERENCE_VALUE && !container->first_item)
        child_members(context, &container->child, container->style, children);
}

static void list_registers(Adapter *adapter, json_t *list, const Frame *frame)
{
    CLEANUP(vector_deinit) RegisterTexts texts = {0};
    frame_spell_registers(adapter->session, frame, &texts);
    VECTOR_EACH (text, &texts) {
        json_array_append_new(list, json_pack("{s:s, s:s, s:s+, s:i, s:{s:[s]}}", "name",
                                              text->name, "value", text->bits, "evaluateName", "$",
                                              text->name, "variablesReference", 0,
                                              "presentationHint", "attributes", "readOnly"));
        if (!text->is_vector)
            json_put_string(json_array_get(list, json_array_size(list) - 1), "memoryReference",
                            text->bits);
    }
}

static void add_rest(Adapter *adapter, json_t *list, ClientReference rest, uint32_t first_item)
{
    rest.first_item = first_item;
    json_t *described = json_add_object(list);
    json_put_string(described, "name", "[More]");
    json_put_string(described, "value",
                    arena_format(session_stop_arena(adapter->session), "%u items",
                                 rest.items.count - first_item));
    json_put_number(described, "variablesReference", reference_add(adapter, rest));
}

/* The items come first, and then the members, and `start` and `count` run through both. */
bool request_variables(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Context context;
    ValueStyle style;
    const char *filter = "";
    uint32_t start = 0, count = 0;
    ClientReference *container = find_container(adapter, arguments, &context, error);
    if (!container || !read_style(arguments, &style, error) ||
        !READ_FIELDS(arguments, error, OPTIONAL("filter", &filter), OPTIONAL("start", &start),
                     OPTIONAL("count", &count)))
        return false;
    json_t *list = json_put_list(body, "variables");
    if (container->kind == REFERENCE_REGISTERS)
        list_registers(adapter, list, container->frame);
    uint64_t item_count = strcmp(filter, "named") == 0 ? 0 : container->items.count;
    uint64_t next = (uint64_t)container->first_item + start;
    uint64_t end = count ? next + count : UINT64_MAX;
    for (uint64_t last = MINIMUM(item_count, count ? end : next + MOST_UNPAGED_ITEMS); next < last;
         next++) {
        if (session_is_interrupted(adapter->session))
            return FAIL(error, "cancelled");
        Child item = child_item(&context, &container->child, &container->items, (uint32_t)next);
        add_variable(adapter, &context, list, &item, style, container->style);
    }
    if (!count && next < item_count)
        add_rest(adapter, list, *container, (uint32_t)next);
    CLEANUP(vector_deinit) Children members = {0};
    if (strcmp(filter, "indexed") != 0 && end > item_count)
        list_named(&context, container, &members);
    for (uint64_t i = MAXIMUM(next, item_count) - item_count;
         i < MINIMUM(members.count, end - item_count); i++)
        add_variable(adapter, &context, list, &members.items[i], style, container->style);
    return true;
}

/* An item whose name is its index is found at once, and any other by looking through them. */
static bool find_child(const Context *context, ClientReference *container, const char *name,
                       Child *found)
{
    Span inside = span_skip(span_of(name), 1);
    uint32_t guess;
    if (*name == '[' && parse_number(span_split(&inside, ']'), 10, &guess) &&
        guess < container->items.count) {
        *found = child_item(context, &container->child, &container->items, guess);
        if (strcmp(found->name, name) == 0)
            return true;
    }
    for (uint32_t i = 0;
         *name == '[' && i < container->items.count && deadline_remaining(context->deadline); i++) {
        *found = child_item(context, &container->child, &container->items, i);
        if (strcmp(found->name, name) == 0)
            return true;
    }
    CLEANUP(vector_deinit) Children members = {0};
    list_named(context, container, &members);
    VECTOR_EACH (member, &members)
        if (strcmp(member->name, name) == 0 && !member->view) {
            *found = *member;
            return true;
        }
    return false;
}

bool request_set_variable(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Context context;
    ValueStyle style;
    const char *name, *text;
    Child child;
    Value assigned;
    ClientReference *container = find_container(adapter, arguments, &context, error);
    if (!container || !read_style(arguments, &style, error) ||
        !READ_FIELDS(arguments, error, REQUIRED("name", &name), REQUIRED("value", &text)))
        return false;
    if (!find_child(&context, container, name, &child))
        return FAIL(error, "there is no variable named %s there", name);
    if (!evaluate_into(&context, &child.value, span_of(text), &assigned, error))
        return false;
    /* A setter may have made something else of the value. */
    if (!find_child(&context, container, name, &child))
        child.value = assigned;
    describe_value(adapter, &context, body, "value", &child, style, container->style);
    return true;
}

/* Without a frameId, uses the frame at which the stop is shown. */
static bool find_context(Adapter *adapter, const json_t *arguments, Context *context, Error *error)
{
    Session *session = adapter->session;
    uint32_t number = 0;
    if (!READ_FIELDS(arguments, error, OPTIONAL("frameId", &number)) ||
        !session_require_stop(session, error))
        return false;
    const ClientReference *frame =
        number ? reference_find(adapter, number, REFERENCE_FRAME, error) : NULL;
    if (!number) {
        session_select_thread(session, session_stop(session)->thread);
        session_select_user_frame(session);
    }
    *context = context_of_frame(session, frame ? frame->frame : session_selected_frame(session));
    return frame || !number;
}

static bool answer_with_value(Adapter *adapter, const Context *context, Span expression,
                              ValueStyle style, json_t *body, const char *text_name, Error *error)
{
    ValueStyle specified = style_take(&expression, (ValueStyle){0});
    Child result;
    if (!child_of_expression(context, expression, specified, &result, error))
        return false;
    describe_value(adapter, context, body, text_name, &result, style, specified);
    return true;
}

/* A hover must change nothing, and a copy must be whole. */
bool request_evaluate(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Context context;
    ValueStyle style;
    const char *expression, *purpose = "";
    if (!READ_FIELDS(arguments, error, REQUIRED("expression", &expression),
                     OPTIONAL("context", &purpose)) ||
        !read_style(arguments, &style, error))
        return false;
    Span subject = span_trim(span_of(expression));
    SessionCommand *command = strcmp(purpose, "repl") == 0 ? console_command_take(&subject) : NULL;
    if (command)
        return console_command_answer(adapter, command, subject, body, error);
    if (!find_context(adapter, arguments, &context, error))
        return false;
    if (strcmp(purpose, "hover") == 0) {
        context = context_limited(&context, CALLS_TO_SHOW);
        context.never_assigns = true;
    }
    if (strcmp(purpose, "clipboard") == 0)
        style.detail = DETAIL_COPY;
    return answer_with_value(adapter, &context, span_of(expression), style, body, "result", error);
}

bool request_set_expression(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Context context;
    ValueStyle style;
    const char *expression, *text;
    return READ_FIELDS(arguments, error, REQUIRED("expression", &expression),
                       REQUIRED("value", &text)) &&
           read_style(arguments, &style, error) &&
           find_context(adapter, arguments, &context, error) &&
           evaluate_assignment(&context,
                               span_of(arena_format(session_stop_arena(adapter->session), "%s = %s",
                                                    expression, text)),
                               error) &&
           answer_with_value(adapter, &context, span_of(expression), style, body, "value", error);
}

/* The column counts UTF-16 units. */
bool request_completions(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Context context;
    const char *text;
    uint32_t column;
    CLEANUP(buffer_deinit) Buffer units = {0}, before = {0};
    if (!READ_FIELDS(arguments, error, REQUIRED("text", &text), REQUIRED("column", &column)) ||
        !find_context(adapter, arguments, &context, error))
        return false;
    if (utf8_to_utf16(&units, span_of(text)))
        utf16_to_utf8(&before,
                      span_make(units.data,
                                MINIMUM(units.size, (size_t)2 * (column - adapter->first_column))));
    CLEANUP(vector_deinit) Words words = {0};
    evaluate_completions(&context, buffer_span(&before), &words);
    json_t *targets = json_put_list(body, "targets");
    VECTOR_EACH (word, &words)
        json_put_text(json_add_object(targets), "label", *word);
    return true;
}
