/* Finds methods by their names and parameters. */
#include "analysis/search/parameters.h"
#include "debug/breakpoints/location_parts.h"

enum {
    MOST_CANDIDATES_NAMED = 8
};

typedef VECTOR(uint32_t) Methods;

/* If the pattern is some method's full name, only that method matches. Otherwise the method could
 * never be named unambiguously. */
static bool find_methods(const Metadata *metadata, const NamePattern *pattern, Methods *methods,
                         Error *error)
{
    Span tail = pattern->name;
    CLEANUP(buffer_deinit) Buffer name = {0}, candidates = {0};
    CLEANUP(map_deinit) Map seen = {0};
    CLEANUP(vector_deinit) Methods whole = {0};
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        if (!pattern_matches_name(pattern, metadata, token_make(TABLE_METHOD, method), &name))
            continue;
        VECTOR_PUSH(methods, method);
        if (pattern->has_wildcards || pattern->token)
            continue;
        if (name.size == tail.size)
            VECTOR_PUSH(&whole, method);
        if (!map_insert(&seen, buffer_span(&name))->value++ && seen.count <= MOST_CANDIDATES_NAMED)
            buffer_format(&candidates, "%s%s", seen.count > 1 ? ", " : "", buffer_string(&name));
    }
    if (whole.count)
        methods->count = 0;
    VECTOR_EACH (method, &whole)
        VECTOR_PUSH(methods, *method);
    return whole.count || seen.count <= 1 ||
           FAIL(error, "%.*s is ambiguous: it could be %s%s", SPAN_ARGS(tail),
                buffer_string(&candidates), seen.count > MOST_CANDIDATES_NAMED ? " or more" : "");
}

/* Skips each instruction that follows a prefix, since the two execute as one step. */
static void add_every_instruction(Places *places, Place method)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions(method, &instructions);
    VECTOR_EACH (each, &instructions)
        if (each == instructions.items || each[-1].info->flow != FLOW_PREFIX)
            VECTOR_PUSH(places, (Place){method.module, method.method, each->offset});
}

bool resolve_method(const Location *location, DebugModule *module, Places *places, Error *error)
{
    CLEANUP(vector_deinit) Methods methods = {0};
    const Metadata *metadata = debug_module_metadata(module);
    const NamePattern *pattern = &location->pattern;
    if (!find_methods(metadata, pattern, &methods, error))
        return false;
    if (pattern->has_parameters && methods.count) {
        VECTOR_REMOVE_IF(method, &methods,
                         !parameters_are_spelled(metadata, token_make(TABLE_METHOD, *method),
                                                 pattern->parameters));
        if (!methods.count && !pattern->has_wildcards)
            return FAIL(error, "no overload of %.*s takes (%.*s)", SPAN_ARGS(location->name),
                        SPAN_ARGS(pattern->parameters));
    }
    CLEANUP(vector_deinit) Places candidates = {0};
    VECTOR_EACH (method, &methods) {
        if (location->kind == LOCATION_OFFSET)
            VECTOR_PUSH(&candidates, (Place){module, *method, location->number});
        else
            place_entries(module, *method, &candidates);
    }
    size_t count_before = places->count;
    VECTOR_EACH (place, &candidates)
        if (location->is_everywhere)
            add_every_instruction(places, *place);
        else if (place_starts_instruction(*place))
            VECTOR_PUSH(places, *place);
    if (!methods.count || places->count > count_before || pattern->has_wildcards)
        return true;
    if (location->kind == LOCATION_OFFSET)
        return FAIL(error, "no instruction of %.*s starts at IL_%04x", SPAN_ARGS(location->name),
                    location->number);
    return FAIL(error, "%.*s has no IL to stop in", SPAN_ARGS(location->name));
}
