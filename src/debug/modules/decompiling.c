#include "debug/modules/decompiling.h"

#include "base/digest.h"
#include "base/path.h"
#include "debug/downloads/cache.h"
#include "debug/downloads/download.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "host/decompiler.h"

static bool is_interrupted(const void *session)
{
    return session_is_interrupted(session);
}

static const char *path_in_cache(Arena *arena, const DebugModule *module)
{
    Digest image = digest_of(DIGEST_SHA256, module->module.image.bytes);
    CLEANUP(buffer_deinit) Buffer key = {0};
    buffer_text(&key, DECOMPILER_VERSION);
    buffer_add(&key, digest_span(&image));
    return cache_path(arena, "decompiled", buffer_span(&key));
}

static bool make_pdb(Session *session, const DebugModule *module, const char *cached, Buffer *pdb,
                     Error *error)
{
    DecompilerJob job = {&module->module,
                         path_folder(&session->arena, cached),
                         !downloads_are_off(session),
                         {is_interrupted, session}};
    notice(session_notices(session), "decompiling %.*s, which takes minutes for a large module",
           SPAN_ARGS(debug_module_name(module)));
    return decompiler_make_pdb(&job, pdb, session_notices(session), error) &&
           cache_write(cached, buffer_span(pdb), error);
}

/* Whatever is wrong with the cache's file, it is made anew. */
static bool decompile(Session *session, DebugModule *module, Error *error)
{
    const char *cached = path_in_cache(&session->arena, module);
    if (!cached)
        return FAIL(error, "there is no home folder for the cache");
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(buffer_deinit) Buffer pdb = {0};
    if (mapped_file_peek(&file, cached, error) &&
        debug_module_replace_symbols(module, file.bytes, error))
        return true;
    return make_pdb(session, module, cached, &pdb, error) &&
           debug_module_replace_symbols(module, buffer_span(&pdb), error);
}

static void remember(Session *session, const DebugModule *module)
{
    ModuleList *list = &session->settings.decompiled;
    Span assembly = debug_module_assembly(module);
    if (assembly.size && !module_list_has(*list, assembly))
        *list = arena_format(&session->lasting_arena, "%s%.*s;", *list ? *list : "",
                             SPAN_ARGS(assembly));
}

static DebugModule *find_subject(Session *session, Span name, Error *error)
{
    if (name.size)
        return session_find_module(session, name, error);
    DebugModule *module = session_current_place(session).module;
    if (!module)
        error_format(error, "there is no current module; name one");
    return module;
}

bool session_decompile(Session *session, Span name, Buffer *text, Error *error)
{
    DebugModule *module = find_subject(session, name, error);
    if (!module)
        return false;
    if (module->origin == MODULE_EMITTED || module->is_dynamic_method)
        return FAIL(error, "code that is emitted as the program runs cannot be decompiled");
    if (!module->is_decompiled && !decompile(session, module, error))
        return FAIL_WITHIN(error, "cannot decompile %.*s", SPAN_ARGS(debug_module_name(module)));
    remember(session, module);
    session_on_new_symbols(session, module);
    buffer_format(text, "%.*s now has decompiled C#.\n", SPAN_ARGS(debug_module_name(module)));
    return true;
}

void decompiling_enter_module(Session *session, DebugModule *module)
{
    Error error;
    if (module->is_decompiled || module->origin == MODULE_EMITTED ||
        !module_list_has(session->settings.decompiled, debug_module_assembly(module)))
        return;
    if (decompile(session, module, &error))
        breakpoints_enter_module(&session->breakpoints, module);
    else
        notice(session_notices(session), "cannot decompile %.*s: %s",
               SPAN_ARGS(debug_module_name(module)), error.message);
}
