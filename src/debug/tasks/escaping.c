#include "debug/tasks/escaping.h"

#include "debug/modules/user_code.h"
#include "debug/session/session_private.h"
#include "debug/tasks/async_method.h"
#include "debug/tasks/receiver.h"
#include "format/pdb/names.h"

enum {
    FRAMES_TO_KICKOFF = 4 /* At most, through the builders' Start methods. */
};

static bool module_calls_name(DebugModule *module, Span name)
{
    const Metadata *metadata = debug_module_metadata(module);
    CLEANUP(vector_deinit) Instructions code = {0};
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        code.count = 0;
        place_instructions((Place){module, method, 0}, &code);
        VECTOR_EACH (instruction, &code)
            if (instruction_calls_name(metadata, instruction, name))
                return true;
    }
    return false;
}

/* A test or an endpoint is called only by other people's code. A lambda's caller is unknown. */
static bool may_be_called_by_user(Session *session, Place kickoff)
{
    Span name = place_own_name(kickoff);
    if (!kickoff.method || name_of_method_in_source(name).inner.size)
        return true;
    VECTOR_EACH (module, &session->modules)
        if ((*module)->is_user_code && module_calls_name(*module, name))
            return true;
    return false;
}

/* The frame that called the method, if that has not yet suspended; or null. */
static const Frame *starter_of(Session *session, const Frame *frame, Place kickoff)
{
    for (size_t i = 1; i <= FRAMES_TO_KICKOFF; i++) {
        const Frame *caller = session_frame(session, frame->number + i);
        if (caller && place_same_method(caller->place, kickoff))
            return session_frame(session, caller->number + 1);
    }
    return NULL;
}

bool exception_escapes_from(Session *session, Place handler)
{
    if (!place_is_in_async_handler(handler))
        return false;
    const Frame *frame = session_frame(session, 0);
    while (frame && !place_same_method(frame->place, handler))
        frame = session_frame(session, frame->number + 1);
    if (!frame)
        return false;
    Place kickoff = {handler.module, place_kickoff_method(handler), 0};
    const Frame *starter = starter_of(session, frame, kickoff);
    if (starter)
        return !starter->place.module->is_user_code;
    Value state_machine = frame_state_machine(session, frame);
    Receiver receiver = receiver_of_method(session, &state_machine);
    if (receiver.has_callback || receiver.place.module)
        return receiver.has_callback || !receiver.place.module->is_user_code;
    return !may_be_called_by_user(session, kickoff);
}
