#include "inline/bindings.h"

#include "format/metadata/flags.h"
#include "format/pdb/names.h"

enum {
    DEEPEST_TYPE = 64 /* Damaged metadata can nest a type in itself, or derive it from itself. */
};

typedef struct Binder {
    Bindings *bindings;
    HostMethod *method;
    const Metadata *metadata;
    Speller *speller;
    Arena *arena;

    const Anchor *anchor;
    uint32_t scoped_method, hoisted_offset; /* Where hoisted locals have to be in scope. */
    /* The closure and state machine types already visited. */
    VECTOR(uint32_t) opened;
} Binder;

/* A class or a struct of this module, as the method sees it. */
typedef struct Instance {
    uint32_t row; /* Zero for any other type. */
    Span signature, arguments;
    bool is_struct;
} Instance;

static void binder_deinit(Binder *binder)
{
    vector_deinit(&binder->opened);
}

static Instance instance_of(Span type)
{
    span_take(&type, (Span){(const uint8_t[]){ELEMENT_BY_REF}, 1});
    Cursor cursor = cursor_over(type);
    uint8_t element = cursor_u8(&cursor);
    bool is_generic = element == ELEMENT_GENERIC_INSTANCE;
    element = is_generic ? cursor_u8(&cursor) : element;
    Token token = element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE
                      ? signature_type_token(&cursor)
                      : 0;
    return (Instance){token_table(token) == TABLE_TYPE_DEF ? token_row(token) : 0, type,
                      is_generic ? cursor_rest(&cursor) : (Span){0}, element == ELEMENT_VALUE_TYPE};
}

static Span instantiate(Binder *binder, Span type, Instance owner)
{
    CLEANUP(buffer_deinit) Buffer result = {0};
    Cursor cursor = cursor_over(type);
    signature_instantiate(&result, &cursor, &(TypeArguments){.of_type = owner.arguments});
    return arena_copy(binder->arena, buffer_span(&result));
}

static const char *type_text(Binder *binder, Span type)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    Cursor cursor = cursor_over(type);
    spell_type(binder->speller, &text, &cursor);
    return arena_string(binder->arena, buffer_span(&text));
}

static Span type_of_field(const Binder *binder, uint32_t field)
{
    return span_skip(metadata_blob(binder->metadata, FIELD_SIGNATURE, field), 1);
}

static const char *field_text(Binder *binder, Instance owner, uint32_t field)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    Token token = token_make(TABLE_FIELD, field);
    if (owner.arguments.size) {
        buffer_format(&text, "%s %s::", type_text(binder, type_of_field(binder, field)),
                      type_text(binder, owner.signature));
        spell_declared_name(binder->speller, &text, token);
    } else {
        spell_token(binder->speller, &text, token);
    }
    return arena_string(binder->arena, buffer_span(&text));
}

#define TEXT(binder, ...) span_of(arena_format((binder)->arena, __VA_ARGS__))

static Binding slot_binding(Binder *binder, Span name, const char *kind, uint32_t number)
{
    return (Binding){.name = name,
                     .access = {TEXT(binder, "ld%s.s %u", kind, number),
                                TEXT(binder, "ld%sa.s %u", kind, number),
                                TEXT(binder, "st%s.s %u", kind, number)}};
}

/* For a store, the value is already on the stack, so a temporary puts the object beneath it. */
static Binding field_binding(Binder *binder, Span name, Span object, Instance owner, uint32_t field)
{
    const char *operand = field_text(binder, owner, field);
    const char *type = type_text(binder, instantiate(binder, type_of_field(binder, field), owner));
    return (Binding){.name = name,
                     .access = {TEXT(binder, "%.*s ldfld %s", SPAN_ARGS(object), operand),
                                TEXT(binder, "%.*s ldflda %s", SPAN_ARGS(object), operand),
                                TEXT(binder, ".locals (%s V_0) stloc V_0 %.*s ldloc V_0 stfld %s",
                                     type, SPAN_ARGS(object), operand)},
                     .is_captured = true};
}

/* What has to be on the stack to reach the fields of a variable. */
static Span object_in(const Binding *variable, Span type)
{
    bool is_in_place = instance_of(type).is_struct && span_at(type, 0) != ELEMENT_BY_REF;
    return variable->access[is_in_place ? ACCESS_ADDRESS : ACCESS_LOAD];
}

static bool is_in_scope(const Binder *binder, uint32_t offset, uint32_t start, uint32_t end)
{
    return (start < offset || !start) &&
           (offset < end || (offset == end && binder->anchor->ends_scopes));
}

static bool is_hoisted_in_scope(const Binder *binder, uint32_t index)
{
    HoistedExtent extent =
        pdb_hoisted_extent(&binder->method->host->compiled->pdb, binder->scoped_method, index);
    return is_in_scope(binder, binder->hoisted_offset, extent.start, extent.end);
}

static bool open_holder(Binder *binder, const Binding *variable, Span type);

/* The parameters of a primary constructor are variables in the source, and fields of `this`. */
static void bind_this(Binder *binder, Binding variable, Span type)
{
    Instance instance = instance_of(type);
    variable.name = binder->bindings->ignore_case ? SPAN("Me") : SPAN("this");
    variable.access[ACCESS_LOAD] = object_in(&variable, type);
    VECTOR_PUSH(&binder->bindings->variables, variable);
    ROWS_EACH (field, metadata_list(binder->metadata, TYPE_DEF_FIELDS, instance.row)) {
        Span name = metadata_string(binder->metadata, FIELD_NAME, field);
        if (span_ends_with(name, SPAN(">P")))
            VECTOR_PUSH(&binder->bindings->variables,
                        field_binding(binder, name_in_source(name).name,
                                      variable.access[ACCESS_LOAD], instance, field));
    }
}

/* A later binding hides an earlier one. So a closure's outer variables are bound first, then its
 * own, then those of its inner closures. */
typedef enum Pass {
    PASS_OUTER,
    PASS_OWN,
    PASS_INNER,
    PASS_COUNT,
} Pass;

static Pass pass_of(SourceName source)
{
    if (source.role == NAME_CLOSURE && source.is_hoisted)
        return PASS_INNER;
    return source.role == NAME_THIS || source.role == NAME_CLOSURE ? PASS_OUTER : PASS_OWN;
}

static void bind_held(Binder *binder, Span object, Instance holder, uint32_t field, Pass pass)
{
    SourceName source = name_in_source(metadata_string(binder->metadata, FIELD_NAME, field));
    if (pass_of(source) != pass || source.role == NAME_INTERNAL ||
        metadata_number(binder->metadata, FIELD_FLAGS, field) & FIELD_STATIC ||
        (source.is_hoisted && !is_hoisted_in_scope(binder, source.scope)))
        return;
    Binding variable = field_binding(binder, source.name, object, holder, field);
    Span type = instantiate(binder, type_of_field(binder, field), holder);
    if (pass == PASS_OWN)
        VECTOR_PUSH(&binder->bindings->variables, variable);
    else if (!open_holder(binder, &variable, type) && source.role == NAME_THIS)
        bind_this(binder, variable, type);
}

/* If the variable is a closure or a state machine, binds the variables in it and returns true. */
static bool open_holder(Binder *binder, const Binding *variable, Span type)
{
    Instance holder = instance_of(type);
    if (!holder.row || !type_holds_variables(binder->metadata, holder.row))
        return false;
    VECTOR_EACH (row, &binder->opened)
        if (*row == holder.row)
            return true;
    VECTOR_PUSH(&binder->opened, holder.row);
    for (Pass pass = 0; pass < PASS_COUNT && binder->opened.count < DEEPEST_TYPE; pass++)
        ROWS_EACH (field, metadata_list(binder->metadata, TYPE_DEF_FIELDS, holder.row))
            bind_held(binder, object_in(variable, type), holder, field, pass);
    return true;
}

static bool has_this(const Metadata *metadata, uint32_t method)
{
    return !(metadata_number(metadata, METHOD_FLAGS, method) & METHOD_STATIC);
}

/* Empty for `this`, and for the closures that a local function is given. */
static Span name_of_argument(const Metadata *metadata, uint32_t method, uint32_t number)
{
    uint32_t sequence = number + !has_this(metadata, method);
    return metadata_string(metadata, PARAM_NAME,
                           sequence ? metadata_parameter(metadata, method, sequence) : 0);
}

static void bind_arguments(Binder *binder)
{
    const HostMethod *method = binder->method;
    for (Pass pass = PASS_OUTER; pass <= PASS_OWN; pass++) {
        for (uint32_t i = 0; i < method->typing.arguments.count; i++) {
            Span name = name_of_argument(binder->metadata, method->row, i);
            Span type = method->typing.arguments.items[i];
            Binding variable = slot_binding(binder, name, "arg", i);
            if (pass == PASS_OWN && name.size)
                VECTOR_PUSH(&binder->bindings->variables, variable);
            if (pass == PASS_OUTER && !name.size && !open_holder(binder, &variable, type) && !i &&
                has_this(binder->metadata, method->row))
                bind_this(binder, variable, type);
        }
    }
}

static void bind_locals(Binder *binder)
{
    const HostMethod *method = binder->method;
    const Metadata *pdb = &method->host->compiled->pdb.metadata;
    ROWS_EACH (scope,
               metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, method->row))) {
        uint32_t start = metadata_number(pdb, LOCAL_SCOPE_START, scope);
        if (!is_in_scope(binder, binder->anchor->offset, start,
                         start + metadata_number(pdb, LOCAL_SCOPE_LENGTH, scope)))
            continue;
        ROWS_EACH (local, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope)) {
            uint32_t slot = metadata_number(pdb, LOCAL_VARIABLE_INDEX, local);
            SourceName source = name_in_source(metadata_string(pdb, LOCAL_VARIABLE_NAME, local));
            Binding variable = slot_binding(binder, source.name, "loc", slot);
            if (source.role == NAME_CLOSURE && slot < method->typing.locals.count)
                open_holder(binder, &variable, method->typing.locals.items[slot]);
            else if (source.role == NAME_PLAIN)
                VECTOR_PUSH(&binder->bindings->variables, variable);
        }
    }
}

/* A captured argument lives in its closure. A local of the same name is a different variable. */
static Binding binding_of_argument(Binder *binder, uint32_t method, uint32_t number)
{
    Span name = name_of_argument(binder->metadata, method, number);
    if (!number && has_this(binder->metadata, method))
        name = binder->bindings->ignore_case ? SPAN("Me") : SPAN("this");
    Binding found = binder->method->kickoff ? (Binding){.name = name}
                                            : slot_binding(binder, name, "arg", number);
    VECTOR_EACH (variable, &binder->bindings->variables)
        if (span_equal(variable->name, name) &&
            (variable->is_captured ||
             span_starts_with(variable->access[ACCESS_LOAD], SPAN("ldarg"))))
            found = *variable;
    return found;
}

static void number_arguments(Binder *binder)
{
    uint32_t method = binder->method->kickoff ? binder->method->kickoff : binder->method->row;
    CallShape shape =
        signature_call_shape(metadata_blob(binder->metadata, METHOD_SIGNATURE, method));
    for (uint32_t i = 0; i < MINIMUM(shape.arguments, UINT16_MAX); i++) {
        Binding argument = binding_of_argument(binder, method, i);
        VECTOR_PUSH(&binder->bindings->arguments, argument);
    }
}

static void bind_fields_of(Binder *binder, Instance type, unsigned depth)
{
    const Metadata *metadata = binder->metadata;
    Token base = metadata_token(metadata, TYPE_DEF_EXTENDS, type.row);
    if (!type.row || depth == DEEPEST_TYPE)
        return;
    if (token_table(base) == TABLE_TYPE_SPEC)
        bind_fields_of(
            binder,
            instance_of(instantiate(
                binder, metadata_blob(metadata, TYPE_SPEC_SIGNATURE, token_row(base)), type)),
            depth + 1);
    else if (token_table(base) == TABLE_TYPE_DEF)
        bind_fields_of(binder, (Instance){.row = token_row(base)}, depth + 1);
    ROWS_EACH (field, metadata_list(metadata, TYPE_DEF_FIELDS, type.row)) {
        SourceName source = name_in_source(metadata_string(metadata, FIELD_NAME, field));
        if (source.role == NAME_PLAIN &&
            !(metadata_number(metadata, FIELD_FLAGS, field) & FIELD_LITERAL))
            VECTOR_PUSH(
                &binder->bindings->fields,
                (Binding){.name = source.name, .field = span_of(field_text(binder, type, field))});
    }
}

/* A nested type's generic parameters start with its enclosing types', so each enclosing type can be
 * instantiated with its own variables. */
static void bind_fields(Binder *binder, uint32_t type, unsigned depth)
{
    if (!type || depth == DEEPEST_TYPE)
        return;
    bind_fields(binder, metadata_enclosing_type(binder->metadata, type), depth + 1);
    if (!type_holds_variables(binder->metadata, type))
        bind_fields_of(binder,
                       instance_of(stack_types_this(&binder->method->typing.types,
                                                    token_make(TABLE_TYPE_DEF, type))),
                       0);
}

/* C# moves an iterator's `finally` into a method. It sees the locals in scope where MoveNext calls
 * it. */
static void find_hoisted_scope(Binder *binder, uint32_t type)
{
    const Compiled *compiled = binder->method->host->compiled;
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Instruction instruction;
    Error ignored;
    ROWS_EACH (sibling, metadata_list(binder->metadata, TYPE_DEF_METHODS, type)) {
        if (!pdb_kickoff_method(&compiled->pdb, sibling) ||
            !method_body_read(&body, module_body_bytes(&compiled->module, sibling), &ignored))
            continue;
        for (Cursor code = cursor_over(body.code);
             cursor_remaining(&code) && instruction_decode(&code, &instruction, &ignored);) {
            if (instruction.opcode == OP_CALL &&
                span_equal(name_of_callee_alone(binder->metadata, (Token)instruction.operand),
                           metadata_string(binder->metadata, METHOD_NAME, binder->method->row))) {
                binder->scoped_method = sibling;
                binder->hoisted_offset = instruction.offset;
            }
        }
    }
}

void bindings_find(Bindings *bindings, HostMethod *method, const Anchor *anchor, Speller *speller,
                   Arena *arena)
{
    const Metadata *metadata = speller->metadata;
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, method->row);
    CLEANUP(binder_deinit)
    Binder binder = {bindings,
                     method,
                     metadata,
                     speller,
                     arena,
                     .anchor = anchor,
                     .scoped_method = method->row,
                     .hoisted_offset = anchor->offset};
    bindings->ignore_case = method->file->language == LANGUAGE_BASIC;
    if (!method->kickoff)
        find_hoisted_scope(&binder, type);
    bind_arguments(&binder);
    bind_locals(&binder);
    number_arguments(&binder);
    bind_fields(&binder, type, 0);
}
