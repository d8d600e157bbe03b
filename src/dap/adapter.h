/* The adapter's state, and what its parts share. One thread reads requests and hands them to the
 * control thread, which does everything else, and alone writes to the client. */
#pragma once

#include <stdatomic.h>

#include "dap/json.h"
#include "debug/values/children.h"
#include "debug/workers/debugger.h"
#include "debug/workers/worker.h"
#include "os/terminal_lending.h"

/* The exception filters' ids, as in other .NET debuggers. */
#define FILTER_THROWN "all"
#define FILTER_USER_UNHANDLED "user-unhandled"

/* The origin of a source whose hash is not the one in the PDB. */
#define ORIGIN_CHANGED "changed since it was compiled"

/* What a number given to the client can stand for. Each is valid until the program runs again. */
typedef enum ClientReferenceKind {
    REFERENCE_FRAME = 1 << 0, /* Also its scope. */
    REFERENCE_VALUE = 1 << 1,
    REFERENCE_PLACE = 1 << 2, /* To go to. */
    REFERENCE_STACK = 1 << 3, /* A frame's evaluation stack. */
    REFERENCE_REGISTERS = 1 << 4,
    REFERENCE_CALL = 1 << 5, /* To step into. */
} ClientReferenceKind;

typedef struct ClientReference {
    ClientReferenceKind kind;
    const Frame *frame; /* Null for a value that was evaluated outside any. */
    Child child;
    Items items;
    ValueStyle style;    /* What an expression's specifiers ask for. */
    uint32_t first_item; /* Of a node that stands for the rest of a long list. */
    Place place;
} ClientReference;

/* A text that the client has to ask us for: a method's IL, or a source file from a PDB. */
typedef struct ServedSource {
    Guid build;
    uint32_t method, document; /* Only one of the two is set. */
} ServedSource;

/* One of the client's breakpoints, and what it was last told of it. */
typedef struct ClientBreakpoint {
    unsigned number;
    json_t *group;   /* The source that it is in, or the request that set it. */
    json_t *request; /* What the client said of it. */
    json_t *reported;
    Buffer entry; /* Encoded for the shared state; empty while out of date. */
} ClientBreakpoint;

typedef struct Adapter {
    Session *session;
    Debugger *debugger; /* Set only in ilk's own process. */
    Worker *worker;     /* Set only in a worker. See remote.h. */
    Stream output;
    int last_sequence;
    json_t *held_events; /* Events to send after the response. Null between requests. */

    /* The only two fields that the reading thread touches: the numbers of requests. */
    _Atomic json_int_t current, cancelled;

    /* From `initialize`. */
    uint32_t first_line, first_column;
    bool client_has_terminal, client_reads_memory, client_starts_sessions;

    json_t *launch; /* The arguments of `launch` or `attach`, which the target borrows. */
    Arena launch_arena;
    const char *launched_program;
    uint32_t process_id;       /* To attach to. */
    bool is_process_offered;   /* Another adapter holds it: see offer_to_client. */
    const char *terminal_kind; /* Null to capture the program's output. */
    BorrowedTerminal terminal;
    bool client_takes_invalidation;
    bool shows_raw_values;
    bool shows_machine_code; /* In place of IL, as its instructions. */
    bool is_named, is_configured, has_started, has_terminated;

    Buffer unfinished_output[2]; /* The start of a character, for standard output and error. */
    VECTOR(ClientBreakpoint) breakpoints;
    VECTOR(ServedSource) sources;
    VECTOR(ClientReference *) references;
    uint32_t references_before; /* Those of earlier stops, whose numbers are not used again. */
} Adapter;

/* Each fills in the body of its response. */
#define REQUEST(id, ...)                                                                  \
    MUST_CHECK bool request_##id(Adapter *adapter, const json_t *arguments, json_t *body, \
                                 Error *error);
#include "dap/requests.def"

/* Releases all but the session. */
void adapter_deinit(Adapter *adapter);

MUST_CHECK bool adapter_answer(Adapter *adapter, const json_t *request, json_t *body, Error *error);

/* Asks the client to start a separate debug session for a second process (lifetime_requests.c). */
Arrival offer_to_client(void *face, uint32_t process_id, const char *program);

/* Messages (adapter.c). These take over the reference to the body, which may be null. */
void send_event(Adapter *adapter, const char *name, json_t *body);
void send_event_now(Adapter *adapter, const char *name, json_t *body);
void send_request(Adapter *adapter, const char *command, json_t *arguments);

/* What happens to the program (events.c). */
SessionListener events_listener(Adapter *adapter);
void report_stop(Adapter *adapter, const char *reason, ThreadId thread);
void report_end(Adapter *adapter);

/* References (references.c). reference_find also selects the reference's thread, and returns null
 * on failure. */
uint32_t reference_add(Adapter *adapter, ClientReference reference);
ClientReference *reference_find(Adapter *adapter, uint32_t number, unsigned kinds, Error *error);
void references_forget(Adapter *adapter);
MUST_CHECK bool select_thread(Adapter *adapter, const json_t *arguments, Error *error);

/* Sources (sources.c). describe_place sets `source`, `line` and the like. */
void describe_place(Adapter *adapter, json_t *object, Place place);
MUST_CHECK bool read_location(Adapter *adapter, const json_t *source, const json_t *position,
                              Location *location, Error *error);
json_t *describe_module(const DebugModule *module);

/* source_number gives the sourceReference of a text that the adapter serves. find_served is the
 * reverse, and returns null on failure. */
uint32_t source_number(Adapter *adapter, ServedSource source);
DebugModule *find_served(Adapter *adapter, uint32_t number, ServedSource *source, Error *error);

/* Addresses of instructions (instructions.c), of the kind that the client is shown. */
void put_address(Adapter *adapter, json_t *object, const char *name, Place place,
                 uint64_t machine_address);
MUST_CHECK bool locate_instruction(Adapter *adapter, uint64_t address, Location *location,
                                   Error *error);

/* Addresses in the process (memory_requests.c). read_memory_address adds the object's `offset` to
 * the address in its member `name`. */
void put_memory_address(Adapter *adapter, json_t *object, const char *name, uint64_t address);
MUST_CHECK bool read_memory_address(const json_t *object, const char *name, uint64_t *address,
                                    Error *error);

/* Tells the client of its breakpoints that have changed (breakpoint_requests.c). */
void breakpoints_report_changes(Adapter *adapter);
void client_breakpoints_deinit(Adapter *adapter);

/* Copies a breakpoint from the other half of the adapter (see remote.h). A model without a request
 * means that the client has removed the breakpoint. */
void client_breakpoint_put_copy(Adapter *adapter, const ClientBreakpoint *model, Span entry);

/* The debug console's commands (console_commands.c). console_command_take removes the command's
 * name from the text, and returns null if the text is an expression. */
SessionCommand *console_command_take(Span *text);
MUST_CHECK bool console_command_answer(Adapter *adapter, SessionCommand *command, Span subject,
                                       json_t *body, Error *error);

/* The editor's terminal (terminal.c). */
MUST_CHECK bool terminal_borrow(Adapter *adapter, Error *error);
void terminal_return(Adapter *adapter);

/* Has the terminal's signals, such as that of Ctrl-C, go to the program that was just launched. */
void terminal_name_program(Adapter *adapter);
