#include "debug/expressions/scope.h"

#include "base/path.h"
#include "base/text.h"
#include "debug/session/session_private.h"
#include "debug/values/evaluation_stack.h"
#include "debug/values/invoke.h"
#include "debug/values/registers.h"
#include "debug/values/snapshot.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"
#include "target/lifetime.h"

enum {
    DEEPEST_NESTING = 64
};

static void add_namespace_and_outer_ones(NameScope *scope, Span space)
{
    while (space.size) {
        VECTOR_PUSH(&scope->spaces, space);
        space.size = span_find(space, '.') < space.size ? span_find_last(space, '.') : 0;
    }
    VECTOR_PUSH(&scope->spaces, space);
}

/* A nested type has the type arguments of the one around it first. */
static void add_enclosing(NameScope *scope, Definition type, TypeList arguments)
{
    Span space = {0};
    for (unsigned depth = 0; type.row && depth < DEEPEST_NESTING; depth++) {
        arguments.count = MINIMUM(arguments.count, definition_arity(type));
        VECTOR_PUSH(&scope->enclosing,
                    type_of_definition(scope->context->session, type, arguments));
        space = metadata_string(type.metadata, TYPE_DEF_NAMESPACE, type.row);
        type.row = metadata_enclosing_type(type.metadata, type.row);
    }
    add_namespace_and_outer_ones(scope, space);
}

static void add_import(NameScope *scope, ImportEntry import)
{
    if (import.alias.size)
        VECTOR_PUSH(&scope->aliases, import);
    else if (import.space.size)
        VECTOR_PUSH(&scope->spaces, import.space);
    else if (token_row(import.type))
        VECTOR_PUSH(&scope->enclosing, type_from_token(&scope->context->session->arena,
                                                       scope->module, import.type, &(Generics){0}));
}

static void add_imports(NameScope *scope, Place place)
{
    const Metadata *pdb = &place.module->pdb.metadata;
    uint32_t outermost =
        metadata_find_first(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, place.method));
    uint32_t row = metadata_number(pdb, LOCAL_SCOPE_IMPORTS, outermost);
    for (unsigned depth = 0; row && depth < DEEPEST_NESTING; depth++) {
        for (Cursor imports = cursor_over(metadata_blob(pdb, IMPORT_SCOPE_IMPORTS, row));
             cursor_remaining(&imports);)
            add_import(scope, import_read(&imports, pdb));
        row = metadata_number(pdb, IMPORT_SCOPE_PARENT, row);
    }
}

/* The type that the method was written in, which is outside any closure or state machine. */
static const Type *type_of_this(const NameScope *scope)
{
    Session *session = scope->context->session;
    VECTOR_EACH (type, &scope->enclosing) {
        Definition definition = type_definition(session, *type);
        if (definition.row && !type_holds_variables(definition.metadata, definition.row))
            return type_is_a(session, scope->self.type, *type) ? *type : NULL;
    }
    return NULL;
}

static void enter_frame(NameScope *scope, const Frame *frame)
{
    Session *session = scope->context->session;
    Place place = frame->place;
    const Metadata *metadata = debug_module_metadata(place.module);
    scope->module = place.module;
    scope->language = place_language(place);
    scope->ignores_case = scope->language == GUID_VISUAL_BASIC;
    variables_init(&scope->variables, session, frame);
    const Variable *self = variables_find(&scope->variables, SPAN("this"));
    if (self)
        scope->self = variable_value(session, self);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method);
    add_enclosing(scope, (Definition){place.module, metadata, type},
                  scope->variables.generics.of_type);
    add_imports(scope, place);
    scope->self.declared = scope->self.kind ? type_of_this(scope) : NULL;
}

/* System is always known, for code that has no PDB to say what it imports. */
void scope_init(NameScope *scope, const Context *context)
{
    *scope = (NameScope){.context = context, .language = GUID_IL};
    if (context->self) {
        Definition type = type_definition(context->session, context->self->type);
        scope->self = *context->self;
        scope->module = type.module;
        add_enclosing(scope, type, context->self->type->arguments);
    } else if (context->frame) {
        enter_frame(scope, context->frame);
    } else {
        add_namespace_and_outer_ones(scope, (Span){0});
    }
    VECTOR_PUSH(&scope->spaces, SPAN("System"));
}

void scope_deinit(NameScope *scope)
{
    variables_deinit(&scope->variables);
    vector_deinit(&scope->enclosing);
    vector_deinit(&scope->spaces);
    vector_deinit(&scope->aliases);
}

/* Variables. */

static const Variable *find_variable(const NameScope *scope, Span name)
{
    const Variable *found = variables_find(&scope->variables, name);
    VECTOR_EACH (each, &scope->variables.all)
        if (!found && scope->ignores_case && span_equal_in_any_case(each->name, name))
            found = each;
    return found;
}

static bool find_slot(const Context *context, Span name, Value *value)
{
    CLEANUP(vector_deinit) Children slots = {0};
    uint32_t index;
    if (context->frame && span_take(&name, SPAN("$")))
        frame_list_slots(context->session, context->frame, &slots);
    if (!parse_number(name, 10, &index) || index >= slots.count)
        return false;
    *value = slots.items[index].value;
    return true;
}

static bool find_register(const Context *context, Span name, Value *value)
{
    CLEANUP(vector_deinit) Children registers = {0};
    if (context->frame && span_take(&name, SPAN("$")))
        frame_list_registers(context->session, context->frame, &registers);
    VECTOR_EACH (each, &registers)
        if (span_is(name, each->name)) {
            *value = each->value;
            return true;
        }
    return false;
}

bool scope_find_variable(const NameScope *scope, Span name, Value *value)
{
    Session *session = scope->context->session;
    const Variable *variable = find_variable(scope, name);
    const Returns *returns = &session->step.returns;
    uint32_t index;
    if (variable && !(scope->self.kind && span_is(variable->name, "this")))
        *value = variable_value(session, variable);
    else if (scope->self.kind &&
             (span_is(name, "this") ||
              (scope->ignores_case && span_equal_in_any_case(name, SPAN("Me")))))
        *value = scope->self;
    else if (span_is(name, "$exception"))
        *value = value_of_exception(session).kind ? value_of_exception(session)
                                                  : (Value){.kind = VALUE_NULL};
    else if (span_is(name, "$pid") || span_is(name, "$tid"))
        *value =
            value_scalar(ELEMENT_I4, span_is(name, "$tid") ? session->selected_thread
                                                           : target_process_id(session->target));
    else if (span_is(name, "$return") && returns->values.count)
        *value = snapshot_value(session, VECTOR_LAST(&returns->values)->value);
    else if (span_take(&name, SPAN("V_")) && parse_number(name, 10, &index) &&
             index < scope->variables.slots.locals.count)
        *value = variables_local(&scope->variables, session, scope->context->frame, index);
    else
        return find_slot(scope->context, name, value) || find_register(scope->context, name, value);
    return true;
}

static bool has_dynamic_attribute(const Metadata *metadata, Token owner)
{
    return metadata_find_attribute(metadata, owner, "System.Runtime.CompilerServices",
                                   "DynamicAttribute");
}

bool scope_is_dynamic(const NameScope *scope, Span name)
{
    if (scope->context->self || !scope->context->frame)
        return false;
    Place place = scope->context->frame->place;
    const Metadata *metadata = debug_module_metadata(place.module),
                   *pdb = &place.module->pdb.metadata;
    uint32_t kickoff = place_kickoff_method(place);
    ROWS_EACH (row, metadata_list(metadata, METHOD_PARAMS, kickoff ? kickoff : place.method))
        if (span_equal(metadata_string(metadata, PARAM_NAME, row), name))
            return has_dynamic_attribute(metadata, token_make(TABLE_PARAM, row));
    bool is_dynamic = false;
    ROWS_EACH (block,
               metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, place.method)))
        if (place.offset - metadata_number(pdb, LOCAL_SCOPE_START, block) <
            metadata_number(pdb, LOCAL_SCOPE_LENGTH, block))
            ROWS_EACH (row, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, block))
                if (span_equal(metadata_string(pdb, LOCAL_VARIABLE_NAME, row), name))
                    is_dynamic =
                        pdb_record(&place.module->pdb, token_make(TABLE_LOCAL_VARIABLE, row),
                                   GUID_DYNAMIC_FLAGS)
                            .size;
    return is_dynamic;
}

/* Members. */

bool member_is_dynamic(const Member *member)
{
    const Metadata *metadata = debug_module_metadata(member->module);
    return has_dynamic_attribute(
        metadata, member->kind == MEMBER_METHOD
                      ? token_make(TABLE_PARAM, metadata_parameter(metadata, member->row, 0))
                      : member_token(member));
}

/* Whether the code is within the member's type, or with `or_derived`, within one derived from it.
 */
static bool is_within(const NameScope *scope, const Member *member, bool or_derived)
{
    Session *session = scope->context->session;
    Definition owner = type_definition(session, member->owner);
    VECTOR_EACH (type, &scope->enclosing)
        TYPE_AND_BASES (each, session, *type) {
            Definition definition = type_definition(session, each);
            if (definition.module == owner.module && definition.row == owner.row &&
                (or_derived || each == *type))
                return true;
        }
    return false;
}

/* An assembly with any InternalsVisibleTo attribute is assumed to name the current assembly. */
static bool sees_internals(const NameScope *scope, DebugModule *module)
{
    return module == scope->module ||
           (module->is_user_code &&
            metadata_find_attribute(debug_module_metadata(module), token_make(TABLE_ASSEMBLY, 1),
                                    "System.Runtime.CompilerServices",
                                    "InternalsVisibleToAttribute"));
}

bool scope_can_access(const NameScope *scope, const Member *member)
{
    switch (member->flags & MEMBER_ACCESS_MASK) {
    case MEMBER_PUBLIC:
        return true;
    case MEMBER_INTERNAL:
        return sees_internals(scope, member->module);
    case MEMBER_PROTECTED:
        return is_within(scope, member, true);
    case MEMBER_PROTECTED_OR_INTERNAL:
        return sees_internals(scope, member->module) || is_within(scope, member, true);
    case MEMBER_PROTECTED_AND_INTERNAL:
        return sees_internals(scope, member->module) && is_within(scope, member, true);
    default:
        return is_within(scope, member, false);
    }
}

bool scope_respell_member(const NameScope *scope, const Type *type, Span *name)
{
    CLEANUP(vector_deinit) Members members = {0};
    if (scope->ignores_case)
        members_all(scope->context->session, type, MEMBER_FIELD | MEMBER_PROPERTY | MEMBER_METHOD,
                    (Span){0}, &members);
    const Member *found = NULL;
    VECTOR_EACH (member, &members)
        if (found ? span_equal(member->name, *name) : span_equal_in_any_case(member->name, *name))
            found = member;
    if (found)
        *name = found->name;
    return found;
}

/* Types. */

static Span with_arity(const NameScope *scope, Span name, uint32_t arity)
{
    return arity ? span_of(arena_format(&scope->context->session->arena, "%.*s`%u", SPAN_ARGS(name),
                                        arity))
                 : name;
}

/* The compiler names a `file` type `<Stem>F…__Name`. That of the frame's own file comes first. */
static Definition find_file_type(const NameScope *scope, Span space, Span name)
{
    Definition found = {0};
    if (!scope->module || !scope->context->frame)
        return found;
    const Metadata *metadata = debug_module_metadata(scope->module);
    SourceLine line = place_line(scope->context->frame->place);
    Span stem = path_stem(debug_module_document_path(scope->module, line.document));
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_DEF)) {
        Span full = metadata_string(metadata, TYPE_DEF_NAME, row), rest = full;
        if (span_at(full, 0) != '<' || !span_equal(name_of_file_type(full), name) ||
            !span_equal(metadata_string(metadata, TYPE_DEF_NAMESPACE, row), space))
            continue;
        rest = span_skip(rest, 1);
        if (!found.row || span_equal(span_split(&rest, '>'), stem))
            found = (Definition){scope->module, metadata, row};
    }
    return found;
}

const Type *scope_find_type_in(const NameScope *scope, Span space, Span name, TypeList arguments)
{
    Session *session = scope->context->session;
    name = with_arity(scope, name, arguments.count);
    Definition found = definition_find(session, scope->module, space, name);
    if (!found.row && scope_load_type(scope, space, name))
        found = definition_find(session, scope->module, space, name);
    if (!found.row)
        found = find_file_type(scope, space, name);
    return type_of_definition(session, found, arguments);
}

const Type *scope_find_nested_type(const NameScope *scope, const Type *outer, Span name,
                                   TypeList arguments)
{
    Session *session = scope->context->session;
    TYPE_AND_BASES (each, session, outer) {
        Definition found = definition_nested(type_definition(session, each),
                                             with_arity(scope, name, arguments.count));
        if (!found.row)
            continue;
        uint32_t inherited = each->arguments.count;
        TypeList all = type_list_create(&session->arena, inherited + arguments.count);
        for (uint32_t i = 0; i < all.count; i++)
            all.items[i] =
                i < inherited ? each->arguments.items[i] : arguments.items[i - inherited];
        return type_of_definition(session, found, all);
    }
    return NULL;
}

static const Type *find_parameter(const Metadata *metadata, Token owner, TypeList arguments,
                                  Span name)
{
    Rows parameters = metadata_find(metadata, GENERIC_PARAM_OWNER, owner);
    for (uint32_t i = 0; i < arguments.count; i++)
        if (span_equal(metadata_string(metadata, GENERIC_PARAM_NAME, rows_at(parameters, i)), name))
            return arguments.items[i];
    return NULL;
}

static const Type *find_plain_name(const NameScope *scope, Span name)
{
    Session *session = scope->context->session;
    const Type *found = type_of_keyword(name);
    if (!found && scope->variables.generics.of_method.count)
        found = find_parameter(debug_module_metadata(scope->module),
                               token_make(TABLE_METHOD, scope->context->frame->place.method),
                               scope->variables.generics.of_method, name);
    const Type *own = scope->enclosing.count ? scope->enclosing.items[0] : NULL;
    if (!found && own && own->module)
        found =
            find_parameter(debug_module_metadata(own->module), own->token, own->arguments, name);
    VECTOR_EACH (alias, &scope->aliases)
        if (!found && span_equal(alias->alias, name))
            found = type_from_token(&session->arena, scope->module, alias->type, &(Generics){0});
    return found;
}

const Type *scope_find_type(const NameScope *scope, Span name, TypeList arguments)
{
    const Type *found = arguments.count ? NULL : find_plain_name(scope, name);
    VECTOR_EACH (outer, &scope->enclosing)
        if (!found)
            found = scope_find_nested_type(scope, *outer, name, arguments);
    VECTOR_EACH (space, &scope->spaces)
        if (!found)
            found = scope_find_type_in(scope, *space, name, arguments);
    return found;
}

Span scope_namespace(const NameScope *scope, Span name)
{
    VECTOR_EACH (alias, &scope->aliases)
        if (alias->space.size && span_equal(alias->alias, name))
            return alias->space;
    return name;
}
