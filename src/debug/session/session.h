/* One program under the debugger, from one run to the next. Only the control thread touches a
 * session (see control.h), and so that is the thread on which the listener is called.
 *
 * The type is opaque outside src/debug. Functions that set the program running return at once; the
 * listener hears how that ends. */
#pragma once

#include "arch/architecture.h"
#include "debug/breakpoints/breakpoint.h"
#include "debug/session/threads.h"
#include "debug/stepping/stepping.h"

/* If several reasons apply at one place, the one latest in this list is reported. */
typedef enum StopReason {
    STOP_NONE,
    STOP_STEP,
    STOP_ARRIVAL, /* At the place that it was to run to. */
    STOP_ENTRY,
    STOP_PAUSE,
    STOP_BREAK, /* The program asked for it. */
    STOP_BREAKPOINT,
    STOP_THROWN,
    STOP_USER_UNHANDLED,
    STOP_UNHANDLED,
} StopReason;

typedef struct Stop {
    StopReason reason;
    ThreadId thread;
    unsigned breakpoint;
    bool in_same_frame;   /* The step ended in the frame where it began. */
    const char *commands; /* The breakpoint's, which outlast a temporary one; or null. */
} Stop;

static inline bool stop_is_exception(const Stop *stop)
{
    return stop->reason >= STOP_THROWN;
}

/* Whether the user chose the place, as opposed to finding the program there. */
static inline bool stop_was_sought(const Stop *stop)
{
    return stop->reason <= STOP_ENTRY || stop->reason == STOP_BREAKPOINT;
}

typedef enum OutputKind {
    OUTPUT_STANDARD,
    OUTPUT_ERROR,
    OUTPUT_LOG,        /* From Debug.WriteLine. */
    OUTPUT_BREAKPOINT, /* A breakpoint's message, without a line's end. */
} OutputKind;

typedef struct SessionListener {
    void (*stopped)(void *context, const Stop *stop);
    void (*exited)(void *context, ProcessExit exit); /* Only a Debugger tells of this. */
    void (*output)(void *context, OutputKind kind, Span text);
    void (*connected)(void *context, uint32_t process_id);
    void (*thread_changed)(void *context, ThreadId thread, bool is_alive);
    void (*module_changed)(void *context, const DebugModule *module, bool is_loaded);

    void *context;
    BreakpointListener breakpoints;
    Notices notices;
} SessionListener;

typedef enum SessionState {
    SESSION_IDLE, /* There is no process. */
    SESSION_RUNNING,
    SESSION_STOPPED,
} SessionState;

/* A command that both front ends offer, and that answers with lines of text. */
typedef bool SessionCommand(Session *session, Span subject, Buffer *lines, Error *error);

/* The options that a front end sets. It may change either; launch options apply from the next
 * run. */
Settings *session_settings(Session *session);
LaunchOptions *session_launch_options(Session *session);

/* Replaces the listener. */
void session_listen(Session *session, const SessionListener *listener);

/* Where the listener takes notices. */
const Notices *session_notices(const Session *session);

/* Adds a rule to the source map. */
void session_map_sources(Session *session, Span from, Span to);

/* A module's source file, as for debug_module_source. The listener hears if it has changed. */
const SourceText *session_source(Session *session, DebugModule *module, uint32_t document,
                                 Error *error);

SessionState session_state(const Session *session);

/* Fails, with a message for the user, unless the program is stopped. */
MUST_CHECK bool session_require_stop(const Session *session, Error *error);

/* Why and where the program has stopped. It has no reason unless the program is stopped. */
const Stop *session_stop(const Session *session);

/* Whether the stop is the end of a step by that unit. */
bool session_stepped_by(const Session *session, StepUnit unit);

/* Whether the program was last set running to step out of a frame. */
bool session_stepped_out(const Session *session);

/* What the calls in the last step returned, in order; null beyond the last. */
const Returned *session_nth_returned(const Session *session, size_t index);

/* Memory that lasts until the program runs again, as frames and values do. */
Arena *session_stop_arena(Session *session);

/* Whether the user wants the work that is under way to be given up. */
bool session_is_interrupted(const Session *session);

/* The target's architecture; or, with no target, that of the processes that ilk can debug. */
const Architecture *session_architecture(const Session *session);

/* The path of the executable that the target runs. There must be a target. */
const char *session_executable(const Session *session);

/* The selected frame's place, or else the program's entry point. It has no module if there is
 * neither. */
Place session_current_place(Session *session);

/* Parses a location, in which a bare line number is one of the current file, and `*ADDRESS` is a
 * machine instruction. */
MUST_CHECK bool session_parse_location(Session *session, Span text, Location *location,
                                       Arena *arena, Error *error);

/* Appends the locations that begin with `start`. They last until the program runs again. */
void session_complete_location(Session *session, Span start, Words *words);

/* The first place that a location names in the modules known so far. */
MUST_CHECK bool session_find_place(Session *session, const Location *location, Place *place,
                                   Error *error);

/* The line that a location names, whether or not it holds code. */
MUST_CHECK bool session_find_line(Session *session, const Location *location, SourceLine *line,
                                  Error *error);
