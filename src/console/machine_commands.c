/* The commands that show registers, and say what lies at an address. */
#include "console/command.h"
#include "debug/code_kind/address.h"
#include "debug/values/registers.h"

static void show_register(const RegisterText *text)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_VARIABLE, span_of(text->name));
    line_format(&line, "%*s%-18s  %s", 8 - (int)strlen(text->name), "", text->bits, text->meaning);
    line_print(&line);
}

static bool show_named_register(const RegisterTexts *texts, Span name, Error *error)
{
    span_take(&name, SPAN("$"));
    VECTOR_EACH (each, texts)
        if (span_is(name, each->name)) {
            show_register(each);
            return true;
        }
    return FAIL(error,
                "this frame has no register %.*s; one that is making a call has only those which "
                "the call must keep",
                SPAN_ARGS(name));
}

bool info_registers(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    const Frame *frame = session_require_frame(session, error);
    CLEANUP(vector_deinit) RegisterTexts texts = {0};
    if (!frame)
        return false;
    frame_spell_registers(session, frame, &texts);
    if (!text.size)
        VECTOR_EACH (each, &texts)
            show_register(each);
    while (text.size)
        if (!show_named_register(&texts, command_take_word(&text), error))
            return false;
    return texts.count || FAIL(error, "cannot read the frame's registers");
}

static bool find_code(Session *session, Span name, uint64_t *address)
{
    Location location;
    Place method;
    CLEANUP(machine_code_deinit) MachineCode code = {0};
    Error ignored;
    bool is_found =
        session_parse_location(session, name, &location, session_stop_arena(session), &ignored) &&
        session_find_place(session, &location, &method, &ignored) &&
        machine_code_init(&code, session, method, &ignored);
    *address = code.address;
    return is_found;
}

bool info_address(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    uint64_t address;
    CLEANUP(buffer_deinit) Buffer sentence = {0};
    if (!text.size)
        return FAIL(
            error, "expected an address, such as $%s, or a method",
            architecture_register(session_architecture(session), REGISTER_INSTRUCTION)->name);
    if ((!address_evaluate(session, text, &address, error) &&
         !find_code(session, text, &address)) ||
        !address_describe(&sentence, session, address, error))
        return false;
    print_lines(buffer_span(&sentence));
    return true;
}
