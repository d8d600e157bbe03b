#include "debug/workers/state_entries.h"

#include "debug/rewriting/rewriting.h"
#include "debug/session/session_private.h"

/* Settings. */

static void settings_code(Codec *codec, Settings *settings)
{
    CODEC_ENUM(codec, &settings->exact, EXACT_OFF);
    codec_string(codec, &settings->no_precompiled);
    codec_string(codec, &settings->no_optimize);
    codec_flag(codec, &settings->just_my_code);
    codec_flag(codec, &settings->step_filtering);
    codec_flag(codec, &settings->never_stops);
    codec_flag(codec, &settings->calls_to_show);
    codec_u32(codec, &settings->call_milliseconds);
    CODEC_ENUM(codec, &settings->downloads, DOWNLOADS_OFF);
    codec_string(codec, &settings->symbol_path);
}

static void path_rule_code(Codec *codec, PathRule *rule)
{
    codec_span(codec, &rule->from);
    codec_span(codec, &rule->to);
}

/* While a worker lives, rules are only added to the source map. */
static void apply_settings(Session *session, Codec *codec)
{
    Settings *settings = &session->settings;
    ExactMode exact_before = settings->exact;
    settings_code(codec, settings);
    if (settings->exact != exact_before)
        session_set_exact(session, settings->exact);
    for (size_t i = 0; cursor_remaining(&codec->input); i++) {
        PathRule rule = {0};
        path_rule_code(codec, &rule);
        if (i >= settings->path_map.rules.count)
            session_map_sources(session, rule.from, rule.to);
    }
}

/* Breakpoints and deoptimisations. */

static void location_code(Codec *codec, Location *location)
{
    CODEC_ENUM(codec, &location->kind, LOCATION_ENTRY);
    codec_span(codec, &location->name);
    codec_u32(codec, &location->number);
    codec_u32(codec, &location->column);
    codec_span(codec, &location->pattern.name);
    codec_span(codec, &location->pattern.parameters);
    codec_flag(codec, &location->pattern.has_parameters);
    codec_flag(codec, &location->pattern.has_wildcards);
    codec_u32(codec, &location->pattern.token);
    codec_flag(codec, &location->is_everywhere);
    codec_plain(codec, &location->build, sizeof location->build);
    codec_u32(codec, &location->method);
    codec_u64(codec, &location->address);
}

static void breakpoint_code(Codec *codec, Breakpoint *breakpoint)
{
    CODEC_ENUM(codec, &breakpoint->kind, BREAK_ON_USER_UNHANDLED);
    codec_string(codec, &breakpoint->text);
    location_code(codec, &breakpoint->location);
    codec_u32(codec, &breakpoint->process_id);
    codec_flag(codec, &breakpoint->is_enabled);
    codec_flag(codec, &breakpoint->is_temporary);
    codec_string(codec, &breakpoint->condition);
    codec_string(codec, &breakpoint->message);
    codec_string(codec, &breakpoint->hit_expression);
    codec_string(codec, &breakpoint->commands);
    codec_plain(codec, &breakpoint->rule, sizeof breakpoint->rule);
    if (!breakpoint->text || !breakpoint->condition || !breakpoint->message ||
        !breakpoint->commands || !breakpoint->hit_expression || !breakpoint->rule.step)
        cursor_fail(&codec->input);
}

static void hits_code(Codec *codec, Breakpoint *breakpoint)
{
    codec_u32(codec, &breakpoint->hits);
    codec_flag(codec, &breakpoint->was_bound);
}

static void apply_breakpoint(Session *session, uint32_t number, Codec *codec)
{
    Error ignored;
    Breakpoint *known = breakpoints_find(&session->breakpoints, number, &ignored);
    if (!cursor_remaining(&codec->input) && known)
        breakpoints_delete(&session->breakpoints, known);
    Breakpoint model = {.number = number};
    breakpoint_code(codec, &model);
    if (number && !codec->input.failed)
        breakpoints_put_copy(&session->breakpoints, &model, &session->modules);
}

static void apply_hits(Session *session, uint32_t number, Codec *codec)
{
    Error ignored;
    Breakpoint *known = breakpoints_find(&session->breakpoints, number, &ignored), news = {0};
    hits_code(codec, &news);
    if (known && !codec->input.failed) {
        known->hits = news.hits;
        known->was_bound |= news.was_bound;
    }
}

static void apply_deoptimization(Session *session, uint32_t index, Codec *codec)
{
    Location location = {0};
    location_code(codec, &location);
    if (!codec->input.failed && index == session->deoptimizations.all.count)
        session_add_deoptimization(session, &location);
}

/* The list outlives the worker that sent it. */
static void apply_decompiled(Session *session, Codec *codec)
{
    ModuleList list = NULL;
    codec_string(codec, &list);
    session->settings.decompiled =
        list ? arena_string(&session->lasting_arena, span_of(list)) : NULL;
}

void session_apply_entry(Session *session, EntryKey key, Span entry)
{
    Codec codec = codec_reading(entry);
    switch (key.kind) {
    case ENTRY_OF_SETTINGS:
        apply_settings(session, &codec);
        break;
    case ENTRY_OF_NUMBERING:
        codec_u32(&codec, &session->breakpoints.last_number);
        break;
    case ENTRY_OF_BREAKPOINT:
        apply_breakpoint(session, key.number, &codec);
        break;
    case ENTRY_OF_HITS:
        apply_hits(session, key.number, &codec);
        break;
    case ENTRY_OF_DECOMPILED:
        apply_decompiled(session, &codec);
        break;
    case ENTRY_OF_DEOPTIMIZATION:
        apply_deoptimization(session, key.number, &codec);
        break;
    case ENTRY_OF_FACE:
        break;
    }
}

/* Makes an entry of what has been written, and starts the next. */
static void put(StateCollector *collector, EntryKind kind, size_t number, Codec *codec)
{
    state_put_entry(collector, (EntryKey){kind, (uint32_t)number}, buffer_span(codec->output));
    codec->output->size = 0;
}

void session_collect_entries(Session *session, bool is_worker, StateCollector *collector)
{
    CLEANUP(buffer_deinit) Buffer entry = {0};
    Codec codec = codec_writing(&entry);
    if (!is_worker) {
        settings_code(&codec, &session->settings);
        VECTOR_EACH (rule, &session->settings.path_map.rules)
            path_rule_code(&codec, rule);
        put(collector, ENTRY_OF_SETTINGS, 0, &codec);
    }
    codec_u32(&codec, &session->breakpoints.last_number);
    put(collector, ENTRY_OF_NUMBERING, 0, &codec);
    codec_string(&codec, &session->settings.decompiled);
    put(collector, ENTRY_OF_DECOMPILED, 0, &codec);
    VECTOR_EACH (each, &session->breakpoints.all) {
        if (!(*each)->number)
            continue;
        breakpoint_code(&codec, *each);
        put(collector, ENTRY_OF_BREAKPOINT, (*each)->number, &codec);
        if (is_worker) {
            hits_code(&codec, *each);
            put(collector, ENTRY_OF_HITS, (*each)->number, &codec);
        }
    }
    for (size_t i = 0; i < session->deoptimizations.all.count; i++) {
        location_code(&codec, &session->deoptimizations.all.items[i]);
        put(collector, ENTRY_OF_DEOPTIMIZATION, i, &codec);
    }
}
