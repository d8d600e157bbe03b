/* The target `dap`: a whole session, in which each request must get one answer. The sandbox keeps
 * the program from starting, so the adapter has only its files to go by.
 *
 * Few changes leave a Content-Length right. So an input that starts with a brace has a message on
 * each line, and is framed here. In those, PROGRAM stands for the path of a real one. */
#include "dap/dap.h"

#include <fcntl.h>
#include <unistd.h>

#include "dap/wire.h"
#include "harness.h"
#include "os/linux/descriptors.h"
#include "sandbox.h"

#define PLACEHOLDER SPAN("PROGRAM")

static void add_framed(Buffer *stream, Span line)
{
    CLEANUP(buffer_deinit) Buffer message = {0};
    size_t before = span_search(line, PLACEHOLDER);
    buffer_add(&message, span_make(line.data, before));
    if (before < line.size)
        buffer_text(&message, fixture_path("program/App.dll"));
    buffer_add(&message, span_skip(line, before + PLACEHOLDER.size));
    buffer_format(stream, "Content-Length: %zu\r\n\r\n", message.size);
    buffer_add(stream, buffer_span(&message));
}

static const char *write_requests(Span input)
{
    CLEANUP(buffer_deinit) Buffer stream = {0};
    bool is_in_lines = span_starts_with(input, SPAN("{"));
    while (is_in_lines && input.size)
        add_framed(&stream, span_split(&input, '\n'));
    return scratch_write("requests", is_in_lines ? buffer_span(&stream) : input);
}

static void redirect(int standard, const char *path)
{
    CLEANUP(descriptor_release) int file = open(path, O_RDWR);
    if (dup2(file, standard) < 0)
        finding("cannot open %s", path);
}

static bool has(const json_t *message, const char *name, const char *value)
{
    const char *text = json_string_value(json_object_get(message, name));
    return text && strcmp(text, value) == 0;
}

/* What is malformed is answered too. */
static size_t count_requests(const char *path)
{
    CLEANUP(wire_reader_deinit) WireReader reader = {.stream = stream_of(open(path, O_RDONLY))};
    size_t count = 0;
    Error ignored;
    json_t *message;
    for (WireOutcome outcome; (outcome = wire_read(&reader, &message, &ignored)) != WIRE_END;) {
        json_auto_t *request = outcome == WIRE_MESSAGE ? message : NULL;
        if (has(request, "type", "response"))
            continue;
        count++;
        if (has(request, "command", "disconnect"))
            break;
    }
    return count;
}

static size_t count_answers(const char *path)
{
    CLEANUP(wire_reader_deinit) WireReader reader = {.stream = stream_of(open(path, O_RDONLY))};
    size_t count = 0;
    Error error;
    for (json_int_t number = 1;; number++) {
        json_auto_t *message = NULL;
        WireOutcome outcome = wire_read(&reader, &message, &error);
        if (outcome == WIRE_END)
            return count;
        if (outcome == WIRE_MALFORMED)
            finding("from the adapter, %s", error.message);
        if (json_integer_value(json_object_get(message, "seq")) != number)
            finding("the adapter's message %" JSON_INTEGER_FORMAT " has another number", number);
        if (json_is_false(json_object_get(message, "success")) && has(message, "message", ""))
            finding("a failure came without a message");
        count += has(message, "type", "response");
    }
}

void fuzz_dap(Span input)
{
    const char *requests = write_requests(input), *answers = scratch_write("answers", (Span){0});
    redirect(STDIN_FILENO, requests);
    redirect(STDOUT_FILENO, answers);
    Error error;
    if (!dap_serve(&error))
        finding("%s", error.message);
    size_t asked = count_requests(requests), answered = count_answers(answers);
    if (asked != answered)
        finding("%zu requests got %zu answers", asked, answered);
}
