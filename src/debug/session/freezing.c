#include "debug/session/freezing.h"

#include "base/text.h"
#include "debug/session/session_private.h"

typedef VECTOR(ThreadId) ThreadIds;

static bool choose_threads(Session *session, Span subject, ThreadIds *chosen, Error *error)
{
    bool is_all = span_is(subject, "all"), is_others = span_is(subject, "others");
    VECTOR_EACH (thread, &session->threads)
        if (is_all || (thread->id == session->selected_thread ? !subject.size : is_others))
            VECTOR_PUSH(chosen, thread->id);
    while (!is_all && !is_others && (subject = span_trim(subject)).size) {
        Span word = span_split(&subject, ' ');
        uint32_t number;
        const Thread *thread =
            parse_number(word, 10, &number) ? session_find_thread(session, number) : NULL;
        if (!thread)
            return FAIL(error, "there is no thread %.*s", SPAN_ARGS(word));
        VECTOR_PUSH(chosen, thread->id);
    }
    return true;
}

static void list_frozen(const Session *session, Buffer *lines)
{
    size_t count = 0;
    VECTOR_EACH (thread, &session->threads)
        if (target_thread_is_frozen(session->target, thread->id))
            buffer_format(lines, "%s%u", count++ ? ", " : "Frozen threads: ", thread->number);
    buffer_text(lines, count ? ".\n" : "No thread is frozen.\n");
}

static bool set_frozen(Session *session, Span subject, bool is_frozen, Buffer *lines, Error *error)
{
    CLEANUP(vector_deinit) ThreadIds chosen = {0};
    if (!session_require_ability(session, ABILITY_RUN, error) ||
        !choose_threads(session, subject, &chosen, error))
        return false;
    VECTOR_EACH (thread, &chosen)
        target_thread_freeze(session->target, *thread, is_frozen);
    list_frozen(session, lines);
    return true;
}

bool session_freeze(Session *session, Span subject, Buffer *lines, Error *error)
{
    return set_frozen(session, subject, true, lines, error);
}

bool session_thaw(Session *session, Span subject, Buffer *lines, Error *error)
{
    return set_frozen(session, subject, false, lines, error);
}
