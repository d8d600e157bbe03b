/* Finds methods by their names and parameters. */
#include "debug/breakpoints/location_parts.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

enum {
    MOST_CANDIDATES_NAMED = 8
};

typedef VECTOR(uint32_t) Methods;

/* What the source calls a method that has another name in the metadata; or nothing. */
static Span name_in_language(const Metadata *metadata, uint32_t method, Span own)
{
    if (span_is(own, TOP_LEVEL_METHOD))
        return SPAN("Main");
    bool is_special = metadata_number(metadata, METHOD_FLAGS, method) & METHOD_SPECIAL_NAME;
    if (is_special && span_is(own, ".ctor"))
        return name_of_type_alone(metadata,
                                  metadata_list_owner(metadata, TYPE_DEF_METHODS, method));
    return is_special && (span_take(&own, SPAN("get_")) || span_take(&own, SPAN("set_")))
               ? own
               : (Span){0};
}

/* Leaves the name that matched in `name`. */
static bool method_matches(const Metadata *metadata, uint32_t method, Span tail, Buffer *name)
{
    /* Most methods fail on their own name, which saves building the full one. */
    Span own = metadata_string(metadata, METHOD_NAME, method);
    Span other = name_in_language(metadata, method, own);
    if (!span_starts_with(own, SPAN("<")) && !span_ends_with(tail, own) &&
        !span_ends_with(own, tail) && !(other.size && span_ends_with(tail, other)))
        return false;
    name->size = 0;
    name_method(name, metadata, method);
    if (name_has_tail(buffer_span(name), tail))
        return true;
    if (other.size) {
        name->size -= own.size;
        buffer_add(name, other);
    } else {
        name->size = 0;
        name_method_as_written(name, metadata, method);
    }
    return name_has_tail(buffer_span(name), tail);
}

/* If `tail` is some method's full name, only that method matches. Otherwise the method could never
 * be named unambiguously. */
static bool find_methods(const Metadata *metadata, Span tail, Methods *methods, Error *error)
{
    CLEANUP(buffer_deinit) Buffer name = {0}, candidates = {0};
    CLEANUP(map_deinit) Map seen = {0};
    CLEANUP(vector_deinit) Methods whole = {0};
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        if (!method_matches(metadata, method, tail, &name))
            continue;
        VECTOR_PUSH(methods, method);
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

/* Removes the text up to the first comma that is not within brackets. */
static Span take_parameter(Span *list)
{
    size_t size = 0;
    for (int depth = 0; size < list->size && (depth || span_at(*list, size) != ','); size++)
        depth += !!strchr("<[(", span_at(*list, size)) - !!strchr(">])", span_at(*list, size));
    Span parameter = span_trim(span_make(list->data, size));
    *list = span_skip(*list, size + 1);
    if (span_take(&parameter, SPAN("ref ")) || span_take(&parameter, SPAN("out ")) ||
        span_take(&parameter, SPAN("in ")))
        return span_trim(parameter);
    return parameter;
}

static bool has_parameters(DebugModule *module, uint32_t method, Span list)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Generics generics = generics_by_name(&arena, module, method);
    Signature signature = signature_of_method(&arena, module, method, &generics);
    list = span_trim(list);
    for (uint32_t i = 0; i < signature.parameters.count; i++)
        if (!type_is_spelled(type_without_by_ref(signature.parameters.items[i]),
                             take_parameter(&list)))
            return false;
    return !list.size;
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
    if (!find_methods(debug_module_metadata(module), location->name, &methods, error))
        return false;
    if (location->has_parameters && methods.count) {
        VECTOR_REMOVE_IF(method, &methods, !has_parameters(module, *method, location->parameters));
        if (!methods.count)
            return FAIL(error, "no overload of %.*s takes (%.*s)", SPAN_ARGS(location->name),
                        SPAN_ARGS(location->parameters));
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
    if (!methods.count || places->count > count_before)
        return true;
    if (location->kind == LOCATION_OFFSET)
        return FAIL(error, "no instruction of %.*s starts at IL_%04x", SPAN_ARGS(location->name),
                    location->number);
    return FAIL(error, "%.*s has no IL to stop in", SPAN_ARGS(location->name));
}
