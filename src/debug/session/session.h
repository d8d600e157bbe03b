/* One program under the debugger, from one run to the next. Only the control thread touches a
 * session (see control.h), and so that is the thread on which the listener is called.
 *
 * Functions that set the program running return at once; the listener hears how that ends. */
#pragma once

#include "debug/breakpoints/breakpoint.h"
#include "debug/code_kind/images.h"
#include "debug/rewriting/deoptimizing.h"
#include "debug/session/threads.h"
#include "debug/stepping/stepping.h"
#include "os/wait.h"
#include "target/cordebug/memory.h"
#include "target/cordebug/process.h"

/* Of several reasons at one place, the last here is given. */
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
    ClrThreadId thread;
    unsigned breakpoint;
    bool in_same_frame; /* As the step began in. */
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
    void (*exited)(void *context, ClrExit exit); /* Only a Debugger tells of this. */
    void (*output)(void *context, OutputKind kind, Span text);
    void (*connected)(void *context, uint32_t process_id);
    void (*thread_changed)(void *context, ClrThreadId thread, bool is_alive);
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

typedef VECTOR(ClrEvent) ClrEvents;

/* Faces read the fields, and change only `target` and `settings` other than through functions. */
struct Session {
    SessionListener listener;
    Target target;
    Settings settings;
    ClrProcess *process;
    SessionState state;
    Waitable interruptions; /* It is ready while the user wants us to give up. */

    DebugModules modules;
    Images images;
    DebugModule *program; /* The one with the entry point, or null. It is read before a run. */
    unsigned last_module_id, last_load_number;
    bool lacks_user_marks; /* The runtime does not know all of the user's code as such. */

    VECTOR(Thread) threads;
    unsigned other_threads; /* How many there have been, besides the main one. */
    Exact exact;
    Breakpoints breakpoints;
    Map guarded; /* For each method with a breakpoint, the last load that its inliners were sought
                    in. */
    Deoptimizations deoptimizations;
    Step step;
    uint32_t stop_count; /* How many stops the listener has heard of. */

    /* Events of threads that stand still, and have not been looked at. */
    ClrEvents pending;
    bool has_exited; /* It is reported once nothing is looking at the process any more. */

    /* What lasts until the program runs again. */
    Stop stop;
    ClrThreadId selected_thread;
    size_t selected_frame;
    DebugModules unloaded;
    VECTOR(Buffer) old_images;
    Mappings mappings; /* Empty until they are asked for. */
    Arena arena;
    struct Machine *machine; /* The interpreter that works out values; null until it is needed. */
    DebugModules unused;     /* Assemblies that the program refers to and has not loaded. */
    bool has_slow_code;      /* Working out a value ran out of time. */

    bool is_in_call; /* Only a call that could not be ended leaves this set. */
};

void session_init(Session *session, const SessionListener *listener);
void session_deinit(Session *session);

/* Replaces the listener. */
void session_listen(Session *session, const SessionListener *listener);

/* Adds a rule to the source map. */
void session_map_sources(Session *session, Span from, Span to);

/* Fails, with a message for the user, unless the program is stopped. */
MUST_CHECK bool session_require_stop(const Session *session, Error *error);

/* Releases what lasts until the program runs again. */
void session_forget_stop(Session *session);

/* The selected frame's place, or else the program's entry point. It has no module if there is
 * neither. */
Place session_current_place(Session *session);

/* Parses a location, in which a bare line number is one of the current file, and `*ADDRESS` is a
 * machine instruction. */
MUST_CHECK bool session_parse_location(Session *session, Span text, Location *location,
                                       Arena *arena, Error *error);

/* The first place that a location names in the modules known so far. */
MUST_CHECK bool session_find_place(Session *session, const Location *location, Place *place,
                                   Error *error);

/* The line that a location names, whether or not it holds code. */
MUST_CHECK bool session_find_line(Session *session, const Location *location, SourceLine *line,
                                  Error *error);
