#include "debug/modules/assemblies.h"

#include "base/path.h"
#include "debug/session/session_private.h"

static DebugModule *find_named(const DebugModules *modules, Span name)
{
    VECTOR_EACH (module, modules)
        if (span_equal(debug_module_assembly(*module), name))
            return *module;
    return NULL;
}

DebugModule *session_loaded_assembly(Session *session, Span name)
{
    return find_named(&session->modules, name);
}

/* The app's own copy of an assembly comes before the framework's. Null if there is neither. */
static const char *find_file(Session *session, Span name)
{
    CLEANUP(vector_deinit) Paths files = {0};
    references_list_files(exact_references(&session->exact), &files);
    const char *home =
        session->program ? path_folder(&session->arena, session->program->module.path) : "";
    const char *found = NULL;
    VECTOR_EACH (file, &files)
        if (span_equal(path_stem(span_of(*file)), name) &&
            (!found || strcmp(path_folder(&session->arena, *file), home) == 0))
            found = *file;
    return found;
}

DebugModule *session_assembly(Session *session, Span name)
{
    DebugModule *module = session_loaded_assembly(session, name);
    module = module ? module : find_named(&session->unused, name);
    const char *path = module || !session->target ? NULL : find_file(session, name);
    if (!path)
        return module;
    module = debug_module_create(path, &session->settings.path_map);
    Error ignored;
    if (debug_module_read_file(module, &ignored) &&
        span_equal(debug_module_assembly(module), name)) {
        VECTOR_PUSH(&session->unused, module);
        return module;
    }
    debug_module_destroy(module);
    return NULL;
}

void session_close_unused(Session *session)
{
    VECTOR_EACH (module, &session->unused)
        debug_module_destroy(*module);
    vector_deinit(&session->unused);
    session->unused = (DebugModules){0};
}
