#include "debug/tasks/locks.h"

#include <inttypes.h>

#include "debug/session/session_private.h"
#include "debug/values/instances.h"
#include "debug/values/method_text.h"
#include "debug/values/text.h"
#include "target/heap.h"
#include "target/heap_walk.h"

typedef struct HeldLock {
    uint64_t object;
    const Thread *owner; /* Null if it is free, or its owner has ended. */
    bool is_held;
} HeldLock;

typedef struct Waiter {
    const Thread *thread;
    size_t lock; /* An index into `locks`. */
    bool is_for_pulse;
} Waiter;

typedef struct Locks {
    Session *session;
    VECTOR(HeldLock) locks;
    VECTOR(Waiter) waiters;
} Locks;

static void locks_deinit(Locks *all)
{
    vector_deinit(&all->locks);
    vector_deinit(&all->waiters);
}

static bool note_monitor(void *context, const HeapObject *object)
{
    Locks *all = context;
    ThreadId owner = 0;
    if (object->may_be_locked && target_lock_owner(all->session->target, object->address, &owner) &&
        owner)
        VECTOR_PUSH(&all->locks,
                    (HeldLock){object->address, session_thread(all->session, owner), true});
    return !object->may_be_locked || !session_is_interrupted(all->session);
}

static bool is_lock(Session *session, const Type *type)
{
    (void)session;
    return type_is(type, "System.Threading", "Lock");
}

/* A Lock knows its owner by the system's number for the thread. */
static void note_lock(void *context, const Value *lock)
{
    Locks *all = context;
    ThreadId owner = (ThreadId)value_field(all->session, lock, "_owningThreadId").bits;
    if (owner)
        VECTOR_PUSH(&all->locks,
                    (HeldLock){value_address(lock), session_thread(all->session, owner), true});
}

/* A thread waits for a Lock within that object's own methods. */
static uint64_t lock_being_entered(Session *session, ThreadId thread)
{
    const Frame *frame;
    for (size_t number = 0;
         (frame = session_thread_frame(session, thread, number)) &&
         span_is(debug_module_assembly(frame->place.module), "System.Private.CoreLib");
         number++) {
        Value self = value_read(session, target_frame_argument(frame->handle, 0), NULL);
        if (self.kind == VALUE_OBJECT && is_lock(session, self.type))
            return value_address(&self);
    }
    return 0;
}

static void note_waiter(Locks *all, const Thread *thread)
{
    MonitorWait wait = target_thread_monitor(all->session->target, thread->id);
    uint64_t object = wait.object ? wait.object : lock_being_entered(all->session, thread->id);
    if (!object)
        return;
    size_t index = 0;
    while (index < all->locks.count && all->locks.items[index].object != object)
        index++;
    if (index == all->locks.count && wait.is_for_pulse)
        return; /* Every idle wait for a task or an event is of this kind. */
    if (index == all->locks.count)
        VECTOR_PUSH(&all->locks, (HeldLock){.object = object});
    if (all->locks.items[index].owner != thread)
        VECTOR_PUSH(&all->waiters, (Waiter){thread, index, wait.is_for_pulse});
}

static void spell_thread(Buffer *lines, Session *session, const char *role, const Thread *thread)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    session_name_thread(session, thread->id, &name);
    buffer_format(lines, "    %s thread %u", role, thread->number);
    if (name.size)
        buffer_format(lines, " \"%s\"", buffer_string(&name));
    const Frame *frame = session_user_frame(session, thread->id);
    if (frame) {
        buffer_text(lines, " in ");
        place_name_method(lines, frame->place);
        place_spell_line(lines, frame->place);
    }
    buffer_char(lines, '\n');
}

static void spell_lock(Buffer *lines, const Locks *all, size_t index)
{
    Session *session = all->session;
    const HeldLock *lock = &all->locks.items[index];
    Value object = value_read(session, target_object_at(session->target, lock->object), NULL);
    Context context = context_of_frame(session, NULL);
    buffer_format(lines, "Lock %zu, ", index + 1);
    value_spell(&context, lines, &object, (ValueStyle){.detail = DETAIL_BRIEF});
    buffer_format(lines, " at 0x%" PRIx64 "\n", lock->object);
    if (lock->owner)
        spell_thread(lines, session, "held by", lock->owner);
    else if (lock->is_held)
        buffer_text(lines, "    held by a thread that has ended\n");
    VECTOR_EACH (waiter, &all->waiters)
        if (waiter->lock == index)
            spell_thread(lines, session,
                         waiter->is_for_pulse ? "a pulse is awaited by" : "wanted by",
                         waiter->thread);
}

/* What the owner of the waiter's lock is waiting for; or null. */
static const Waiter *next_waiter(const Locks *all, const Waiter *waiter)
{
    VECTOR_EACH (each, &all->waiters)
        if (each->thread == all->locks.items[waiter->lock].owner && !each->is_for_pulse)
            return each;
    return NULL;
}

/* So that each cycle is named once, only its first waiter counts as starting it. */
static bool starts_deadlock(const Locks *all, const Waiter *first)
{
    const Waiter *waiter = next_waiter(all, first);
    for (size_t left = all->waiters.count; left && waiter && waiter > first; left--)
        waiter = next_waiter(all, waiter);
    return waiter == first;
}

static void spell_deadlock(Buffer *lines, const Locks *all, const Waiter *first)
{
    buffer_format(lines, "Deadlock: thread %u", first->thread->number);
    const Waiter *waiter = first;
    do {
        buffer_format(lines, "%s waits for lock %zu, held by thread %u",
                      waiter == first ? "" : ", which", waiter->lock + 1,
                      all->locks.items[waiter->lock].owner->number);
    } while ((waiter = next_waiter(all, waiter)) != first);
    buffer_text(lines, ".\n");
}

bool session_report_locks(Session *session, Span subject, Buffer *lines, Error *error)
{
    CLEANUP(locks_deinit) Locks all = {.session = session};
    if (subject.size)
        return FAIL(error, "info locks takes no arguments");
    if (!session_require_stop(session, error) ||
        !target_walk_heap(session->target, note_monitor, &all, error) ||
        !session_visit_instances(session, is_lock, note_lock, &all, error))
        return false;
    VECTOR_EACH (thread, &session->threads)
        note_waiter(&all, thread);
    for (size_t i = 0; i < all.locks.count; i++)
        spell_lock(lines, &all, i);
    VECTOR_EACH (waiter, &all.waiters)
        if (starts_deadlock(&all, waiter))
            spell_deadlock(lines, &all, waiter);
    if (!all.locks.count)
        buffer_text(lines, "No lock is held.\n");
    return true;
}
