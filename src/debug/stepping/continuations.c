#include "debug/stepping/continuations.h"

#include "debug/session/session.h"
#include "debug/session/session_private.h"
#include "format/pdb/names.h"

void continuations_deinit(Continuations *continuations)
{
    VECTOR_EACH (each, &continuations->all) {
        target_breakpoint_destroy(each->made);
        target_breakpoint_destroy(each->called);
        target_kept_destroy(each->closure);
    }
    vector_deinit(&continuations->all);
    *continuations = (Continuations){0};
}

/* The start of a closure type's Invoke method. The place has no module unless Invoke has source
 * lines. */
static Place body_of(DebugModule *module, uint32_t type, uint32_t *constructor)
{
    const Metadata *metadata = debug_module_metadata(module);
    CLEANUP(vector_deinit) Places entries = {0};
    ROWS_EACH (method, metadata_list(metadata, TYPE_DEF_METHODS, type)) {
        Span name = metadata_string(metadata, METHOD_NAME, method);
        if (span_is(name, ".ctor"))
            *constructor = method;
        if (span_is(name, "Invoke"))
            place_entries(module, method, &entries);
    }
    return entries.count && place_line(entries.items[0]).line ? entries.items[0] : (Place){0};
}

static void watch_closure(Continuations *continuations, DebugModule *module, Token type)
{
    uint32_t constructor = 0;
    if (token_table(type) != TABLE_TYPE_DEF ||
        !type_is_computation_part(debug_module_metadata(module), token_row(type)))
        return;
    Place body = body_of(module, token_row(type), &constructor);
    VECTOR_EACH (known, &continuations->all)
        if (place_same_method(known->body, body))
            return;
    if (body.module)
        VECTOR_PUSH(&continuations->all,
                    (Continuation){body, .made = place_break((Place){module, constructor, 0})});
}

void continuations_watch(Continuations *continuations, const Frame *frame, IlRange range)
{
    Place place = frame->place;
    const Metadata *metadata = debug_module_metadata(place.module);
    if (!type_is_computation_part(metadata,
                                  metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method)))
        return;
    continuations->frame_address = frame->address;
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions(place, &instructions);
    VECTOR_EACH (each, &instructions)
        if (each->opcode == OP_NEWOBJ && each->offset >= range.start && each->offset < range.end)
            watch_closure(continuations, place.module,
                          type_of_callee(metadata, (Token)each->operand));
}

bool continuations_are_pending(const Continuations *continuations)
{
    VECTOR_EACH (each, &continuations->all)
        if (each->called)
            return true;
    return false;
}

static bool is_called(const Continuation *continuation, Session *session, TargetValue *self)
{
    TargetContent ignored;
    return target_value_address(self) == target_value_address(target_kept_value(
                                             session->target, continuation->closure, &ignored));
}

bool continuations_on_breakpoint(Continuations *continuations, Session *session,
                                 const TargetBreakpoint *handle)
{
    VECTOR_EACH (each, &continuations->all) {
        const Frame *frame =
            handle == each->made || handle == each->called ? session_frame(session, 0) : NULL;
        if (!frame)
            continue;
        TargetValue *self = target_frame_argument(frame->handle, 0);
        if (handle == each->called)
            return is_called(each, session, self);
        const Frame *maker = session_frame(session, 1);
        if (!each->closure && maker && maker->address == continuations->frame_address &&
            (each->closure = target_kept_create(self)))
            each->called = place_break(each->body);
    }
    return false;
}
