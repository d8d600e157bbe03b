#include "debug/modules/loading.h"
#include "os/real_path.h"

#include "base/path.h"
#include "base/text.h"
#include "debug/breakpoints/arming.h"
#include "debug/downloads/symbol_server.h"
#include "debug/modules/decompiling.h"
#include "debug/modules/emitted.h"
#include "debug/modules/runtime_async.h"
#include "debug/modules/user_code.h"
#include "debug/rewriting/deoptimizing.h"
#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"
#include "debug/session/thread_stacks.h"
#include "format/pe/bundle.h"
#include "format/pe/overwriting.h"
#include "os/inputs.h"
#include "target/lifetime.h"
#include "target/module_file.h"

/* An executable with the files that it holds, if it is a single-file app. */
typedef struct Executable {
    MappedFile file;
    BundledFiles bundled;
} Executable;

static bool executable_init(Executable *executable, const char *path, Error *error)
{
    *executable = (Executable){0};
    return mapped_file_init(&executable->file, path, error) &&
           (bundle_read(executable->file.bytes, &executable->bundled, error) ||
            FAIL_WITHIN(error, "%s", path));
}

static bool executable_init_running(Executable *executable, Session *session)
{
    Error ignored;
    return executable_init(executable, target_executable_link(session->target, &session->arena),
                           &ignored);
}

static void executable_deinit(Executable *executable)
{
    mapped_file_deinit(&executable->file);
    vector_deinit(&executable->bundled);
}

/* A bundled module has the path that it would have beside the app, which is where its PDB is. */
static DebugModule *read_bundled(Session *session, const char *app, const BundledFile *file,
                                 Error *error)
{
    DebugModule *module = debug_module_create(
        path_beside(&session->arena, path_absolute(&session->arena, app), file->name),
        &session->settings.path_map);
    module->origin = MODULE_FROM_MEMORY;
    if (bundled_file_read(file, &module->image, error) && debug_module_read_image(module, error))
        return module;
    debug_module_destroy(module);
    return NULL;
}

static DebugModule *read_file(Session *session, const char *path, Error *error)
{
    DebugModule *module = debug_module_create(path, &session->settings.path_map);
    if (debug_module_read_file(module, error))
        return module;
    debug_module_destroy(module);
    return NULL;
}

static void add_module(Session *session, DebugModule *module)
{
    module->id = ++session->last_module_id;
    VECTOR_PUSH(&session->modules, module);
}

/* The program, before it runs. */

/* Null if it cannot be told yet, as for an apphost that was renamed. */
static DebugModule *read_main_assembly(Session *session, const Executable *app, const char *path)
{
    Arena *arena = &session->arena;
    Span stem = bundle_main_stem(&app->bundled);
    const BundledFile *file =
        bundle_find(&app->bundled, span_of(arena_format(arena, "%.*s.dll", SPAN_ARGS(stem))));
    Error ignored;
    return file ? read_bundled(session, path, file, &ignored)
                : read_file(session, path_of_hosted_assembly(arena, path_absolute(arena, path)),
                            &ignored);
}

static bool read_program_file(Session *session, Hosting *hosting, DebugModule **program,
                              Error *error)
{
    const LaunchOptions *launch = &session->launch;
    CLEANUP(executable_deinit) Executable app = {0};
    bool is_readable = executable_init(&app, launch->path, error);
    if (is_apphost(app.file.bytes)) {
        *hosting = HOSTED_BY_ITSELF;
        *program = is_readable ? read_main_assembly(session, &app, launch->path) : NULL;
        return is_readable;
    }
    if (launch->may_be_command &&
        (!span_starts_with(app.file.bytes, SPAN("MZ")) || image_is_native(app.file.bytes)) &&
        !span_ends_with(span_of(launch->path), SPAN(".dll"))) {
        *hosting = HOSTED_BELOW;
        return true;
    }
    *hosting = HOSTED_BY_DOTNET;
    *program = read_file(session, launch->path, error);
    return *program && ((*program)->module.image.entry_point ||
                        FAIL(error, "%s has no entry point: it is a library", launch->path));
}

bool session_read_program(Session *session, Hosting *hosting, Error *error)
{
    DebugModule *program = NULL;
    if (!read_program_file(session, hosting, &program, error)) {
        if (program)
            debug_module_destroy(program);
        return false;
    }
    const char *reason = program ? debug_module_why_no_lines(program) : "";
    if (*reason &&
        (!session->program || strcmp(reason, debug_module_why_no_lines(session->program)) != 0))
        notice(&session->listener.notices, "%s has no source lines: %s", session->launch.path,
               reason);
    session_drop_modules(session, NULL);
    if (program) {
        program->is_user_code = true;
        program->has_runtime_async = module_needs_runtime_async(program);
        session->program = program;
        add_module(session, program);
        breakpoints_enter_module(&session->breakpoints, program);
    }
    return true;
}

/* Modules that the runtime loads. */

/* The runtime knows a bundled module only by its assembly's name. */
static Span bundled_name(Session *session, const char *name)
{
    return span_of(arena_format(&session->arena, "%s.dll", name));
}

static DebugModule *read_from_bundle(Session *session, const char *name)
{
    const char *app =
        target_reachable_path(session->target, &session->arena, target_executable(session->target));
    CLEANUP(executable_deinit) Executable executable = {0};
    Error ignored;
    const BundledFile *file = executable_init_running(&executable, session)
                                  ? bundle_find(&executable.bundled, bundled_name(session, name))
                                  : NULL;
    return file ? read_bundled(session, app, file, &ignored) : NULL;
}

/* The file is read first, so that it cannot be replaced between the check and the reading. */
static DebugModule *read_loaded_file(Session *session, TargetModule *handle, const char *path,
                                     Error *error)
{
    DebugModule *module = read_file(session, path, error);
    if (target_maps_file(session->target, target_module_range(handle).start, path))
        return module;
    if (module)
        debug_module_destroy(module);
    inputs_add(path);
    module = debug_module_create(path, &session->settings.path_map);
    if (target_module_read_file(session->target, handle, &module->image) &&
        debug_module_read_image(module, error))
        return module;
    debug_module_destroy(module);
    error_format(error, "%s is no longer the file that was loaded, and that cannot be read", path);
    return NULL;
}

/* A module that cannot be read gets empty metadata tables. */
static DebugModule *read_loaded(Session *session, TargetModule *handle, const char *path)
{
    ModuleOrigin origin = target_module_origin(handle);
    Error error;
    DebugModule *module =
        origin == MODULE_FROM_FILE ? read_loaded_file(session, handle, path, &error) : NULL;
    if (origin == MODULE_FROM_MEMORY)
        module = read_from_bundle(session, path);
    if (module)
        return module;
    if (origin == MODULE_FROM_FILE)
        notice(&session->listener.notices, "%s", error.message);
    module =
        debug_module_create(origin == MODULE_FROM_FILE ? path : "", &session->settings.path_map);
    module->origin = origin;
    module->is_outdated = origin == MODULE_EMITTED;
    module->is_user_code =
        origin == MODULE_EMITTED ||
        (origin == MODULE_FROM_MEMORY &&
         target_module_read_image(session->target, handle, &module->image) &&
         debug_module_read_image(module, &error) && !debug_module_is_precompiled(module) &&
         !debug_module_is_for_expression(module));
    return module;
}

static bool is_awaited_program(Session *session, const char *path)
{
    const DebugModule *program = session->program;
    if (!program || program->handle)
        return false;
    return program->origin == MODULE_FROM_FILE
               ? file_same(path, program->module.path)
               : span_equal(bundled_name(session, path), debug_module_name(program));
}

/* The program may have been rebuilt between ilk's reading it and the runtime's loading it. */
static bool is_same_build(Session *session, const DebugModule *program, TargetModule *handle,
                          const char *path)
{
    DebugModule *loaded = read_loaded(session, handle, path);
    bool is_same = span_equal(loaded->module.image.bytes, program->module.image.bytes);
    debug_module_destroy(loaded);
    return is_same;
}

static DebugModule *take_in(Session *session, TargetModule *handle, const char *path)
{
    DebugModule *module = read_loaded(session, handle, path);
    module->handle = handle;
    module->has_runtime_async = target_has_runtime_async(session->target);
    symbols_search(session, module);
    if (*module->symbols_problem)
        notice(&session->listener.notices, "%s has no source lines: %s", path,
               module->symbols_problem);
    add_module(session, module);
    if (!session->program && module->module.image.entry_point)
        session->program = module;
    module->is_user_code |= debug_module_is_built_here(module);
    bool has_breakpoint = breakpoints_enter_module(&session->breakpoints, module);
    bool is_main =
        module == session->program && !span_is(path_stem(debug_module_name(module)), "testhost");
    module->is_user_code |= is_main || (has_breakpoint && !debug_module_is_precompiled(module));
    return module;
}

static void report(const Session *session, const DebugModule *module, bool is_loaded)
{
    if (!debug_module_is_for_expression(module))
        TELL(&session->listener, module_changed, module, is_loaded);
}

static DebugModule *find_module(const Session *session, const TargetModule *handle)
{
    VECTOR_EACH (module, &session->modules)
        if (handle && (*module)->handle == handle)
            return *module;
    return NULL;
}

static void drop_module(Session *session, DebugModule *module)
{
    VECTOR_REMOVE_IF(each, &session->modules, *each == module);
    breakpoints_leave_module(&session->breakpoints, module);
    deoptimizing_leave_module(&session->deoptimizations, module);
    images_forget(&session->images);
    module->handle = NULL;
    if (module == session->program)
        session->program = NULL;
    VECTOR_PUSH(&session->unloaded, module);
}

/* An attach can report a module twice. */
void session_on_module_loaded(Session *session, TargetModule *handle)
{
    if (find_module(session, handle))
        return;
    CLEANUP(buffer_deinit) Buffer reported = {0};
    target_module_path(handle, &reported);
    const char *path =
        target_reachable_path(session->target, &session->arena, buffer_string(&reported));
    DebugModule *module = session->program;
    if (is_awaited_program(session, path) &&
        (symbols_are_wanted(session, module) || !is_same_build(session, module, handle, path)))
        drop_module(session, module);
    if (is_awaited_program(session, path)) {
        module->handle = handle;
        module->has_runtime_async = target_has_runtime_async(session->target);
    } else {
        module = take_in(session, handle, path);
    }
    decompiling_enter_module(session, module);
    module->load_number = ++session->last_load_number;
    thread_stacks_enter_module(session, module);
    user_code_declare(session, module);
    deoptimizing_enter_module(session, module);
    session_queue_module(session, module);
    report(session, session_module(session, handle), true);
    session_arm_breakpoints(session);
}

/* Rebuilds a dynamic module's image. The old image is kept until the program runs again, since
 * names may still point into it. */
static void update(Session *session, DebugModule *module)
{
    if (!module->is_outdated || !module->handle)
        return;
    module->is_outdated = false;
    Buffer image = {0};
    Error error;
    if (!emitted_module_image(module, session->target, &image, &error)) {
        notice(&session->listener.notices, "%s", error.message);
        return;
    }
    VECTOR_PUSH(&session->old_images, module->image);
    module->image = image;
    if (!debug_module_read_image(module, &error))
        notice(&session->listener.notices, "an emitted module: %s", error.message);
}

/* Rebuilding the image for each new type would be slow, so it is done at once only if a breakpoint
 * may need to bind. */
void session_on_module_grew(Session *session, const TargetModule *handle)
{
    DebugModule *module = find_module(session, handle);
    if (!module || module->origin != MODULE_EMITTED)
        return;
    module->is_outdated = true;
    if (!breakpoints_seek_methods(&session->breakpoints, module))
        return;
    update(session, module);
    breakpoints_enter_module(&session->breakpoints, module);
    session_arm_breakpoints(session);
}

void session_on_module_symbols(Session *session, const TargetModule *handle, Span pdb)
{
    DebugModule *module = find_module(session, handle);
    if (!module || module->origin != MODULE_FROM_MEMORY || pdb_is_open(&module->pdb))
        return;
    debug_module_take_symbols(module, pdb);
    if (*module->symbols_problem)
        notice(&session->listener.notices, "%.*s has no source lines: %s",
               SPAN_ARGS(debug_module_name(module)), module->symbols_problem);
    session_on_new_symbols(session, module);
}

void session_on_new_symbols(Session *session, DebugModule *module)
{
    session_queue_module(session, module);
    breakpoints_enter_module(&session->breakpoints, module);
    session_arm_breakpoints(session);
}

void session_on_module_unloaded(Session *session, const TargetModule *handle)
{
    DebugModule *module = find_module(session, handle);
    if (!module)
        return;
    step_leave_module(&session->step, module);
    drop_module(session, module);
    exact_leave_module(&session->exact, module);
    report(session, module, false);
}

void session_drop_modules(Session *session, DebugModule *kept)
{
    for (size_t i = session->modules.count; i-- > 0;)
        if (session->modules.items[i] != kept)
            drop_module(session, session->modules.items[i]);
    session->last_module_id = kept ? kept->id : 0;
    if (kept) {
        breakpoints_disarm(&session->breakpoints, kept);
        deoptimizing_leave_module(&session->deoptimizations, kept);
        kept->handle = NULL;
        kept->overwriting = OVERWRITTEN_NOT;
    }
}

DebugModule *session_module(Session *session, const TargetModule *handle)
{
    DebugModule *module = find_module(session, handle);
    if (module)
        update(session, module);
    return module;
}

size_t session_module_count(const Session *session)
{
    return session->modules.count;
}

DebugModule *session_nth_module(const Session *session, size_t index)
{
    return index < session->modules.count ? session->modules.items[index] : NULL;
}

DebugModule *session_module_of_build(Session *session, Guid build)
{
    VECTOR_EACH (module, &session->modules)
        if (guid_equal(debug_module_build(*module), build))
            return *module;
    VECTOR_EACH (module, &session->dynamic_methods)
        if (guid_equal(debug_module_build(*module), build))
            return *module;
    return NULL;
}

void session_update_modules(Session *session)
{
    VECTOR_EACH (module, &session->modules)
        update(session, *module);
}

static bool is_named(const DebugModule *module, Span name)
{
    uint32_t id;
    return span_equal(debug_module_name(module), name) ||
           span_equal(path_stem(debug_module_name(module)), name) ||
           path_has_tail(span_of(module->module.path), name) ||
           (parse_number(name, 10, &id) && id == module->id);
}

DebugModule *session_find_module(Session *session, Span name, Error *error)
{
    session_update_modules(session);
    DebugModule *found = NULL;
    VECTOR_EACH (module, &session->modules) {
        if (found && is_named(*module, name)) {
            error_format(error, "modules %u and %u are both named %.*s; give the number", found->id,
                         (*module)->id, SPAN_ARGS(name));
            return NULL;
        }
        found = is_named(*module, name) ? *module : found;
    }
    if (!found)
        error_format(error, "no loaded module is named %.*s", SPAN_ARGS(name));
    return found;
}

DebugModule *session_module_at(Session *session, uint64_t address)
{
    VECTOR_EACH (module, &session->modules)
        if ((*module)->handle &&
            address_range_holds(target_module_range((*module)->handle), address))
            return *module;
    return NULL;
}

bool session_save_module(Session *session, Span name, const char *path, Error *error)
{
    const DebugModule *module = session_find_module(session, name, error);
    return module && (module->module.image.bytes.size
                          ? check_assembly_may_replace(path, error) &&
                                file_write(path, module->module.image.bytes, error)
                          : FAIL(error, "%.*s could not be read", SPAN_ARGS(name)));
}

bool session_read_app_file(Session *session, const char *path, MappedFile *file)
{
    CLEANUP(executable_deinit) Executable app = {0};
    Error ignored;
    const BundledFile *bundled = executable_init_running(&app, session)
                                     ? bundle_find(&app.bundled, path_name(span_of(path)))
                                     : NULL;
    *file = (MappedFile){0};
    if (bundled ? !bundled_file_read(bundled, &file->copy, &ignored)
                : !mapped_file_init(file, path, &ignored))
        return false;
    if (bundled)
        file->bytes = buffer_span(&file->copy);
    else
        mapped_file_snapshot(file);
    return true;
}
