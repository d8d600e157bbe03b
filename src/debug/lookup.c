#include "debug/lookup.h"

#include "debug/names.h"
#include "debug/object.h"
#include "debug/variables.h"
#include "metadata/flags.h"

typedef struct Lookup {
    const Session *session;
    const Frame *frame;
    Span path, rest;
    ClrValue *value; /* Of the part of the path before `rest`. */
} Lookup;

static bool take(Lookup *lookup, char character)
{
    while (span_starts_with(lookup->rest, SPAN(" ")))
        lookup->rest = span_skip(lookup->rest, 1);
    bool present = lookup->rest.size && lookup->rest.data[0] == (uint8_t)character;
    if (present)
        lookup->rest = span_skip(lookup->rest, 1);
    return present;
}

static Span take_word(Lookup *lookup)
{
    Span word = {lookup->rest.data, 0};
    while (word.size < lookup->rest.size && !strchr(" .,[]()+-*/=!", word.data[word.size]))
        word.size++;
    lookup->rest = span_skip(lookup->rest, word.size);
    return word;
}

static Span path_so_far(const Lookup *lookup)
{
    return span_make(lookup->path.data, lookup->path.size - lookup->rest.size);
}

static bool fail_syntax(const Lookup *lookup, Error *error)
{
    return FAIL(error, "expected a name with any .FIELD and [INDEX] after it, not '%.*s'",
                SPAN_ARGS(lookup->path));
}

static bool find_static_in(Lookup *lookup, uint32_t type, Span name)
{
    const DebugModule *module = lookup->frame->place.module;
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (row, metadata_list(metadata, TYPE_DEF_FIELDS, type)) {
        uint32_t flags = metadata_number(metadata, FIELD_FLAGS, row);
        if ((flags & (FIELD_STATIC | FIELD_LITERAL)) == FIELD_STATIC &&
            span_equal(name_in_source(metadata_string(metadata, FIELD_NAME, row)).name, name)) {
            lookup->value = clr_static_field(lookup->session->process, module->handle,
                                             token_make(TABLE_TYPE_DEF, type),
                                             token_make(TABLE_FIELD, row), lookup->frame->handle);
            return true;
        }
    }
    return false;
}

/* The runtime has loaded the type, so its nesting has an end. */
static bool find_static(Lookup *lookup, Span name)
{
    const Metadata *metadata = debug_module_metadata(lookup->frame->place.module);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, lookup->frame->place.method);
    while (type && !find_static_in(lookup, type, name))
        type = metadata_enclosing_type(metadata, type);
    return type != 0;
}

static bool find_numbered_local(Lookup *lookup, const Slots *slots, Span name)
{
    uint32_t index;
    if (!span_starts_with(name, SPAN("V_")) || !parse_number(span_skip(name, 2), 10, &index) ||
        index >= slots->locals.count)
        return false;
    lookup->value = clr_frame_local(lookup->session->process, lookup->frame->handle, index);
    return true;
}

static bool find_root(Lookup *lookup, Error *error)
{
    Span name = take_word(lookup);
    if (!name.size)
        return fail_syntax(lookup, error);
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, lookup->session, lookup->frame);
    const Variable *variable = variables_find(&variables, name);
    if (variable) {
        lookup->value = variable->value;
        return true;
    }
    const Variable *self = variables_find(&variables, SPAN("this"));
    ClrContent object = clr_value_content(lookup->session->process, self ? self->value : NULL);
    return object_find_field(lookup->session, &object, name, &lookup->value) ||
           find_static(lookup, name) || find_numbered_local(lookup, &variables.slots, name) ||
           FAIL(error, "there is no variable named %.*s here", SPAN_ARGS(name));
}

static bool follow_field(Lookup *lookup, const ClrContent *owner, Span owner_path, Error *error)
{
    Span name = take_word(lookup);
    if (!name.size)
        return fail_syntax(lookup, error);
    return object_find_field(lookup->session, owner, name, &lookup->value) ||
           FAIL(error, "%.*s has no field named %.*s", SPAN_ARGS(owner_path), SPAN_ARGS(name));
}

static bool follow_index(Lookup *lookup, const ClrContent *array, Span array_path, Error *error)
{
    if (array->kind != VALUE_ARRAY)
        return FAIL(error, "%.*s is not an array", SPAN_ARGS(array_path));
    ArrayShape shape = clr_array_shape(array);
    uint32_t position = 0;
    for (uint32_t i = 0; i < shape.rank; i++) {
        bool negative = take(lookup, '-');
        uint32_t number;
        if (!parse_number(take_word(lookup), 10, &number) ||
            !take(lookup, i + 1 < shape.rank ? ',' : ']'))
            return FAIL(error, "%.*s takes %u number%s in brackets", SPAN_ARGS(array_path),
                        shape.rank, shape.rank == 1 ? "" : "s");
        int64_t index = (negative ? -(int64_t)number : number) - shape.lower_bounds[i];
        if (index < 0 || index >= shape.sizes[i])
            return FAIL(error, "the index %s%u is outside %.*s", negative ? "-" : "", number,
                        SPAN_ARGS(array_path));
        position = position * shape.sizes[i] + (uint32_t)index;
    }
    lookup->value = clr_array_element(lookup->session->process, array, position);
    return true;
}

static bool follow(Lookup *lookup, Error *error)
{
    Span owner_path = path_so_far(lookup);
    bool is_field = take(lookup, '.');
    if (!is_field && !take(lookup, '['))
        return fail_syntax(lookup, error);
    ClrContent owner = clr_value_content(lookup->session->process, lookup->value);
    if (owner.kind == VALUE_NULL || owner.kind == VALUE_UNAVAILABLE)
        return FAIL(error, "%.*s is %s", SPAN_ARGS(owner_path),
                    owner.kind == VALUE_NULL ? "null" : "unavailable");
    return (is_field ? follow_field : follow_index)(lookup, &owner, owner_path, error);
}

bool lookup_value(const Session *session, const Frame *frame, Span path, ClrValue **value,
                  Error *error)
{
    Lookup lookup = {session, frame, path, path, NULL};
    if (!find_root(&lookup, error))
        return false;
    while (lookup.rest.size)
        if (!follow(&lookup, error))
            return false;
    *value = lookup.value;
    return true;
}
