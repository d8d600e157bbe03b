#include "debug/session/session.h"

#include "debug/code_kind/address.h"
#include "debug/downloads/source_link.h"
#include "debug/interpreter/machine.h"
#include "debug/modules/assemblies.h"
#include "debug/modules/loading.h"
#include "debug/session/lifetime.h"
#include "debug/session/session_private.h"
#include "target/registers.h"

void session_init(Session *session, const SessionListener *listener)
{
    *session = (Session){
        .settings = DEFAULT_SETTINGS,
        .exact = {.mode = &session->settings.exact, .modules = &session->modules},
        .breakpoints.exact = &session->exact,
    };
    session_listen(session, listener);
}

void session_listen(Session *session, const SessionListener *listener)
{
    session->listener = *listener;
    session->breakpoints.listener = listener->breakpoints;
    session->breakpoints.notices = listener->notices;
}

const Notices *session_notices(const Session *session)
{
    return &session->listener.notices;
}

Settings *session_settings(Session *session)
{
    return &session->settings;
}

LaunchOptions *session_launch_options(Session *session)
{
    return &session->launch;
}

const SourceText *session_source(Session *session, DebugModule *module, uint32_t document,
                                 Error *error)
{
    return source_fetch(session, module, document, error)
               ? debug_module_source(module, document, session_notices(session), error)
               : NULL;
}

void session_map_sources(Session *session, Span from, Span to)
{
    path_map_add(&session->settings.path_map, from, to);
    VECTOR_EACH (module, &session->modules)
        debug_module_forget_sources(*module);
}

void session_deinit(Session *session)
{
    session_leave(session);
    session_drop_modules(session, NULL);
    session_forget_stop(session);
    breakpoints_deinit(&session->breakpoints);
    deoptimizations_deinit(&session->deoptimizations);
    step_deinit(&session->step);
    exact_reset(&session->exact);
    path_map_deinit(&session->settings.path_map);
    map_deinit(&session->failed_servers);
    arena_deinit(&session->lasting_arena);
    vector_deinit(&session->modules);
    vector_deinit(&session->unloaded);
    vector_deinit(&session->old_images);
    vector_deinit(&session->mappings);
    vector_deinit(&session->threads);
    vector_deinit(&session->pending);
}

SessionState session_state(const Session *session)
{
    return session->state;
}

bool session_require_stop(const Session *session, Error *error)
{
    if (session->has_run)
        return FAIL(error, "the command is running, but is not in your code");
    return session->state == SESSION_STOPPED ||
           FAIL(error, "the program is %s",
                session->state == SESSION_IDLE ? "not being run" : "running");
}

bool session_require_ability(const Session *session, Ability ability, Error *error)
{
    return session->target ? abilities_require(target_abilities(session->target), ability, error)
                           : session_require_stop(session, error);
}

const Stop *session_stop(const Session *session)
{
    return &session->stop;
}

bool session_stepped_by(const Session *session, StepUnit unit)
{
    return session->stop.reason == STOP_STEP && session->step.unit == unit;
}

bool session_stepped_out(const Session *session)
{
    return session->step.kind == STEP_OUT;
}

const Returned *session_nth_returned(const Session *session, size_t index)
{
    const Returns *returns = &session->step.returns;
    return index < returns->values.count ? &returns->values.items[index] : NULL;
}

Arena *session_stop_arena(Session *session)
{
    return &session->arena;
}

bool session_is_interrupted(const Session *session)
{
    return is_ready(session->interruptions);
}

const Architecture *session_architecture(const Session *session)
{
    return session->target ? target_architecture(session->target) : architecture_of_host();
}

const char *session_executable(const Session *session)
{
    return target_executable(session->target);
}

void session_forget_stop(Session *session)
{
    session_forget_frames(session);
    machine_destroy(session->machine);
    session->machine = NULL;
    session_close_unused(session);
    VECTOR_EACH (value, &session->dropped_values)
        target_kept_destroy(*value);
    vector_deinit(&session->dropped_values);
    VECTOR_EACH (module, &session->unloaded)
        debug_module_destroy(*module);
    session->unloaded.count = 0;
    VECTOR_EACH (image, &session->old_images)
        buffer_deinit(image);
    session->old_images.count = session->mappings.count = 0;
    arena_deinit(&session->arena);
    session->stop = (Stop){0};
    session->selected_thread = 0;
    session->has_slow_code = false;
}

Place session_current_place(Session *session)
{
    const Frame *frame = session_selected_frame(session);
    if (frame)
        return frame->place;
    return session->program ? place_of_main(session->program) : (Place){0};
}

bool session_parse_location(Session *session, Span text, Location *location, Arena *arena,
                            Error *error)
{
    uint64_t address;
    if (span_take(&text, SPAN("*")))
        return address_evaluate(session, text, &address, error) &&
               address_locate(session, address, location, error);
    if (!location_parse(location, text, arena, error))
        return false;
    if (location->kind != LOCATION_LINE || location->name.size)
        return true;
    Place place = session_current_place(session);
    SourceLine current = place.module ? place_line(place) : (SourceLine){0};
    if (!current.line)
        return FAIL(error, "there is no current source file; say FILE:LINE");
    location->name = debug_module_document_path(current.module, current.document);
    return true;
}

void session_complete_location(Session *session, Span start, Words *words)
{
    location_completions(&session->modules, start, &session->arena, words);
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
            if (debug_module_document_is(*module, document, location->name)) {
                *line = (SourceLine){*module, document, .line = location->number};
                return true;
            }
    return fail_unknown(location, error);
}
