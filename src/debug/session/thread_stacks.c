#include "debug/session/thread_stacks.h"

#include "debug/code_kind/switches.h"
#include "debug/session/events.h"
#include "debug/session/session.h"
#include "debug/session/session_private.h"
#include "target/stack_size.h"
#include "target/value.h"

enum {
    NEARLY_HOT = 20, /* The JIT optimises a method after 30 calls. */
    LULL_MILLISECONDS = 1,
};

static uint32_t thread_type(DebugModule *core)
{
    return debug_module_find_type(core, 0, SPAN("System.Threading"), SPAN("Thread"));
}

/* The row of a type's member, or zero. `list` and `names` are columns of the same kind of member.
 */
static uint32_t find_member(const DebugModule *module, uint32_t type, Column list, Column names,
                            const char *name)
{
    const Metadata *metadata = debug_module_metadata(module);
    if (type)
        ROWS_EACH (row, metadata_list(metadata, list, type))
            if (span_is(metadata_string(metadata, names, row), name))
                return row;
    return 0;
}

/* No code of the program's can run before another module is loaded. So the breakpoint waits until
 * then, and thread_stacks_prepare does the slow part of setting it meanwhile. */
void thread_stacks_enter_module(Session *session, DebugModule *module)
{
    ThreadStacks *stacks = &session->exact.stacks;
    if (stacks->start.method && !stacks->is_armed) {
        stacks->at_start = place_break(stacks->start);
        stacks->is_armed = true;
    }
    if (stacks->start.module || !target_enlarges_stacks(session->target) ||
        !span_is(debug_module_assembly(module), "System.Private.CoreLib"))
        return;
    uint32_t start =
        find_member(module, thread_type(module), TYPE_DEF_METHODS, METHOD_NAME, "StartCore");
    stacks->start = (Place){module, start, 0};
}

/* An event that came during the work would keep the runtime waiting, so this needs a lull. */
void thread_stacks_prepare(Session *session)
{
    ThreadStacks *stacks = &session->exact.stacks;
    if (!stacks->start.method || stacks->is_armed || stacks->is_prepared ||
        session_await_event(session, NEVER_READY, deadline_in(LULL_MILLISECONDS)))
        return;
    target_module_prefetch(stacks->start.module->handle);
    stacks->is_prepared = true;
}

void thread_stacks_deinit(ThreadStacks *stacks)
{
    target_breakpoint_destroy(stacks->at_start);
    *stacks = (ThreadStacks){0};
}

static TargetValue *field_of(const DebugModule *module, TargetValue *object, uint32_t type,
                             const char *name)
{
    uint32_t field = find_member(module, type, TYPE_DEF_FIELDS, FIELD_NAME, name);
    return field ? target_object_field(object, module->handle, token_make(TABLE_TYPE_DEF, type),
                                       token_make(TABLE_FIELD, field))
                 : NULL;
}

/* The `int` field that holds the new thread's stack size, where zero means the default. */
static TargetValue *requested_size(Session *session, ThreadId starter)
{
    DebugModule *core = session->exact.stacks.start.module;
    TargetFrameInfo frame;
    if (!target_thread_frame(session->target, starter, NULL, &frame))
        return NULL;
    uint32_t thread = thread_type(core);
    TargetValue *helper =
        field_of(core, target_frame_argument(frame.handle, 0), thread, "_startHelper");
    return field_of(core, helper,
                    debug_module_find_type(core, thread, SPAN(""), SPAN("StartHelper")),
                    "_maxStackSize");
}

static uint64_t default_size(Session *session)
{
    ThreadStacks *stacks = &session->exact.stacks;
    if (!stacks->default_size) {
        uint64_t configured = switch_of_stack_size(session);
        stacks->default_size = MAXIMUM(configured, target_default_stack_size(session->target));
    }
    return stacks->default_size;
}

static void enlarge_stack(Session *session, ThreadId starter)
{
    TargetValue *requested = requested_size(session, starter);
    TargetContent content = target_value_content(requested);
    if (content.shape != TARGET_PLAIN)
        return;
    uint64_t size = load_u32(content.bytes) ? load_u32(content.bytes) : default_size(session);
    uint64_t enlarged = target_enlarged_stack_size(session->target, size);
    store_u32(content.bytes, (uint32_t)enlarged);
    Error error;
    if (enlarged > size &&
        !target_value_write(requested, span_make(content.bytes, sizeof content.bytes), &error))
        notice(&session->listener.notices, "a new thread keeps its small stack: %s", error.message);
}

/* Once StartCore is hot, the JIT would inline it and the breakpoint would be missed. So it is
 * rewritten just before then, since the JIT never inlines a rewritten method. */
bool thread_stacks_on_breakpoint(Session *session, const TargetEvent *event)
{
    ThreadStacks *stacks = &session->exact.stacks;
    if (event->breakpoint != stacks->at_start)
        return false;
    enlarge_stack(session, event->thread);
    if (++stacks->start_count == NEARLY_HOT)
        exact_want(&session->exact, stacks->start);
    return true;
}
