#include "debug/session.h"

#include "base/path.h"
#include "debug/stepping.h"

static const char *why_no_lines(DebugModule *program)
{
    if (*program->symbols_problem)
        return program->symbols_problem;
    switch (program->pdb.place) {
    case PDB_NONE:
        return "it was built without a PDB";
    case PDB_MISSING:
        return "its PDB is not beside it";
    case PDB_WINDOWS:
        return "its PDB is a Windows PDB, not a Portable one";
    default:
        return "";
    }
}

void session_drop_module(Session *session, DebugModule *module)
{
    size_t kept = 0;
    VECTOR_EACH (each, &session->modules)
        if (*each != module)
            session->modules.items[kept++] = *each;
    session->modules.count = kept;
    breakpoints_leave_module(&session->breakpoints, module);
    debug_module_destroy(module);
}

static void keep_modules(Session *session, size_t count)
{
    while (session->modules.count > count)
        session_drop_module(session, *VECTOR_LAST(&session->modules));
}

static bool read_program(Session *session, const char *path, Error *error)
{
    DebugModule *program = debug_module_create(path);
    program->is_user_code = true;
    bool runnable = debug_module_read_file(program, error) &&
                    (program->module.image.entry_point ||
                     FAIL(error, "%s has no entry point: it is a library", path));
    if (!runnable) {
        debug_module_destroy(program);
        return false;
    }
    const char *reason = why_no_lines(program);
    if (*reason && (!session->program || strcmp(reason, why_no_lines(session->program)) != 0))
        notice(&session->listener.notices, "%s has no source lines: %s", path, reason);
    keep_modules(session, 0);
    session->program = program;
    VECTOR_PUSH(&session->modules, program);
    breakpoints_enter_module(&session->breakpoints, program);
    return true;
}

bool session_init(Session *session, const char *path, const SessionListener *listener, Error *error)
{
    *session = (Session){
        .listener = *listener,
        .breakpoints = {.listener = listener->breakpoints, .notices = listener->notices},
    };
    return read_program(session, path, error);
}

void session_deinit(Session *session)
{
    session_kill(session);
    keep_modules(session, 0);
    breakpoints_deinit(&session->breakpoints);
    vector_deinit(&session->modules);
    vector_deinit(&session->frames);
}

/* Without one, dotnet takes the program for a self-contained one and complains of other things. */
static bool check_runtime_config(const char *program, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path =
        path_with_extension(&arena, path_absolute(&arena, program), ".runtimeconfig.json");
    return file_exists(path) ||
           FAIL(error, "cannot run %s: %s is missing, which says what runtime it needs", program,
                path);
}

bool session_run(Session *session, const char *const *arguments, Error *error)
{
    session_kill(session);
    if (session->library_is_stuck)
        return FAIL(
            error,
            "the last run's end left the runtime's debugging library stuck; start ilk again");
    if (!read_program(session, session->program->module.path, error))
        return false;
    const char *path = session->program->module.path;
    if (!check_runtime_config(path, error))
        return false;
    session->process = clr_process_launch(path, arguments, error);
    if (!session->process)
        return FAIL_WITHIN(error, "cannot run %s", path);
    VECTOR_EACH (breakpoint, &session->breakpoints.all)
        (*breakpoint)->hits = 0;
    session->state = SESSION_RUNNING;
    return true;
}

void session_kill(Session *session)
{
    if (!session->process)
        return;
    session->library_is_stuck = !clr_process_end(session->process);
    if (session->library_is_stuck) {
        session->step.handle = NULL;
        breakpoints_abandon_handles(&session->breakpoints);
    }
    step_cancel(session);
    keep_modules(session, 1);
    breakpoints_disarm(&session->breakpoints, session->program);
    session->program->handle = NULL;
    clr_process_destroy(session->process);
    session->process = NULL;
    session->state = SESSION_IDLE;
    session->stop = (Stop){0};
    session_forget_frames(session);
}

bool session_require_stop(const Session *session, Error *error)
{
    return session->state == SESSION_STOPPED ||
           FAIL(error, "the program is %s",
                session->state == SESSION_IDLE ? "not being run" : "running");
}

void session_forget_frames(Session *session)
{
    session->frames.count = 0;
    session->has_all_frames = false;
    session->selected_frame = 0;
}

/* Walking a deep stack is slow, and a step looks only at the innermost frame. */
static void read_frames(Session *session, size_t limit)
{
    CLEANUP(vector_deinit) ClrFrames frames = {0};
    clr_thread_frames(session->process, session->stop.thread, limit, &frames);
    session->has_all_frames = frames.count < limit;
    session->frames.count = 0;
    VECTOR_EACH (frame, &frames) {
        DebugModule *module = debug_modules_find(&session->modules, frame->module);
        if (!module)
            continue;
        Place place = {module, token_row(frame->method), frame->offset};
        size_t number = session->frames.count;
        bool is_in_call = number || (!frame->exact && session->step.left_frame);
        VECTOR_PUSH(&session->frames,
                    (Frame){number, frame->handle, is_in_call ? place_of_call(place) : place,
                            frame->offset, frame->exact});
    }
}

const Frame *session_frame(Session *session, size_t number)
{
    if (!session->stop.thread)
        return NULL;
    if (!number && !session->frames.count && !session->has_all_frames)
        read_frames(session, 1);
    if (number >= session->frames.count && !session->has_all_frames)
        read_frames(session, SIZE_MAX);
    return number < session->frames.count ? &session->frames.items[number] : NULL;
}

const Frame *session_selected_frame(Session *session, Error *error)
{
    return session_select_frame(session, session->selected_frame, error)
               ? session_frame(session, session->selected_frame)
               : NULL;
}

bool session_select_frame(Session *session, size_t number, Error *error)
{
    if (!session_require_stop(session, error))
        return false;
    if (!session_frame(session, 0))
        return FAIL(error, "the program is not in managed code");
    if (!session_frame(session, number))
        return FAIL(error, "there is no frame %zu", number);
    session->selected_frame = number;
    return true;
}

Place session_current_place(Session *session)
{
    const Frame *frame = session_frame(session, session->selected_frame);
    return frame ? frame->place : place_of_main(session->program);
}

bool session_parse_location(Session *session, Span text, Location *location, Arena *arena,
                            Error *error)
{
    if (!location_parse(location, text, arena, error))
        return false;
    if (location->name.size)
        return true;
    SourceLine current = place_line(session_current_place(session));
    if (!current.line)
        return FAIL(error, "there is no current source file; say FILE:LINE");
    location->name = debug_module_document_path(current.module, current.document);
    return true;
}

static bool fail_unknown(const Location *location, Error *error)
{
    return FAIL(error, "no loaded module has a %s named %.*s",
                location->kind == LOCATION_LINE ? "source file" : "method",
                SPAN_ARGS(location->name));
}

bool session_find_place(Session *session, const Location *location, Place *place, Error *error)
{
    CLEANUP(vector_deinit) Places places = {0};
    for (int user_code = 1; user_code >= 0; user_code--)
        VECTOR_EACH (module, &session->modules)
            if ((*module)->is_user_code == user_code && !places.count &&
                !location_resolve(location, *module, &places, error))
                return false;
    if (!places.count)
        return fail_unknown(location, error);
    *place = places.items[0];
    return true;
}

bool session_find_line(Session *session, const Location *location, SourceLine *line, Error *error)
{
    if (location->kind != LOCATION_LINE) {
        Place place;
        if (!session_find_place(session, location, &place, error))
            return false;
        *line = place_line(place);
        return line->line || FAIL(error, "%.*s has no source lines", SPAN_ARGS(location->name));
    }
    VECTOR_EACH (module, &session->modules)
        ROWS_EACH (document, metadata_all(&(*module)->pdb.metadata, TABLE_DOCUMENT))
            if (path_has_tail(debug_module_document_path(*module, document), location->name)) {
                *line = (SourceLine){*module, document, location->number};
                return true;
            }
    return fail_unknown(location, error);
}
