#include "debug/modules/user_code.h"

#include "debug/code_kind/precompiled.h"
#include "debug/session/session_private.h"
#include "format/pdb/names.h"

static bool keeps_debugger_out(const Session *session, const Metadata *metadata, uint32_t attribute)
{
    const char *space = "System.Diagnostics";
    Token type = metadata_attribute_type(metadata, attribute);
    return metadata_type_is(metadata, type, space, "DebuggerStepThroughAttribute") ||
           metadata_type_is(metadata, type, space, "DebuggerHiddenAttribute") ||
           (session->settings.just_my_code &&
            metadata_type_is(metadata, type, space, "DebuggerNonUserCodeAttribute"));
}

static bool is_marked(const Session *session, const Metadata *metadata, Table table, uint32_t row)
{
    if (row)
        ROWS_EACH (attribute,
                   metadata_find(metadata, CUSTOM_ATTRIBUTE_PARENT, token_make(table, row)))
            if (keeps_debugger_out(session, metadata, attribute))
                return true;
    return false;
}

/* A closure or a state machine has the attributes of the type that it was written in. */
bool place_is_stepped_through(const Session *session, Place place)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method);
    return is_marked(session, metadata, TABLE_METHOD, place.method) ||
           is_marked(session, metadata, TABLE_TYPE_DEF, type) ||
           (type_holds_variables(metadata, type) &&
            is_marked(session, metadata, TABLE_TYPE_DEF, metadata_enclosing_type(metadata, type)));
}

bool place_is_user_code(const Session *session, Place place)
{
    return place.module->is_user_code && !place_is_stepped_through(session, place);
}

/* Marking a method as non-user code costs a message to the process. So this skips methods without
 * sequence points, such as the many that compilers generate; steps pass through them anyway. */
static void exclude_method(const DebugModule *module, uint32_t method)
{
    if (!pdb_is_open(&module->pdb) ||
        metadata_blob(&module->pdb.metadata, METHOD_DEBUG_SEQUENCE_POINTS, method).size)
        target_method_mark_as_foreign(module->handle, token_make(TABLE_METHOD, method));
}

static void exclude_marked_methods(const Session *session, const DebugModule *module)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (attribute, metadata_all(metadata, TABLE_CUSTOM_ATTRIBUTE)) {
        if (!keeps_debugger_out(session, metadata, attribute))
            continue;
        Token owner = metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, attribute);
        if (token_table(owner) == TABLE_METHOD)
            exclude_method(module, token_row(owner));
        else if (token_table(owner) == TABLE_TYPE_DEF)
            ROWS_EACH (method, metadata_list(metadata, TYPE_DEF_METHODS, token_row(owner)))
                exclude_method(module, method);
    }
}

static Unoptimised why_unoptimised(const Settings *settings, const DebugModule *module)
{
    if (module_list_has(settings->no_optimize, debug_module_assembly(module)))
        return UNOPTIMISED_ON_REQUEST;
    if (settings->exact == EXACT_OFF)
        return UNOPTIMISED_NOT;
    if (module->is_user_code)
        return UNOPTIMISED_AS_USER_CODE;
    return settings->just_my_code || debug_module_is_precompiled(module) ? UNOPTIMISED_NOT
                                                                         : UNOPTIMISED_AS_ALL_CODE;
}

/* The runtime ignores the request for a module that was there before we attached. */
static void keep_from_optimising(Session *session, DebugModule *module)
{
    module->unoptimised = why_unoptimised(&session->settings, module);
    if (module->unoptimised && !target_module_make_debuggable(module->handle))
        module->unoptimised = UNOPTIMISED_NOT;
    Span name = debug_module_assembly(module);
    if (module->unoptimised == UNOPTIMISED_ON_REQUEST &&
        (module->is_user_code || *session->settings.no_optimize) &&
        precompiled_is_used(session, module) &&
        precompiled_optimisation(session, module) != OPTIMISATION_OFF)
        notice(
            &session->listener.notices,
            "--no-optimize affects only what the JIT compiles of %.*s; add --no-precompiled=%.*s",
            SPAN_ARGS(name), SPAN_ARGS(name));
}

/* Precompiled code lacks the Just My Code probes by which the runtime stops a step in user code. */
void user_code_declare(Session *session, DebugModule *module)
{
    keep_from_optimising(session, module);
    if (!module->is_user_code && (session->settings.just_my_code || !pdb_is_open(&module->pdb)))
        return;
    module->is_marked_for_steps =
        !precompiled_is_used(session, module) && target_module_mark_as_user_code(module->handle);
    if (module->is_marked_for_steps)
        exclude_marked_methods(session, module);
    else
        session->lacks_user_marks |= module->is_user_code;
}
