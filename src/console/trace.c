#include "console/trace.h"

#include "console/output.h"
#include "console/trace_line.h"
#include "debug/session/control.h"
#include "debug/session/tracing.h"
#include "os/stream.h"

enum {
    STATUS_OF_SIGNALS = 128
};

typedef struct Tracer {
    const TraceOptions *options;
    Trace trace;
    TraceWriter writer;
    bool has_failed, has_ended;
    int status;
    Error *error;
} Tracer;

static void on_exited(void *context, ClrExit exit)
{
    Tracer *tracer = context;
    tracer->has_ended = true;
    tracer->status = exit.signal ? STATUS_OF_SIGNALS + exit.signal : exit.code;
}

static void begin(void *context)
{
    Tracer *tracer = context;
    tracer->has_failed = tracer->has_ended =
        !trace_begin(&tracer->trace, span_of(tracer->options->method), tracer->error);
}

/* A failure to write or to step ends the trace, and leaves the program to finish its work. */
static void serve_stop(void *context)
{
    Tracer *tracer = context;
    if (tracer->has_ended)
        return;
    const Frame *frame = trace_frame(&tracer->trace);
    if (frame)
        trace_writer_add(&tracer->writer, tracer->trace.session, frame);
    bool is_over = tracer->has_failed || trace_writer_is_done(&tracer->writer);
    Error ignored;
    if (!trace_go_on(&tracer->trace, is_over, tracer->error)) {
        tracer->has_failed = true;
        tracer->has_ended = !trace_go_on(&tracer->trace, true, &ignored);
    }
}

static bool follow(Tracer *tracer)
{
    CLEANUP(control_deinit) Control control = {0};
    if (!control_init(&control, tracer->trace.session, tracer->error))
        return false;
    control_leave_ctrl_c_to_program();
    control_call(&control, begin, tracer);
    while (!tracer->has_ended) {
        control_await_rest(&control);
        control_call(&control, serve_stop, tracer);
    }
    return !tracer->has_failed &&
           (tracer->trace.breakpoint->was_bound ||
            FAIL(tracer->error, "no module that was loaded has a method named %s",
                 tracer->options->method));
}

bool trace_run(const TraceOptions *options, int *status, Error *error)
{
    streams_fill_standard();
    Session session;
    Tracer tracer = {options, {&session, .with_callees = options->with_callees}, .error = error};
    session_init(
        &session,
        &(SessionListener){.exited = on_exited, .context = &tracer, .notices = printed_notices});
    session.target = options->target;
    session.target.takes_interrupts = true;
    bool is_sound = trace_writer_init(&tracer.writer, options, error) && follow(&tracer) &&
                    trace_writer_finish(&tracer.writer, error);
    trace_writer_deinit(&tracer.writer);
    session_deinit(&session);
    *status = tracer.status;
    return is_sound;
}
