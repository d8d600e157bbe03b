#include "debug/values/variables.h"

#include "debug/code_kind/code_kind.h"
#include "debug/session/session_private.h"
#include "debug/values/case_variables.h"
#include "debug/values/locals.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

enum {
    DEEPEST_CLOSURE = 32
};

typedef struct Collector {
    Variables *variables;
    Session *session;
    const Frame *frame;
    unsigned depth;    /* The recursion depth. */
    unsigned distance; /* The `distance` of the variables being added. */
} Collector;

static void add(Collector *collector, Span name, Value value, bool is_argument)
{
    VECTOR_PUSH(&collector->variables->all,
                (Variable){name, value, is_argument, collector->frame, collector->distance});
}

static Variable *find(const Variables *variables, Span name)
{
    for (size_t i = variables->all.count; i-- > 0;)
        if (span_equal(variables->all.items[i].name, name))
            return &variables->all.items[i];
    return NULL;
}

/* A variable hides any of its name that the method has captured from further out. */
static void add_hiding(Collector *collector, Span name, Value value, bool is_argument)
{
    VECTOR_REMOVE_IF(each, &collector->variables->all,
                     each->distance > collector->distance && span_equal(each->name, name));
    add(collector, name, value, is_argument);
}

/* Once a parameter is captured, the closure's copy is the one that the code uses. */
static void add_captured(Collector *collector, Span name, Value value, bool is_argument)
{
    Variable *earlier = find(collector->variables, name);
    if (!earlier || earlier->distance > collector->distance)
        add_hiding(collector, name, value, is_argument);
    else if (earlier->distance == collector->distance)
        earlier->value = value;
}

/* Wherever the compiler keeps it, `this` is listed first. */
static void add_this(Collector *collector, Span name, Value value)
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

static bool hoisted_in_scope(Place place, uint32_t index)
{
    HoistedExtent extent = pdb_hoisted_extent(&place.module->pdb, place.method, index);
    return extent.start <= place.offset && place.offset < extent.end;
}

/* Once a query has several variables, its lambdas get them in an anonymous object. */
static bool holds_query_variables(Span name)
{
    return span_starts_with(name, SPAN("<>h__TransparentIdentifier")) ||
           span_starts_with(name, SPAN("$VB$It"));
}

static void add_query_variables(Collector *collector, Value value, bool are_arguments)
{
    Session *session = collector->session;
    Value holder = variable_value(session, &(Variable){.value = value});
    CLEANUP(vector_deinit) Members fields = {0};
    if (collector->depth < DEEPEST_CLOSURE)
        members_declared(session, value_static_type(&holder), MEMBER_FIELD, (Span){0}, &fields);
    collector->depth++;
    VECTOR_EACH (field, &fields) {
        Span name = name_in_source(field->name).name;
        span_take(&name, SPAN("$")); /* VB's prefix for the fields of an anonymous type. */
        if (holds_query_variables(name))
            add_query_variables(collector, value_of_field(session, &holder, field), are_arguments);
        else
            add_captured(collector, name, value_of_field(session, &holder, field), are_arguments);
    }
    collector->depth--;
}

static bool open_holder(Collector *collector, Value value);

/* Opens a closure that a method further out has made, `steps` beyond the present one. */
static bool open_outer_holder(Collector *collector, Value value, unsigned steps)
{
    collector->distance += steps;
    bool is_holder = open_holder(collector, value);
    collector->distance -= steps;
    return is_holder;
}

static bool is_state_machine(Place place, Definition type)
{
    return place_kickoff_method(place) &&
           type.row == metadata_list_owner(type.metadata, TYPE_DEF_METHODS, place.method);
}

static void add_case_variable(Collector *collector, Definition closure, Span field, Value value)
{
    CaseScope scope =
        case_variable_scope(collector->frame->place, closure.row, field, !collector->distance);
    if (scope != CASE_OUT_OF_SCOPE)
        add_captured(collector, name_in_source(field).name,
                     scope == CASE_IN_SCOPE ? value : (Value){0}, false);
}

static void add_field(Collector *collector, Definition holder, Span field, Value value)
{
    Place place = collector->frame->place;
    SourceName source = name_in_source(field);
    switch (source.role) {
    case NAME_PLAIN:
        add_captured(collector, source.name, value, is_kickoff_parameter(place, source.name));
        break;
    case NAME_HOISTED:
        if (!is_state_machine(place, holder))
            add_case_variable(collector, holder, field, value);
        else if (hoisted_in_scope(place, source.scope))
            add_hiding(collector, source.name, value, false);
        break;
    case NAME_THIS:
        if (!open_outer_holder(collector, value, 1))
            add_this(collector, source.name, value);
        break;
    case NAME_CLOSURE:
        if (!source.is_hoisted)
            open_outer_holder(collector, value, 1);
        else if (hoisted_in_scope(place, source.scope))
            open_holder(collector, value);
        break;
    case NAME_INTERNAL:
        if (holds_query_variables(source.name))
            add_query_variables(collector, value, false);
        break;
    }
}

/* If the value is a closure or a state machine, adds the variables in it and returns true. */
static bool open_holder(Collector *collector, Value value)
{
    Session *session = collector->session;
    Value holder = value.kind ? value : value_read(session, value.variable, NULL);
    Definition type = type_definition(session, holder.type);
    if (!type.row || !type_holds_variables(type.metadata, type.row) ||
        collector->depth == DEEPEST_CLOSURE)
        return false;
    VECTOR_PUSH(&collector->variables->closures, holder);
    CLEANUP(vector_deinit) Members fields = {0};
    members_declared(session, holder.type, MEMBER_FIELD, (Span){0}, &fields);
    collector->depth++;
    VECTOR_EACH (field, &fields)
        if (!member_is_static(field))
            add_field(collector, type, field->name, value_of_field(session, &holder, field));
    collector->depth--;
    return true;
}

/* A closure comes as `this`, or to a local function as a parameter without a name. */
static bool may_be_holder(const Slots *slots, uint32_t index)
{
    return (!index && slots->has_this) ||
           span_starts_with(slots->arguments.items[index], SPAN("A_"));
}

/* The closures that a local function gets come innermost first. */
static bool open_argument(Collector *collector, uint32_t index, Value value)
{
    Place place = collector->frame->place;
    if (!may_be_holder(&collector->variables->slots, index))
        return false;
    bool is_own = !index && place_kickoff_method(place);
    return open_outer_holder(collector, value, is_own ? 0 : index + 1);
}

static Value unread(TargetValue *variable, const Type *declared)
{
    return (Value){.variable = variable, .declared = declared};
}

static void add_arguments(Collector *collector, bool as_in_source)
{
    const Slots *slots = &collector->variables->slots;
    Arena *arena = &collector->session->arena;
    Place place = collector->frame->place;
    const Metadata *metadata = debug_module_metadata(place.module);
    TypeList types =
        signature_of_method(arena, place.module, place.method, &collector->variables->generics)
            .parameters;
    for (uint32_t i = 0; i < slots->arguments.count; i++) {
        uint32_t index = i - slots->has_this;
        const Type *type = index < types.count ? types.items[index] : NULL;
        Value value = unread(frame_argument(collector->session, collector->frame, i, type), NULL);
        if (type)
            value.declared = type_with_declared_names(
                arena, type, metadata,
                token_make(TABLE_PARAM, metadata_parameter(metadata, place.method, index + 1)));
        if (as_in_source && holds_query_variables(slots->arguments.items[i]))
            add_query_variables(collector, value, true);
        else if (!as_in_source || !open_argument(collector, i, value))
            add_hiding(collector, slots->arguments.items[i], value, true);
    }
}

static Value unread_local(const Variables *variables, Session *session, const Frame *frame,
                          uint32_t index)
{
    if (index >= variables->local_types.count)
        return (Value){0};
    return unread(frame_local_as(session, frame, index, variables->local_signatures[index],
                                 &variables->generics),
                  variables->local_types.items[index]);
}

/* Portable PDB, "LocalConstantSig Blob". Only a decimal or a date is a struct with a value. */
static Value read_constant(Collector *collector, Cursor signature)
{
    Session *session = collector->session;
    DebugModule *module = collector->frame->place.module;
    const Generics *generics = &collector->variables->generics;
    signature_skip_modifiers(&signature);
    ElementType element = cursor_u8(&signature);
    Span bytes = element == ELEMENT_STRING ? cursor_rest(&signature)
                                           : cursor_span(&signature, element_size(element));
    const Type *type =
        cursor_remaining(&signature)
            ? type_from_token(&session->arena, module, signature_type_token(&signature), generics)
            : type_primitive(element);
    if (element != ELEMENT_VALUE_TYPE)
        return value_of_constant(session, element, bytes, type);
    uint8_t sign_and_scale = cursor_u8(&signature);
    Decimal number = {cursor_u64(&signature), sign_and_scale & 0x7F, sign_and_scale >> 7};
    number.digits |= (DecimalDigits)cursor_u32(&signature) << 64;
    return signature.failed ? (Value){.declared = type} : value_decimal(number);
}

static void add_constants(Collector *collector, const Metadata *pdb, uint32_t scope)
{
    ROWS_EACH (row, metadata_list(pdb, LOCAL_SCOPE_CONSTANTS, scope))
        add(collector, metadata_string(pdb, LOCAL_CONSTANT_NAME, row),
            read_constant(collector,
                          cursor_over(metadata_blob(pdb, LOCAL_CONSTANT_SIGNATURE, row))),
            false);
}

static void add_scope(Collector *collector, const Metadata *pdb, uint32_t scope)
{
    ROWS_EACH (row, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope)) {
        Value value = unread_local(collector->variables, collector->session, collector->frame,
                                   metadata_number(pdb, LOCAL_VARIABLE_INDEX, row));
        value.declared = type_with_recorded_names(&collector->session->arena, value.declared,
                                                  pdb_record(&collector->frame->place.module->pdb,
                                                             token_make(TABLE_LOCAL_VARIABLE, row),
                                                             GUID_TUPLE_NAMES));
        SourceName source = name_in_source(metadata_string(pdb, LOCAL_VARIABLE_NAME, row));
        bool hidden = metadata_number(pdb, LOCAL_VARIABLE_FLAGS, row) & LOCAL_VARIABLE_HIDDEN;
        if (source.role == NAME_CLOSURE) {
            open_holder(collector, value);
        } else if (source.role == NAME_PLAIN && !hidden) {
            /* F# repeats what a closure has captured as locals. */
            Variable *earlier = find(collector->variables, source.name);
            if (earlier && !earlier->is_argument)
                *earlier = (Variable){source.name, value, .frame = collector->frame};
            else
                add(collector, source.name, value, false);
        }
    }
    add_constants(collector, pdb, scope);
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

/* VB keeps a Static local in a field, whose name is this prefix and then the local's name. */
static void spell_static_prefix(Buffer *prefix, const Metadata *metadata, uint32_t method)
{
    Span name = metadata_string(metadata, METHOD_NAME, method);
    Span signature = metadata_blob(metadata, METHOD_SIGNATURE, method);
    buffer_format(prefix, "$STATIC$%.*s$", SPAN_ARGS(name));
    for (size_t i = 0; i < signature.size; i++)
        buffer_hex_upper(prefix, signature.data[i], 1);
    buffer_char(prefix, '$');
}

static void add_static_locals(Collector *collector)
{
    Session *session = collector->session;
    Place place = collector->frame->place;
    const Metadata *metadata = debug_module_metadata(place.module);
    Definition type = {place.module, metadata,
                       metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method)};
    CLEANUP(buffer_deinit) Buffer prefix = {0};
    spell_static_prefix(&prefix, metadata, place.method);
    CLEANUP(vector_deinit) Members fields = {0};
    members_declared(session,
                     type_of_definition(session, type, collector->variables->generics.of_type),
                     MEMBER_FIELD, (Span){0}, &fields);
    Value self = {.handle = target_frame_argument(collector->frame->handle, 0)};
    VECTOR_EACH (field, &fields) {
        Span name = field->name;
        if (span_take(&name, buffer_span(&prefix)) && !span_ends_with(name, SPAN("$Init")))
            add(collector, name, value_of_field(session, &self, field), false);
    }
}

static void read_local_types(Variables *variables, Session *session, const Frame *frame)
{
    Cursor all = variables->slots.local_types;
    TypeList types = type_list_create(&session->arena, (uint32_t)variables->slots.locals.count);
    variables->local_signatures = ARENA_NEW(&session->arena, Span, types.count);
    for (uint32_t i = 0; i < types.count; i++) {
        variables->local_signatures[i] = signature_skip_type(&all);
        types.items[i] =
            frame_type(session, frame, variables->local_signatures[i], &variables->generics);
    }
    variables->local_types = types;
}

void variables_init(Variables *variables, Session *session, const Frame *frame)
{
    *variables = (Variables){0};
    slots_init(&variables->slots, frame->place, &session->arena);
    variables->generics = frame_generics(session, frame);
    read_local_types(variables, session, frame);
    Collector collector = {.variables = variables, .session = session, .frame = frame};
    bool as_in_source = place_has_high_level_source(frame->place);
    add_arguments(&collector, as_in_source);
    if (place_language(frame->place) == GUID_VISUAL_BASIC)
        add_static_locals(&collector);
    if (as_in_source)
        add_locals_in_scope(&collector);
    else
        for (uint32_t i = 0; i < variables->slots.locals.count; i++)
            add(&collector, variables->slots.locals.items[i],
                unread_local(variables, session, frame, i), false);
}

/* The type whose source has the method, though the compiler may have moved it to a nested one. */
static uint32_t type_in_source(Place place)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method);
    for (int depth = 0; depth < DEEPEST_CLOSURE && type_holds_variables(metadata, type); depth++)
        type = metadata_enclosing_type(metadata, type);
    return type;
}

void variables_add_primary(Variables *variables, Session *session, const Frame *frame)
{
    const Variable *this = find(variables, SPAN("this"));
    if (!this || !place_has_high_level_source(frame->place))
        return;
    Value self = variable_value(session, this);
    CLEANUP(vector_deinit) Members fields = {0};
    TYPE_AND_BASES (type, session, self.type) {
        Definition definition = type_definition(session, type);
        if (definition.module == frame->place.module &&
            definition.row == type_in_source(frame->place))
            members_declared(session, type, MEMBER_FIELD, (Span){0}, &fields);
    }
    Collector collector = {.variables = variables, .session = session, .frame = frame};
    VECTOR_EACH (field, &fields) {
        Span name = name_in_source(field->name).name;
        if (name_keeps_primary_parameter(field->name) && !find(variables, name))
            add(&collector, name, value_of_field(session, &self, field), false);
    }
}

void variables_deinit(Variables *variables)
{
    vector_deinit(&variables->all);
    vector_deinit(&variables->closures);
    slots_deinit(&variables->slots);
}

const Variable *variables_find(const Variables *variables, Span name)
{
    return find(variables, name);
}

Value variable_value(Session *session, const Variable *variable)
{
    const Value *value = &variable->value;
    Value read = value->variable ? value_read(session, value->variable, value->declared) : *value;
    read.is_optimised_away =
        !read.kind && variable->frame &&
        (variable->frame->is_suspended ||
         code_kind_of_frame(session, variable->frame).optimisation == OPTIMISATION_ON);
    return read;
}

Value variables_local(const Variables *variables, Session *session, const Frame *frame,
                      uint32_t index)
{
    return variable_value(
        session,
        &(Variable){.value = unread_local(variables, session, frame, index), .frame = frame});
}
