/* `examine`, which shows memory as gdb's `x` does. */
#include <inttypes.h>

#include "console/command.h"
#include "debug/code_kind/address.h"

#define FORMATS "xducfai"
#define UNITS "bhwg" /* Of 1, 2, 4 and 8 bytes. */

enum {
    BYTES_IN_A_ROW = 16,
    MOST_ITEMS = 1 << 16,
};

static bool parse_format(Examination *examination, Span letters, Error *error)
{
    Span digits = {letters.data, 0};
    while (isdigit(span_at(letters, digits.size)))
        digits.size++;
    examination->count = 1;
    if (!command_parse_number(digits, &examination->count, error))
        return false;
    for (size_t i = digits.size; i < letters.size; i++)
        if (span_find(SPAN(FORMATS), letters.data[i]) < strlen(FORMATS))
            examination->format = (char)letters.data[i];
        else if (span_find(SPAN(UNITS), letters.data[i]) < strlen(UNITS))
            examination->unit = (char)letters.data[i];
        else
            return FAIL(error,
                        "expected a count, a format (one of " FORMATS ") and a unit (one of " UNITS
                        "), not '/%.*s'",
                        SPAN_ARGS(letters));
    return examination->count <= MOST_ITEMS ||
           FAIL(error, "at most %d items can be shown at once", MOST_ITEMS);
}

static uint32_t item_size(const Examination *examination)
{
    uint32_t size = 1U << span_find(SPAN(UNITS), (uint8_t)examination->unit);
    switch (examination->format) {
    case 'a':
        return sizeof(uint64_t);
    case 'f':
        return size == sizeof(float) ? size : sizeof(double);
    case 'c':
        return size == 2 ? size : 1;
    default:
        return size;
    }
}

static Value item_value(char format, uint64_t bits, uint32_t size)
{
    if (format == 'f')
        return value_scalar(size == sizeof(float) ? ELEMENT_R4 : ELEMENT_R8, bits);
    if (format == 'd')
        return value_scalar(ELEMENT_I8, (uint64_t)sign_extend(bits, size));
    return value_scalar(format == 'c' ? ELEMENT_CHAR : ELEMENT_U8, bits);
}

static void append_item(Buffer *line, Session *session, char format, Span bytes)
{
    uint64_t bits = load_little_endian(bytes);
    Context context = context_of_frame(session, NULL);
    Value value = item_value(format, bits, (uint32_t)bytes.size);
    CLEANUP(buffer_deinit) Buffer text = {0}, name = {0};
    if (format == 'x' || format == 'a')
        buffer_format(&text, "0x%0*" PRIx64, 2 * (int)bytes.size, bits);
    else
        value_spell(&context, &text, &value, (ValueStyle){.detail = DETAIL_BRIEF});
    if (format == 'a' && address_name(&name, session, bits))
        buffer_format(&text, " <%s>", buffer_string(&name));
    line_format(line, "  %s", buffer_string(&text));
}

static bool show_data(Session *session, Examination *examination, Error *error)
{
    uint32_t size = item_size(examination), wanted = size * examination->count;
    size_t row_size = examination->format == 'a' ? size
                      : size == 1                ? BYTES_IN_A_ROW / 2
                                                 : BYTES_IN_A_ROW;
    CLEANUP(buffer_deinit) Buffer bytes = {0}, line = {0};
    session_read_memory(session, examination->address, wanted, &bytes);
    for (size_t offset = 0; offset + size <= bytes.size;
         offset += size, examination->address += size) {
        if (offset % row_size == 0)
            line_format(&line, "0x%" PRIx64 ":", examination->address);
        append_item(&line, session, examination->format, span_make(bytes.data + offset, size));
        if ((offset + size) % row_size == 0 || offset + size + size > bytes.size)
            line_print(&line);
    }
    return bytes.size == wanted ||
           FAIL(error, "cannot read memory at 0x%" PRIx64, examination->address);
}

/* It goes no further than the method's end. */
static bool show_instructions(Session *session, Examination *examination, Error *error)
{
    CLEANUP(machine_code_deinit) MachineCode code = {0};
    if (!machine_code_init_at(&code, session, examination->address, error))
        return false;
    const MachineLine *line;
    for (uint32_t i = 0;
         i < examination->count && (line = machine_code_line_at(&code, examination->address));
         i++) {
        view_machine_line(&code, line, 0);
        examination->address = code.address + line->end;
    }
    return true;
}

bool command_examine(Interpreter *interpreter, Span text, Error *error)
{
    Session *session = interpreter->view.session;
    Examination wanted =
        interpreter->examination.format ? interpreter->examination : (Examination){0, 1, 'x', 'g'};
    if (text.size)
        wanted.count = 1;
    if (!session_require_stop(session, error) ||
        (span_take(&text, SPAN("/")) && !parse_format(&wanted, command_take_word(&text), error)) ||
        (text.size && !address_evaluate(session, text, &wanted.address, error)))
        return false;
    if (!text.size && !interpreter->examination.format)
        return FAIL(error, "expected an address, as in: x/4xg $%s",
                    session_architecture(interpreter->view.session)->stack_pointer);
    interpreter->examination = wanted;
    return (wanted.format == 'i' ? show_instructions : show_data)(session,
                                                                  &interpreter->examination, error);
}
