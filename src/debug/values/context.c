#include "debug/values/context.h"

#include "debug/session/session_private.h"

Context context_of_frame(Session *session, const Frame *frame)
{
    return (Context){session, frame, .calls = CALLS_ASKED,
                     .deadline = deadline_in(session->settings.call_milliseconds)};
}
