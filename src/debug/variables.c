#include "debug/variables.h"

#include "debug/names.h"
#include "debug/object.h"
#include "metadata/flags.h"

enum {
    DEEPEST_CLOSURE = 32
};

typedef struct Collector {
    Variables *variables;
    const Session *session;
    const Frame *frame;
    unsigned depth;
} Collector;

static void add(Collector *collector, Span name, ClrValue *value, bool is_argument)
{
    VECTOR_PUSH(&collector->variables->all, (Variable){name, value, is_argument});
}

static Variable *find(const Variables *variables, Span name)
{
    for (size_t i = variables->all.count; i-- > 0;)
        if (span_equal(variables->all.items[i].name, name))
            return &variables->all.items[i];
    return NULL;
}

/* Once a parameter is captured, the closure's copy is the one that the code uses. */
static void add_captured(Collector *collector, Span name, ClrValue *value, bool is_argument)
{
    Variable *earlier = find(collector->variables, name);
    if (earlier)
        earlier->value = value;
    else
        add(collector, name, value, is_argument);
}

/* Wherever the compiler keeps it, `this` is listed first. */
static void add_this(Collector *collector, Span name, ClrValue *value)
{
    if (find(collector->variables, name))
        return;
    add(collector, name, value, true);
    Variable *all = collector->variables->all.items,
             added = *VECTOR_LAST(&collector->variables->all);
    memmove(all + 1, all, (collector->variables->all.count - 1) * sizeof *all);
    all[0] = added;
}

static bool is_kickoff_parameter(Place place, Span name)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t kickoff = place_kickoff_method(place);
    if (kickoff)
        ROWS_EACH (row, metadata_list(metadata, METHOD_PARAMS, kickoff))
            if (span_equal(metadata_string(metadata, PARAM_NAME, row), name))
                return true;
    return false;
}

/* The record is a start and a length for each hoisted local. */
static bool hoisted_in_scope(Place place, uint32_t index)
{
    const Pdb *pdb = &place.module->pdb;
    uint32_t row =
        pdb_find_record(pdb, token_make(TABLE_METHOD, place.method), GUID_HOISTED_SCOPES);
    Cursor scope = cursor_at(metadata_blob(&pdb->metadata, CUSTOM_DEBUG_VALUE, row),
                             (uint64_t)index * 2 * sizeof(uint32_t));
    uint32_t start = cursor_u32(&scope), length = cursor_u32(&scope);
    return !row || (place.offset >= start && place.offset - start < length);
}

static bool open_holder(Collector *collector, ClrValue *value);

static void add_field(Collector *collector, Span field, ClrValue *value)
{
    Place place = collector->frame->place;
    SourceName source = name_in_source(field);
    switch (source.role) {
    case NAME_PLAIN:
        add_captured(collector, source.name, value, is_kickoff_parameter(place, source.name));
        break;
    case NAME_HOISTED:
        if (hoisted_in_scope(place, source.scope))
            add(collector, source.name, value, false);
        break;
    case NAME_THIS:
        if (!open_holder(collector, value))
            add_this(collector, source.name, value);
        break;
    case NAME_CLOSURE:
        open_holder(collector, value);
        break;
    case NAME_INTERNAL:
        break;
    }
}

/* If the value is a closure or a state machine, adds the variables in it and returns true. */
static bool open_holder(Collector *collector, ClrValue *value)
{
    const Session *session = collector->session;
    ClrContent holder = clr_value_content(session->process, value);
    TypeDefinition type = type_definition(session, holder.type);
    if (!type.row || !type_holds_variables(type.metadata, type.row) ||
        collector->depth == DEEPEST_CLOSURE)
        return false;
    CLEANUP(vector_deinit) Fields fields = {0};
    object_fields(session, &holder, &fields);
    collector->depth++;
    VECTOR_EACH (field, &fields)
        add_field(collector, field->name, object_field_value(session, &holder, field));
    collector->depth--;
    return true;
}

/* A closure comes as `this`, or to a local function as a parameter without a name. */
static bool may_be_holder(const Slots *slots, uint32_t index)
{
    return (!index && slots->has_this) ||
           span_starts_with(slots->arguments.items[index], SPAN("A_"));
}

static void add_arguments(Collector *collector, bool as_in_source)
{
    const Slots *slots = &collector->variables->slots;
    for (uint32_t i = 0; i < slots->arguments.count; i++) {
        ClrValue *value =
            clr_frame_argument(collector->session->process, collector->frame->handle, i);
        if (!as_in_source || !may_be_holder(slots, i) || !open_holder(collector, value))
            add(collector, slots->arguments.items[i], value, true);
    }
}

static ClrValue *local_value(const Collector *collector, uint32_t index)
{
    return clr_frame_local(collector->session->process, collector->frame->handle, index);
}

static void add_scope(Collector *collector, const Metadata *pdb, uint32_t scope)
{
    ROWS_EACH (row, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope)) {
        ClrValue *value = local_value(collector, metadata_number(pdb, LOCAL_VARIABLE_INDEX, row));
        SourceName source = name_in_source(metadata_string(pdb, LOCAL_VARIABLE_NAME, row));
        bool hidden = metadata_number(pdb, LOCAL_VARIABLE_FLAGS, row) & LOCAL_VARIABLE_HIDDEN;
        if (source.role == NAME_CLOSURE) {
            open_holder(collector, value);
        } else if (source.role == NAME_PLAIN && !hidden) {
            /* F# repeats what a closure has captured as locals. */
            Variable *earlier = find(collector->variables, source.name);
            if (earlier && !earlier->is_argument)
                earlier->value = value;
            else
                add(collector, source.name, value, false);
        }
    }
}

/* The PDB lists an outer scope before those within it. */
static void add_locals_in_scope(Collector *collector)
{
    Place place = collector->frame->place;
    const Metadata *pdb = &place.module->pdb.metadata;
    ROWS_EACH (scope,
               metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, place.method))) {
        uint32_t start = metadata_number(pdb, LOCAL_SCOPE_START, scope);
        if (place.offset >= start &&
            place.offset - start < metadata_number(pdb, LOCAL_SCOPE_LENGTH, scope))
            add_scope(collector, pdb, scope);
    }
}

void variables_init(Variables *variables, const Session *session, const Frame *frame)
{
    *variables = (Variables){0};
    slots_init(&variables->slots, frame->place);
    Collector collector = {variables, session, frame, 0};
    bool as_in_source = place_has_high_level_source(frame->place);
    add_arguments(&collector, as_in_source);
    if (as_in_source)
        add_locals_in_scope(&collector);
    else
        for (uint32_t i = 0; i < variables->slots.locals.count; i++)
            add(&collector, variables->slots.locals.items[i], local_value(&collector, i), false);
}

void variables_deinit(Variables *variables)
{
    vector_deinit(&variables->all);
    slots_deinit(&variables->slots);
}

const Variable *variables_find(const Variables *variables, Span name)
{
    return find(variables, name);
}
