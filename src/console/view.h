/* How the prompt words what happens. It all runs on the control thread. */
#pragma once

#include "console/output.h"
#include "debug/code_kind/machine_code.h"
#include "debug/values/text.h"
#include "debug/workers/debugger.h"

typedef struct View {
    Session *session;
    SourceLine next_listed; /* Where a bare `list` goes on; or no line, to start at the frame. */
    ThreadId last_thread;   /* The one that was last shown, or at first the main one. */
} View;

/* The listener does not report stops; view_stop does. */
SessionListener view_listener(View *view);

/* Why the program has stopped, and where. */
void view_stop(View *view);

/* `Inferior 2 (1234) /app/App.dll`, between two texts. */
void view_inferior(const char *before, InferiorInfo inferior, const char *after);

/* `#0  Program.Mix(a = 6, b = 7) at Program.cs:12 [jit, debuggable]`. */
void view_frame(const View *view, const Frame *frame);
void view_append_call(const View *view, Buffer *line, const Frame *frame);

/* The same with `Program.cs:12` first, for where the end may be cut off. */
void view_append_call_by_place(const View *view, Buffer *line, const Frame *frame);

/* A line between frames. */
void view_label(Span text);

/* The frame's source line; or its instruction, if it has none. */
void view_frame_code(const View *view, const Frame *frame);

/* The selected frame and its code, or that there is none. */
void view_selection(View *view);

/* `Thread 2 (1234) "Worker"`. */
void view_append_thread(const View *view, Buffer *line, ThreadId id);

/* `Program.cs:12 in Program.Mix`. */
void view_append_place(Buffer *line, Place place, bool with_offset);

/* `Breakpoint 1 at …`, for its sites from `first_site` on; or that it is pending. */
void view_breakpoint(const Breakpoint *breakpoint, size_t first_site);

void view_variable(const Context *context, Span name, const Value *value, ValueStyle style);
void view_source_line(const SourceText *source, uint32_t line);

static inline const char *view_marker(bool is_current)
{
    return is_current ? "=>" : "  ";
}

/* `=> 0x7f12 <+4>:  mov eax, 1`. */
void view_machine_line(const MachineCode *code, const MachineLine *line, int indent);

/* Prints the return values of the calls in the last step. Returns whether there were any. */
bool view_returned(const View *view);
