#include "debug/stepping/shortcut.h"

#include "debug/modules/disassembly.h"
#include "debug/session/session_private.h"
#include "target/code.h"
#include "target/native_code.h"

enum {
    MOST_ROUNDS = 8,
    MOST_CALLS = 4,
};

static void drop_exits(Shortcut *shortcut)
{
    VECTOR_EACH (exit, &shortcut->exits)
        target_breakpoint_destroy(*exit);
    vector_deinit(&shortcut->exits);
}

void shortcut_deinit(Shortcut *shortcut)
{
    drop_exits(shortcut);
    target_breakpoint_destroy(shortcut->entry);
    *shortcut = (Shortcut){0};
}

static bool has_call(Place method, IlRange range)
{
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions(method, &code);
    VECTOR_EACH (instruction, &code)
        if (il_range_holds(range, instruction->offset) && instruction->info->flow == FLOW_CALL)
            return true;
    return false;
}

void shortcut_watch_calls(Shortcut *shortcut, const Frame *frame, IlRange range)
{
    if (shortcut->method.module || !has_call(frame->place, range))
        return;
    shortcut->method = frame->place;
    shortcut->entry =
        target_breakpoint_in_frame(frame->handle, target_frame_code_address(frame->handle));
}

void shortcut_on_breakpoint(Shortcut *shortcut, Session *session, const TargetBreakpoint *handle)
{
    if (handle != shortcut->entry || ++shortcut->calls < MOST_CALLS)
        return;
    target_breakpoint_destroy(shortcut->entry);
    shortcut->entry = NULL;
    if (exact_obstacle(&session->exact, shortcut->method))
        return;
    exact_want(&session->exact, shortcut->method);
    exact_want_again(&session->exact, shortcut->method);
}

bool shortcut_count_round(Shortcut *shortcut)
{
    return ++shortcut->rounds == MOST_ROUNDS;
}

/* Whether the step stays within the statement that starts at this point. */
static bool is_within(const SequencePoint *point, SequenceRange current, bool by_line)
{
    return by_line ? point->line == current.line.line && point->document == current.line.document
                   : point->offset == current.range.start;
}

bool shortcut_watch_exits(Shortcut *shortcut, const Frame *frame, StepKind kind, bool by_line)
{
    SequenceRange current = place_sequence_range(frame->place);
    current.line = place_line(frame->place);
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(frame->place, &points);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < points.count; i++) {
        const SequencePoint *point = &points.items[i];
        IlRange range = {point->offset, i + 1 < points.count ? point[1].offset : UINT32_MAX};
        if (is_within(point, current, by_line) || sequence_point_is_hidden(point)) {
            is_sound = kind != STEP_INTO || !has_call(frame->place, range);
        } else {
            VECTOR_PUSH(&shortcut->exits, target_breakpoint_at_offset(frame->handle, range.start));
            is_sound = *VECTOR_LAST(&shortcut->exits);
        }
    }
    if (!is_sound)
        drop_exits(shortcut);
    return is_sound;
}

bool shortcut_is_exit(const Shortcut *shortcut, const TargetBreakpoint *handle)
{
    VECTOR_EACH (exit, &shortcut->exits)
        if (*exit == handle)
            return true;
    return false;
}
