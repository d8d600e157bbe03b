#include "dap/remote.h"

#include <stdlib.h>

#include "base/memory.h"
#include "dap/dap.h"

static void json_append(Buffer *bytes, const json_t *value)
{
    CLEANUP(memory_release) char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    buffer_text(bytes, text ? text : "");
}

/* Null unless the bytes are JSON. */
static json_t *json_of_bytes(Span bytes)
{
    return json_loadb((const char *)bytes.data, bytes.size, JSON_ALLOW_NUL, NULL);
}

/* The adapter's part of the shared state. Entry 0 has the numbers that were given out, and each
 * other entry is what the client knows of the breakpoint with its number. */

static void collect_state(void *face, StateCollector *collector)
{
    Adapter *adapter = face;
    CLEANUP(buffer_deinit) Buffer numbers = {0};
    Codec codec = codec_writing(&numbers);
    codec_bounded(&codec, adapter->references_before + (uint32_t)adapter->references.count,
                  UINT32_MAX);
    VECTOR_EACH (source, &adapter->sources)
        codec_plain(&codec, source, sizeof *source);
    state_put_face_entry(collector, 0, buffer_span(&numbers));
    VECTOR_EACH (known, &adapter->breakpoints) {
        if (!known->entry.size) {
            json_auto_t *all =
                json_pack("[O, O, O*]", known->group, known->request, known->reported);
            json_append(&known->entry, all);
        }
        state_put_face_entry(collector, known->number, buffer_span(&known->entry));
    }
}

static void apply_numbers(Adapter *adapter, Span entry)
{
    Codec codec = codec_reading(entry);
    codec_u32(&codec, &adapter->references_before);
    adapter->sources.count = 0;
    while (cursor_remaining(&codec.input)) {
        ServedSource source = {0};
        codec_plain(&codec, &source, sizeof source);
        VECTOR_PUSH(&adapter->sources, source);
    }
}

static void apply_state(void *face, uint32_t number, Span entry)
{
    Adapter *adapter = face;
    if (!number) {
        apply_numbers(adapter, entry);
        return;
    }
    json_auto_t *all = json_of_bytes(entry);
    ClientBreakpoint model = {number, json_array_get(all, 0), json_array_get(all, 1),
                              .reported = json_array_get(all, 2)};
    client_breakpoint_put_copy(adapter, &model, entry);
}

static void options_code(Codec *codec, Adapter *adapter)
{
    codec_u32(codec, &adapter->first_line);
    codec_u32(codec, &adapter->first_column);
    codec_flag(codec, &adapter->client_reads_memory);
    codec_flag(codec, &adapter->shows_machine_code);
    codec_flag(codec, &adapter->client_takes_invalidation);
    codec_flag(codec, &adapter->shows_raw_values);
    codec_string(codec, &adapter->launched_program);
}

/* In the worker. */

static void *create(Worker *worker, Span options, SessionListener *listener, FaceState *state)
{
    Adapter *adapter = memory_allocate(1, sizeof *adapter);
    *adapter = (Adapter){.session = worker_session(worker), .worker = worker};
    Codec codec = codec_reading(options);
    options_code(&codec, adapter);
    *listener = events_listener(adapter);
    *state = (FaceState){collect_state, apply_state, adapter};
    return adapter;
}

static void destroy(void *adapter)
{
    adapter_deinit(adapter);
    free(adapter);
}

static bool answer(void *adapter, Span bytes, Buffer *reply, Error *error)
{
    json_auto_t *request = json_of_bytes(bytes), *body = json_object();
    if (!adapter_answer(adapter, request, body, error))
        return false;
    json_append(reply, body);
    return true;
}

void remote_pass_event(const Adapter *adapter, json_t *event, bool is_urgent)
{
    CLEANUP(buffer_deinit) Buffer news = {0};
    buffer_u8(&news, is_urgent);
    json_append(&news, event);
    json_decref(event);
    worker_tell(adapter->worker, buffer_span(&news));
}

const WorkerFace dap_worker_face = {"dap", create, destroy, .answer = answer};

/* In ilk's own process. */

bool remote_answer(Adapter *adapter, const json_t *request, json_t *body, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0}, reply = {0};
    json_append(&bytes, request);
    if (!debugger_ask(adapter->debugger, buffer_span(&bytes), &reply, error))
        return false;
    json_auto_t *answered = json_of_bytes(buffer_span(&reply));
    return json_object_update(body, answered) == 0 || FAIL(error, "the answer was damaged");
}

static void describe(void *adapter, Buffer *options)
{
    Codec codec = codec_writing(options);
    options_code(&codec, adapter);
}

static void take_news(void *adapter, Span news)
{
    json_auto_t *event = json_of_bytes(span_skip(news, 1));
    const char *name = json_string_value(json_object_get(event, "event"));
    if (name)
        (span_at(news, 0) ? send_event_now
                          : send_event)(adapter, name, json_incref(json_object_get(event, "body")));
}

DebuggerFace adapter_face(Adapter *adapter)
{
    return (DebuggerFace){dap_worker_face.name, describe, take_news, .meet = offer_to_client,
                          .state = {collect_state, apply_state, adapter}};
}
