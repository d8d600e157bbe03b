/* How the prompt words what happens. It all runs on the control thread. */
#pragma once

#include "debug/session.h"
#include "debug/value_text.h"

typedef struct View {
    Session *session;
    SourceLine next_listed; /* Where a bare `list` goes on; or no line, to start at the frame. */
} View;

SessionListener view_listener(View *view);

/* Each prints one line, with control characters escaped, and flushes it so that it keeps its place
 * among the program's own output. */
void print_line(const char *format, ...) PRINTF_LIKE(1);
void print_error(const Error *error);

/* `#0  Program.Mix(a = 6, b = 7) at Program.cs:12`. */
void view_frame(const View *view, const Frame *frame);

/* The frame's source line; or its instruction, if it has none. */
void view_frame_code(const View *view, const Frame *frame);

/* `Program.cs:12 in Program.Mix`. */
void view_append_place(Buffer *text, Place place, bool with_offset);

/* `Breakpoint 1 at …`, for its sites from `first_site` on; or that it is pending. */
void view_breakpoint(const Breakpoint *breakpoint, size_t first_site);

void view_variable(const View *view, Span name, ClrValue *value, ValueDetail detail);
void view_source_line(const SourceText *source, uint32_t line);
