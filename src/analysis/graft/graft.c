#include "analysis/graft/graft.h"

#include "format/metadata/flags.h"
#include "format/pdb/names.h"

typedef struct Planner {
    const GraftMembers *members;
    Map taken, bound_types; /* By the member's address. */
    MemberList pending;
} Planner;

static void planner_deinit(Planner *planner)
{
    map_deinit(&planner->taken);
    map_deinit(&planner->bound_types);
    vector_deinit(&planner->pending);
}

void graft_deinit(Graft *graft)
{
    vector_deinit(&graft->edits);
    vector_deinit(&graft->donor_methods);
}

/* A member's definition: in the base if it is there, and otherwise in the donor. */
typedef struct MemberDefinition {
    const Metadata *metadata;
    uint32_t row;
} MemberDefinition;

static MemberDefinition definition_of(const Planner *planner, const GraftMember *member)
{
    Build build = member->tokens[BUILD_BASE] ? BUILD_BASE : BUILD_DONOR;
    return (MemberDefinition){&planner->members->modules[build]->metadata,
                              token_row(member->tokens[build])};
}

static uint32_t field_flags(const Planner *planner, const GraftMember *field)
{
    MemberDefinition definition = definition_of(planner, field);
    return metadata_number(definition.metadata, FIELD_FLAGS, definition.row);
}

/* F# names a closure or a lifted function after its line, as in `scale@12-1`. The last number tells
 * apart closures of the same name, so a name can mean different code in two builds. */
static bool is_named_by_line(const GraftMember *member)
{
    return isdigit(span_at(member->name, span_find_last(member->name, '@') + 1));
}

/* Whether a type is bound. A C# or VB closure is shared only if both builds capture the same
 * variables in it. A state machine is never shared, since its fields are specific to its
 * MoveNext. */
static bool compute_is_bound_type(const Planner *planner, const GraftMember *type)
{
    MemberDefinition definition = definition_of(planner, type);
    if (!type_holds_variables(definition.metadata, definition.row))
        return false;
    VECTOR_EACH (each, &type->parts) {
        const GraftMember *part = *each;
        bool is_variable =
            part->table == TABLE_FIELD && !(field_flags(planner, part) & FIELD_STATIC);
        if (is_variable ? !member_is_paired(part) : span_is(part->name, "MoveNext"))
            return true;
    }
    return is_named_by_line(type);
}

static bool is_bound_type(const Planner *planner, const GraftMember *type)
{
    return map_get(&planner->bound_types, MAP_KEY(type));
}

/* C# numbers the lambdas and local functions of a method scope by scope, and an unoptimised build
 * has more scopes. So two functions can have each other's names in the other build. */
static bool is_bound_method(const GraftMember *method)
{
    bool is_nested_function =
        !span_equal(name_of_method_in_source(method->name).host, method->name);
    bool is_one_function = member_is_paired(method) && method->has_same_source;
    return is_named_by_line(method) || (is_nested_function && !is_one_function);
}

/* A field that only one build has is initialised only by that build's code, so it is bound.
 * Constant data needs no initialising, and C# names it by its content; but F# numbers it, as in
 * `field7_1@`. */
static bool is_bound_field(const Planner *planner, const GraftMember *field)
{
    if (field_flags(planner, field) & FIELD_HAS_RVA)
        return span_ends_with(field->name, SPAN("@"));
    return !member_is_paired(field);
}

static bool is_bound(const Planner *planner, const GraftMember *member)
{
    if (is_bound_type(planner, member) || is_bound_type(planner, member->owner))
        return true;
    if (member->table == TABLE_FIELD)
        return is_bound_field(planner, member);
    return member->table == TABLE_METHOD && is_bound_method(member);
}

static bool is_taken(const Planner *planner, const GraftMember *member)
{
    return map_get(&planner->taken, MAP_KEY(member));
}

static void take(Planner *planner, GraftMember *member)
{
    if (!map_insert(&planner->taken, MAP_KEY(member))->value++)
        VECTOR_PUSH(&planner->pending, member);
}

static void take_all(Planner *planner, const MemberList *list)
{
    VECTOR_EACH (member, list)
        take(planner, *member);
}

static void take_if_needed(Planner *planner, GraftMember *used)
{
    if (used && (!used->tokens[BUILD_BASE] || is_bound(planner, used)))
        take(planner, used);
}

static void take_what_goes_with(Planner *planner, const GraftMember *member)
{
    take_if_needed(planner, member->owner);
    take_all(planner, &member->parts);
    for (Build build = 0; build < BUILD_COUNT; build++)
        VECTOR_EACH (used, &member->uses[build])
            take_if_needed(planner, *used);
    if (is_bound(planner, member) || !member->tokens[BUILD_DONOR])
        take_all(planner, &member->users);
}

static void add_edits(Graft *graft, const Planner *planner, const GraftMember *member)
{
    GraftEdit edit = {member->tokens[BUILD_BASE], member->tokens[BUILD_DONOR],
                      member->owner ? member->owner->tokens[BUILD_BASE] : 0};
    if (member->table == TABLE_METHOD && edit.donor)
        VECTOR_PUSH(&graft->donor_methods, token_row(edit.donor));
    if (!is_taken(planner, member->owner))
        VECTOR_PUSH(&graft->edits, edit);
}

void graft_plan(Graft *graft, const GraftMembers *members, const MemberList *wanted)
{
    CLEANUP(planner_deinit) Planner planner = {.members = members};
    VECTOR_EACH (member, &members->all)
        if ((*member)->table == TABLE_TYPE_DEF && compute_is_bound_type(&planner, *member))
            map_put(&planner.bound_types, MAP_KEY(*member), true);
    take_all(&planner, wanted);
    while (planner.pending.count)
        take_what_goes_with(&planner, planner.pending.items[--planner.pending.count]);
    VECTOR_EACH (member, &members->all)
        if (is_taken(&planner, *member))
            add_edits(graft, &planner, *member);
}
