#include "debug/modules/overwritten.h"

#include "debug/session/session_private.h"
#include "target/lifetime.h"
#include "target/module_file.h"

/* Only the metadata is compared, since the runtime writes to other parts of an image. */
static Overwriting compare_with_process(Session *session, const DebugModule *module)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    const Image *known = &module->module.image;
    Image loaded;
    Error ignored;
    if (!target_module_read_file(session->target, module->handle, &bytes) ||
        !image_init(&loaded, buffer_span(&bytes), &ignored) ||
        loaded.metadata.data - loaded.bytes.data != known->metadata.data - known->bytes.data ||
        loaded.metadata.size != known->metadata.size)
        return OVERWRITTEN_WHOLLY;
    return span_equal(loaded.metadata, known->metadata) ? OVERWRITTEN_NOT : OVERWRITTEN_IN_PART;
}

static void mark(Session *session, DebugModule *module, Overwriting overwriting, const char *verb)
{
    if (!module->overwriting) {
        exact_refuse_module(&session->exact, module, OVERWRITTEN_REASON);
        notice(&session->listener.notices,
               "%s %s overwritten in place, and with it the program's own copy; ilk rewrites none "
               "of its methods, and they may not be as it shows them",
               module->module.path, verb);
    }
    module->overwriting = overwriting;
}

void session_find_overwritten(Session *session)
{
    VECTOR_EACH (each, &session->modules) {
        DebugModule *module = *each;
        if (module->origin == MODULE_FROM_FILE && !module->image.size &&
            target_file_may_be_overwritten(session->target, module->module.path))
            mark(session, module, OVERWRITTEN_IN_PART, "may have been");
    }
}

/* Skips precompiled modules: ilk may have no copy to compare, and the program would not survive
 * such a change anyway. */
void module_check_overwriting(Session *session, DebugModule *module)
{
    if (module->origin != MODULE_FROM_FILE || debug_module_is_precompiled(module))
        return;
    Overwriting overwriting = compare_with_process(session, module);
    if (overwriting > module->overwriting && target_is_alive(session->target))
        mark(session, module, overwriting, "has been");
}
