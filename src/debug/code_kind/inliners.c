#include "debug/code_kind/inliners.h"

#include "debug/code_kind/code_kind.h"
#include "debug/code_kind/precompiled.h"
#include "debug/session/session_private.h"
#include "debug/stepping/callees.h"
#include "format/metadata/flags.h"

enum {
    LARGEST_INLINEE = 1024 /* In bytes of IL, at a call that a profile has shown to be hot. */
};

void inliners_in_images(Session *session, Place method, unsigned after, Places *callers)
{
    VECTOR_EACH (module, &session->modules)
        if ((*module)->handle && (*module)->load_number > after)
            precompiled_list_inliners(session, *module, method, callers);
    VECTOR_REMOVE_IF(
        caller, callers,
        place_same_method(*caller, method) ||
            target_method_is_deoptimized(caller->module->handle, place_token(*caller)));
}

bool jit_may_inline(Session *session, Place method)
{
    return !place_has_flag(method, IMPL_NO_INLINING | IMPL_NO_OPTIMIZATION | IMPL_SYNCHRONIZED) &&
           (place_has_flag(method, IMPL_AGGRESSIVE_INLINING) ||
            place_code_size(method) <= LARGEST_INLINEE) &&
           module_jit_optimisation(session, method.module) == OPTIMISATION_ON;
}

/* Comparing the names first saves resolving most calls. */
static bool calls(Session *session, Place caller, Place method)
{
    const Metadata *metadata = debug_module_metadata(caller.module);
    Span name = place_own_name(method);
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions(caller, &code);
    VECTOR_EACH (each, &code)
        if (instruction_calls_name(metadata, each, name) &&
            place_same_method(callee_named(session, caller.module, each), method))
            return true;
    return false;
}

void inliners_of_jit(Session *session, Place method, Places *callers)
{
    VECTOR_EACH (each, &session->modules) {
        DebugModule *module = *each;
        if (!module->is_user_code ||
            (module->handle && module_jit_optimisation(session, module) == OPTIMISATION_OFF))
            continue;
        ROWS_EACH (row, metadata_all(debug_module_metadata(module), TABLE_METHOD)) {
            Place caller = {module, row, 0};
            if (!place_same_method(caller, method) && calls(session, caller, method))
                VECTOR_PUSH(callers, caller);
        }
    }
}
