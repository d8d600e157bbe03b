#include "debug/values/context.h"

#include "debug/session/session_private.h"

Context context_of_frame(Session *session, const Frame *frame)
{
    return (Context){session, frame, .calls = CALLS_ASKED,
                     .deadline = deadline_in(session->settings.call_milliseconds)};
}

bool context_shows_by_calls(const Context *context)
{
    return context->always_calculates || context->session->settings.calls_to_show;
}
