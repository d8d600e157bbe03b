/* One program under the debugger, from one run to the next. Only the control thread touches a
 * session (see control.h), and so that is the thread on which the listener is called.
 *
 * Functions that set the program running return at once; the listener hears how that ends. */
#pragma once

#include "clr/process.h"
#include "debug/breakpoint.h"

typedef enum StopReason {
    STOP_NONE,
    STOP_STEP,
    STOP_PAUSE,
    STOP_BREAK, /* The program asked for it. */
    STOP_BREAKPOINT,
    STOP_EXCEPTION, /* An unhandled one. */
} StopReason;

typedef struct Stop {
    StopReason reason;
    ClrThreadId thread;
    unsigned breakpoint;
    bool in_same_frame; /* As the step began in. */
} Stop;

typedef struct SessionListener {
    void (*stopped)(void *context, const Stop *stop);
    void (*exited)(void *context, ClrExit exit);
    void *context;
    BreakpointListener breakpoints;
    Notices notices;
} SessionListener;

typedef enum SessionState {
    SESSION_IDLE, /* There is no process. */
    SESSION_RUNNING,
    SESSION_STOPPED,
} SessionState;

/* Valid until the program runs again. */
typedef struct Frame {
    size_t number; /* The innermost is 0. */
    ClrFrame *handle;
    Place place;
    uint32_t last_stop; /* The JIT's, which may lie some instructions before the place. */
    bool is_at_stop;
} Frame;

/* The step that is under way. */
typedef struct Step {
    ClrStepper *handle; /* Null if there is none. */
    StepKind kind;
    bool user_code_only;
    bool by_instruction; /* It began in a method without lines, and is still there. */

    SourceLine line; /* The one that it has to leave. */
    bool left_frame;
} Step;

/* Faces read the fields, and change them only through functions. */
typedef struct Session {
    SessionListener listener;
    SessionState state;
    DebugModule *program; /* The first of the modules, and there even while idle. */
    DebugModules modules;
    Breakpoints breakpoints;
    ClrProcess *process;
    bool library_is_stuck; /* See clr_process_end. */
    Stop stop;
    Step step;
    VECTOR(Frame) frames; /* Of the thread that stopped, as far as they were asked for. */
    bool has_all_frames;
    size_t selected_frame;
} Session;

/* Reads the program's file. A session whose initialisation failed can be released. */
MUST_CHECK bool session_init(Session *session, const char *path, const SessionListener *listener,
                             Error *error);
void session_deinit(Session *session);

/* Starts the program afresh, from its file as it is now. `arguments` end with a null. */
MUST_CHECK bool session_run(Session *session, const char *const *arguments, Error *error);

/* Ends the process, if there is one, without a word to the listener. */
void session_kill(Session *session);

void session_drop_module(Session *session, DebugModule *module);

/* Fails, with a message for the user, unless the program is stopped. */
MUST_CHECK bool session_require_stop(const Session *session, Error *error);

/* Frames of the thread that stopped. These give null if there is no such frame. A later call may
 * move the frames that an earlier one gave. */
const Frame *session_frame(Session *session, size_t number);
const Frame *session_selected_frame(Session *session, Error *error);
MUST_CHECK bool session_select_frame(Session *session, size_t number, Error *error);
void session_forget_frames(Session *session);

/* The selected frame's place, or else the program's entry point. */
Place session_current_place(Session *session);

/* Parses a location, in which a bare line number is one of the current file. */
MUST_CHECK bool session_parse_location(Session *session, Span text, Location *location,
                                       Arena *arena, Error *error);

/* The first place that a location names in the modules known so far. */
MUST_CHECK bool session_find_place(Session *session, const Location *location, Place *place,
                                   Error *error);

/* The line that a location names, whether or not it holds code. */
MUST_CHECK bool session_find_line(Session *session, const Location *location, SourceLine *line,
                                  Error *error);
