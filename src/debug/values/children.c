#include "debug/values/children.h"

#include "debug/expressions/evaluate.h"
#include "debug/expressions/template.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/sequences.h"
#include "debug/values/snapshot.h"
#include "debug/values/type_text.h"
#include "debug/values/variables.h"
#include "format/pdb/names.h"

enum {
    DEEPEST_HIDDEN_ROOT = 4
};

static void add_news(Session *session, const Frame *frame, Children *children)
{
    if (stop_is_exception(&session->stop))
        VECTOR_PUSH(children,
                    (Child){"$exception", "$exception", .value = value_of_exception(session)});
    if (!frame->number)
        VECTOR_EACH (returned, &session->step.returns.values)
            VECTOR_PUSH(children,
                        (Child){arena_format(&session->arena, "%s returned", returned->callee),
                                .value = snapshot_value(session, returned->value)});
}

void frame_children(Session *session, const Frame *frame, Children *children)
{
    if (frame->thread == session->stop.thread)
        add_news(session, frame, children);
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, session, frame);
    variables_add_primary(&variables, session, frame);
    VECTOR_EACH (variable, &variables.all) {
        const char *name = arena_string(&session->arena, variable->name);
        if (variables_find(&variables, variable->name) == variable)
            VECTOR_PUSH(children, (Child){name, name, .value = variable_value(session, variable)});
    }
}

bool child_of_expression(const Context *context, Span expression, ValueStyle style, Child *child,
                         Error *error)
{
    *child = (Child){.path = expression_as_operand(context->session, expression)};
    Value value;
    if (!evaluate(context, expression, &value, error)) {
        child->view = VIEW_STATICS;
        child->value = (Value){VALUE_OBJECT, .type = evaluate_type(context, expression)};
        return child->value.type;
    }
    child->value = value;
    child->path = style.shows_results ? NULL : child->path;
    return !style.shows_results || sequence_results(context, &value, &child->value, error);
}

Child child_in_style(const Child *child, ValueStyle style)
{
    Child styled = *child;
    if (style.is_raw && child->value.kind == VALUE_OBJECT && !child->view)
        styled.view = VIEW_RAW;
    return styled;
}

static bool can_follow(const Value *pointer)
{
    return value_is(pointer, ELEMENT_POINTER) && pointer->bits &&
           type_inner(pointer->type)->element != ELEMENT_VOID;
}

/* A compiler-generated field is shown under the name of what it stores, or is left out. */
static Span name_to_show(const Member *member, bool is_raw)
{
    if (member->kind == MEMBER_PROPERTY)
        return member_is_indexer(member) || span_find(member->name, '.') < member->name.size
                   ? (Span){0}
                   : member->name;
    SourceName source = name_in_source(member->name);
    return source.role == NAME_INTERNAL ? (is_raw ? member->name : (Span){0}) : source.name;
}

static bool has_statics(Session *session, const Type *type)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_all(session, type, MEMBER_FIELD | MEMBER_PROPERTY, (Span){0}, &members);
    VECTOR_EACH (member, &members)
        if (member_is_static(member) && name_to_show(member, false).size)
            return true;
    return false;
}

/* Strings and arrays are left out, whose statics nobody looks for. */
static bool is_null_with_statics(Session *session, const Value *value)
{
    return value->kind == VALUE_NULL && value->declared &&
           value->declared->element == ELEMENT_CLASS && has_statics(session, value->declared);
}

bool child_is_expandable(Session *session, const Child *child)
{
    const Value *value = &child->value;
    return !child->problem &&
           (value->kind == VALUE_OBJECT || (value->kind == VALUE_ARRAY && value->length) ||
            can_follow(value) || is_null_with_statics(session, value));
}

bool child_is_lazy(const Child *child)
{
    return child->problem && child->value.needs_call;
}

void child_evaluate(const Context *context, Child *child)
{
    Session *session = context->session;
    const Member *source = &child->source;
    Value value = {0};
    Error error;
    bool is_known = child->is_results ? sequence_results(context, &child->owner, &value, &error)
                                      : member_get(context, &child->owner, source, &value, &error);
    child->problem = is_known ? NULL : arena_string(&session->arena, span_of(error.message));
    child->value = is_known ? value
                            : (Value){.declared = child->is_property || source->kind == MEMBER_FIELD
                                                      ? member_type(session, source)
                                                      : NULL,
                                      .needs_call = value.needs_call};
}

Items child_items(const Context *context, const Child *child)
{
    Context showing = context_limited(context, CALLS_TO_SHOW);
    return child->view == VIEW_NORMAL ? items_of(&showing, &child->value) : (Items){0};
}

Child child_item(const Context *context, const Child *parent, Items *items, uint32_t index)
{
    Session *session = context->session;
    Context showing = context_limited(context, CALLS_TO_SHOW);
    Item item = items_at(session, items, index);
    CLEANUP(buffer_deinit) Buffer name = {0};
    Span own_name =
        items->is_indexable ? (Span){0} : display_of_type(session, item.value.type).name;
    if (item.key.kind) {
        buffer_char(&name, '[');
        value_spell(&showing, &name, &item.key, (ValueStyle){.detail = DETAIL_ROW});
        buffer_char(&name, ']');
    } else if (own_name.size) {
        template_expand_for(&showing, &name, &item.value, own_name);
    } else {
        items_spell_index(&name, items, index);
    }
    Child child = {arena_string(&session->arena, buffer_span(&name)), .value = item.value};
    bool is_literal = !item.key.kind || item.key.kind == VALUE_STRING ||
                      (item.key.kind == VALUE_SCALAR && type_keyword(item.key.type));
    if (parent->path && items->is_indexable && is_literal)
        child.path = arena_format(&session->arena, "%s%s", parent->path, child.name);
    return child;
}

typedef struct Lister {
    Context context;
    Children *children;
    Map latest; /* For each name, the last Member so far that has it. */
    unsigned depth;
    bool shows_hidden;
} Lister;

static Child named_child(Session *session, const char *owner_path, Span name)
{
    return (Child){
        .name = arena_string(&session->arena, name),
        .path = owner_path ? arena_format(&session->arena, "%s.%.*s", owner_path, SPAN_ARGS(name))
                           : NULL};
}

typedef enum MemberVisibility {
    STANDS_ALONE,
    STANDS_HIDDEN,   /* By a derived type's member of its name. */
    STANDS_REPEATED, /* It was listed as its override, or as the property that it is behind. */
} MemberVisibility;

static MemberVisibility note_member(Lister *lister, const Member *member, Span name)
{
    MapEntry *entry = map_insert(&lister->latest, name);
    const Member *earlier = entry->pointer;
    if (earlier && type_equal(earlier->owner, member->owner))
        return STANDS_REPEATED;
    Member *kept = ARENA_NEW(&lister->context.session->arena, Member, 1);
    *kept = *member;
    entry->pointer = kept;
    return !earlier ? STANDS_ALONE : member_is_override(earlier) ? STANDS_REPEATED : STANDS_HIDDEN;
}

/* The parent's path, with a cast if the name would mean another member without one. */
static const char *path_to_owner(Session *session, const Child *parent, const Member *member,
                                 Span name)
{
    Member meant;
    if (!parent->path ||
        (member_resolve(session, parent->value.declared, parent->value.type, name, &meant) &&
         type_equal(meant.owner, member->owner)))
        return parent->path;
    CLEANUP(buffer_deinit) Buffer owner = {0};
    type_spell(&owner, member->owner, false);
    return arena_format(&session->arena, "((%s)%s)", buffer_string(&owner), parent->path);
}

static Child member_child(Session *session, const Child *parent, const Member *member, Span name,
                          MemberVisibility standing)
{
    Child child = named_child(session, path_to_owner(session, parent, member, name), name);
    if (standing == STANDS_HIDDEN)
        child.name = arena_format(&session->arena, "%s (%s)", child.name,
                                  type_text(&session->arena, member->owner));
    child.is_property = member->kind == MEMBER_PROPERTY;
    child.display = display_of_member(member);
    child.owner = parent->value;
    child.source = *member;
    return child;
}

static const char *expand_name(const Context *context, const Value *self, Span template)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    template_expand_for(context, &name, self, template);
    return arena_string(&context->session->arena, buffer_span(&name));
}

static void add_members(Lister *lister, const Child *parent, bool only_public);

static void add_member(Lister *lister, const Child *parent, const Member *member, Span name)
{
    Session *session = lister->context.session;
    Browsing browsing = browsing_of_member(member);
    bool is_record_plumbing = span_is(name, "EqualityContract") && member_is_generated(member);
    if ((browsing == BROWSE_NEVER && !lister->shows_hidden) || is_record_plumbing)
        return;
    MemberVisibility standing = note_member(lister, member, name);
    if (standing == STANDS_REPEATED)
        return;
    Child child = member_child(session, parent, member, name, standing);
    child_evaluate(&lister->context, &child);
    if (child.display.name.size && parent->view != VIEW_RAW)
        child.name = expand_name(&lister->context, &parent->value, child.display.name);
    bool has_parts = child.value.kind == VALUE_OBJECT || child.value.kind == VALUE_ARRAY ||
                     child.value.kind == VALUE_NULL;
    if (browsing != BROWSE_ROOT_HIDDEN || !has_parts || parent->view == VIEW_RAW) {
        VECTOR_PUSH(lister->children, child);
    } else if (!items_in_fields(session, &child.value).kind &&
               lister->depth < DEEPEST_HIDDEN_ROOT) {
        lister->depth++;
        add_members(lister, &child, false);
        lister->depth--;
    }
}

static void add_declared(Lister *lister, const Child *parent, const Type *owner, bool only_public)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_declared(lister->context.session, owner, MEMBER_FIELD | MEMBER_PROPERTY, (Span){0},
                     &members);
    VECTOR_EACH (member, &members) {
        Span name = name_to_show(member, parent->view == VIEW_RAW);
        if (name.size && member_is_static(member) == (parent->view == VIEW_STATICS) &&
            (!only_public || member_is_public(member)))
            add_member(lister, parent, member, name);
    }
}

static void add_members(Lister *lister, const Child *parent, bool only_public)
{
    TYPE_AND_BASES (owner, lister->context.session, parent->value.type)
        add_declared(lister, parent, owner, only_public);
}

/* A proxy does not cover the members that derived types add, so those are listed too. */
static void add_members_beyond_proxy(Lister *lister, const Child *parent)
{
    const Type *covered = proxy_owner(lister->context.session, parent->value.type);
    TYPE_AND_BASES (owner, lister->context.session, parent->value.type) {
        if (!covered || type_equal(owner, covered))
            return;
        add_declared(lister, parent, owner, false);
    }
}

static void add_view(Lister *lister, const Child *parent, const char *name, NodeView view)
{
    VECTOR_PUSH(lister->children,
                (Child){.name = name, .path = parent->path, .value = parent->value, .view = view});
}

static void add_tuple_elements(Lister *lister, const Child *parent)
{
    Session *session = lister->context.session;
    const Type *tuple = parent->value.type;
    for (uint32_t i = 0; i < type_tuple_size(tuple); i++) {
        Span name = tuple->names && tuple->names[i].size
                        ? tuple->names[i]
                        : span_of(arena_format(&session->arena, "Item%u", i + 1));
        Child child = named_child(session, parent->path, name);
        child.value = value_tuple_element(session, &parent->value, i);
        VECTOR_PUSH(lister->children, child);
    }
}

/* A child for the result of calling `method` on the parent. It is listed only if it is lazy. */
static Child offer(Lister *lister, const Child *parent, const Member *method, const char *name)
{
    Child child = {name, .owner = parent->value, .source = *method};
    child_evaluate(&lister->context, &child);
    if (child_is_lazy(&child) && context_shows_by_calls(&lister->context))
        VECTOR_PUSH(lister->children, child);
    return child;
}

static void add_own_members(Lister *lister, const Child *parent)
{
    Session *session = lister->context.session;
    MethodInstance to_string;
    if (parent->view == VIEW_NORMAL && !display_of_type(session, parent->value.type).owner &&
        !type_find_base(session, parent->value.type, "System", "Exception") &&
        value_own_to_string(session, &parent->value, &to_string))
        offer(lister, parent, &to_string.member, "ToString()");
    add_members(lister, parent, false);
    if (parent->view == VIEW_NORMAL && value_is_sequence(session, &parent->value))
        VECTOR_PUSH(lister->children,
                    (Child){"Results View", .value = {.needs_call = true},
                            .problem = "not evaluated: that would run the sequence's code",
                            .owner = parent->value, .is_results = true});
    if (parent->view != VIEW_STATICS && has_statics(session, parent->value.type))
        add_view(lister, parent, "Static members", VIEW_STATICS);
}

static void add_all(Lister *lister, const Child *parent)
{
    Session *session = lister->context.session;
    bool is_normal = parent->view == VIEW_NORMAL;
    bool has_items = is_normal && items_in_fields(session, &parent->value).kind;
    Member constructor;
    Child proxy = {0};
    if (is_normal && !has_items && value_proxy_constructor(session, &parent->value, &constructor))
        proxy = offer(lister, parent, &constructor, "Proxy View");
    if (is_normal && type_tuple_size(parent->value.type)) {
        add_tuple_elements(lister, parent);
    } else if (has_items || proxy.value.kind) {
        add_members_beyond_proxy(lister, parent);
        add_members(lister, &proxy, !lister->shows_hidden);
        add_view(lister, parent, "Raw View", VIEW_RAW);
    } else {
        add_own_members(lister, parent);
    }
}

/* A struct's members stand directly under the pointer to it. */
static void add_pointee(Lister *lister, const Child *pointer)
{
    Arena *arena = &lister->context.session->arena;
    Child child = {"*", .path = pointer->path ? arena_format(arena, "(*%s)", pointer->path) : NULL};
    Error error;
    if (!evaluate_on(&lister->context, &pointer->value, SPAN("*it"), &child.value, &error))
        child.problem = arena_string(arena, span_of(error.message));
    if (!child.problem && child.value.kind == VALUE_OBJECT)
        add_all(lister, &child);
    else
        VECTOR_PUSH(lister->children, child);
}

void child_members(const Context *context, const Child *parent, ValueStyle style, Children *members)
{
    Lister lister = {context_limited(context, CALLS_TO_SHOW), .children = members,
                     .shows_hidden = style.shows_hidden};
    lister.context.always_calculates |= style.always_calculates;
    if (parent->value.kind == VALUE_OBJECT)
        add_all(&lister, parent);
    else if (can_follow(&parent->value))
        add_pointee(&lister, parent);
    else if (is_null_with_statics(context->session, &parent->value))
        add_view(&lister, &(Child){.value = {VALUE_OBJECT, .type = parent->value.declared}},
                 "Static members", VIEW_STATICS);
    map_deinit(&lister.latest);
}

void child_spell(const Context *context, Buffer *text, const Child *child, ValueStyle style)
{
    Context showing = context_limited(context, CALLS_TO_SHOW);
    if (child->problem)
        buffer_format(text, "<%s>", child->problem);
    else if (child->display.value.size && !style.is_raw)
        template_expand_for(&showing, text, &child->owner, child->display.value);
    else if (child->view == VIEW_NORMAL)
        value_spell(&showing, text, &child->value, style);
}

void child_spell_type(const Context *context, Buffer *text, const Child *child)
{
    Context showing = context_limited(context, CALLS_TO_SHOW);
    Span own = child->view ? (Span){0} : display_of_type(context->session, child->value.type).type;
    if (child->display.type.size)
        template_expand_for(&showing, text, &child->owner, child->display.type);
    else if (own.size)
        template_expand_for(&showing, text, &child->value, own);
    else
        value_spell_type(text, &child->value);
}
