/* The worker steps the program and spells the lines, and ilk's own process writes them. */
#include "console/trace.h"

#include <stdlib.h>

#include "base/memory.h"
#include "console/output.h"
#include "console/trace_file.h"
#include "console/trace_line.h"
#include "debug/session/tracing.h"
#include "debug/workers/debugger.h"
#include "debug/workers/worker.h"
#include "os/signals.h"
#include "os/stream.h"

enum {
    STATUS_OF_SIGNALS = 128
};

/* A message from the worker is one of these bytes, followed by text. */
typedef enum TraceNews {
    NEWS_OF_LINES,
    NEWS_OF_NOTICE,
    NEWS_OF_FAILURE,
} TraceNews;

/* In the worker. */

typedef struct TraceWorker {
    Worker *worker;
    Trace trace;
    TraceSpeller speller;
} TraceWorker;

static void tell(const TraceWorker *tracer, TraceNews kind, Span text)
{
    CLEANUP(buffer_deinit) Buffer news = {0};
    buffer_u8(&news, kind);
    buffer_add(&news, text);
    worker_tell(tracer->worker, buffer_span(&news));
}

static void pass_notice(void *tracer, const char *message)
{
    tell(tracer, NEWS_OF_NOTICE, span_of(message));
}

static void options_code(Codec *codec, bool *with_callees, bool *as_json)
{
    codec_flag(codec, with_callees);
    codec_flag(codec, as_json);
}

static void *create(Worker *worker, Span options, SessionListener *listener, FaceState *state)
{
    (void)state;
    TraceWorker *tracer = memory_allocate(1, sizeof *tracer);
    *tracer = (TraceWorker){worker, .trace.session = worker_session(worker)};
    Codec codec = codec_reading(options);
    options_code(&codec, &tracer->trace.with_callees, &tracer->speller.as_json);
    listener->notices = (Notices){pass_notice, tracer};
    return tracer;
}

static void destroy(void *face)
{
    TraceWorker *tracer = face;
    trace_speller_deinit(&tracer->speller);
    free(tracer);
}

/* A failure to step ends the trace, and leaves the program to finish its work. */
static void take_stop(void *face)
{
    TraceWorker *tracer = face;
    const Frame *frame = trace_frame(&tracer->trace);
    CLEANUP(buffer_deinit) Buffer lines = {0};
    if (frame)
        trace_spell_step(&tracer->speller, &lines, tracer->trace.session, frame);
    if (lines.size)
        tell(tracer, NEWS_OF_LINES, buffer_span(&lines));
    Error error;
    for (bool is_over = false; !trace_go_on(&tracer->trace, is_over, &error) && !is_over;
         is_over = true)
        tell(tracer, NEWS_OF_FAILURE, span_of(error.message));
}

const WorkerFace trace_worker_face = {"trace", create, destroy, .take_stop = take_stop};

/* In ilk's own process. */

typedef struct Tracer {
    TraceOptions options;
    Debugger *debugger;
    Breakpoint *breakpoint;
    TraceFile file;
    bool has_failed, has_ended;
    int status;
    Error *error;
} Tracer;

static void describe(void *face, Buffer *options)
{
    Tracer *tracer = face;
    Codec codec = codec_writing(options);
    options_code(&codec, &tracer->options.with_callees, &tracer->options.as_json);
}

static void take_news(void *face, Span news)
{
    Tracer *tracer = face;
    TraceNews kind = span_at(news, 0);
    Span text = span_skip(news, 1);
    if (kind == NEWS_OF_NOTICE)
        notice(&printed_notices, "%.*s", SPAN_ARGS(text));
    if (kind == NEWS_OF_FAILURE)
        tracer->has_failed = !FAIL(tracer->error, "%.*s", SPAN_ARGS(text));
    while (kind == NEWS_OF_LINES && text.size && !trace_file_is_done(&tracer->file))
        trace_file_add(&tracer->file, span_split(&text, '\n'));
    if (trace_file_is_done(&tracer->file))
        breakpoint_enable(tracer->breakpoint, false);
}

/* A trace follows one process, since its lines do not say which process they come from. */
static Arrival refuse_second_process(void *face, uint32_t process_id, const char *program)
{
    (void)face;
    (void)process_id;
    (void)program;
    return ARRIVAL_REFUSED;
}

static void on_exited(void *context, ProcessExit exit)
{
    Tracer *tracer = context;
    tracer->has_ended = true;
    tracer->status = exit.signal ? STATUS_OF_SIGNALS + exit.signal : exit.code;
}

static void begin(void *context)
{
    Tracer *tracer = context;
    Session *session = debugger_session(tracer->debugger);
    LaunchOptions *launch = session_launch_options(session);
    *launch = tracer->options.launch;
    launch->takes_interrupts = true;
    tracer->breakpoint = trace_prepare(session, span_of(tracer->options.method),
                                       tracer->options.with_callees, tracer->error);
    tracer->has_failed =
        !tracer->breakpoint || !debugger_run(tracer->debugger, false, tracer->error);
}

/* The control thread comes to rest before the end only if the worker has stopped answering. */
static bool follow(Tracer *tracer)
{
    Control *control = debugger_control(tracer->debugger);
    if (!debugger_start(tracer->debugger, tracer->error))
        return false;
    ending_signals_add_interrupt_unless_typed();
    control_call(control, begin, tracer);
    control_await_rest(control);
    return !tracer->has_failed &&
           (tracer->has_ended || FAIL(tracer->error, "the program cannot be traced any further")) &&
           (tracer->breakpoint->was_bound ||
            FAIL(tracer->error, "no module that was loaded has a method named %s",
                 tracer->options.method));
}

bool trace_run(const TraceOptions *options, int *status, Error *error)
{
    streams_fill_standard();
    Tracer tracer = {*options, .error = error};
    DebuggerFace face = {trace_worker_face.name, describe, take_news, .meet = refuse_second_process,
                         .state.face = &tracer};
    tracer.debugger = debugger_create(
        face,
        &(SessionListener){.exited = on_exited, .context = &tracer, .notices = printed_notices});
    bool is_sound = trace_file_init(&tracer.file, options, error) && follow(&tracer) &&
                    trace_file_finish(&tracer.file, error);
    is_sound = debugger_destroy(tracer.debugger, is_sound ? error : &(Error){0}) && is_sound;
    trace_file_deinit(&tracer.file);
    *status = tracer.status;
    return is_sound;
}
