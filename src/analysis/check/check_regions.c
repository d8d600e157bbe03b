/* Try blocks and handlers: how they nest, and how control enters and leaves them (ECMA-335
 * I.12.4.2.7 and 8). The JIT holds unreachable code to these rules too. */
#include "analysis/check/checker.h"

typedef enum RegionKind {
    REGION_TRY,
    REGION_FILTER,
    REGION_CATCH, /* The handler of a filter too. */
    REGION_FINALLY,
    REGION_FAULT,
} RegionKind;

static const char *const region_names[] = {
    [REGION_TRY] = "try block",       [REGION_FILTER] = "filter",
    [REGION_CATCH] = "catch handler", [REGION_FINALLY] = "finally handler",
    [REGION_FAULT] = "fault handler",
};

typedef struct Region {
    RegionKind kind;
    uint32_t start, end;
    const Clause *clause;
    const struct Region *outer;
} Region;

typedef VECTOR(Region) Regions;

static bool holds(const Region *region, int64_t offset)
{
    return offset >= region->start && offset < region->end;
}

/* Charged to the budget: nesting can be as deep as the method is long, and is walked per
 * instruction. */
static const Region *outer_of(Checker *checker, const Region *region)
{
    return effort_spend(checker_effort(checker), 1) ? region->outer : NULL;
}

static bool is_shared_try(const Region *a, const Region *b)
{
    return b && a->kind == REGION_TRY && b->kind == REGION_TRY && a->start == b->start &&
           a->end == b->end;
}

static bool catches(const Clause *clause)
{
    return clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
}

/* Nesting. */

static bool add_regions(Checker *checker, Regions *regions, const Clause *clause)
{
    if (!catches(clause) && clause->kind != CLAUSE_FINALLY && clause->kind != CLAUSE_FAULT) {
        REPORT_AT(checker, FINDING_HANDLER, clause->handler_start,
                  "the handler is of the unknown kind %u", clause->kind);
        return false;
    }
    RegionKind kind = catches(clause)                  ? REGION_CATCH
                      : clause->kind == CLAUSE_FINALLY ? REGION_FINALLY
                                                       : REGION_FAULT;
    VECTOR_PUSH(regions, (Region){REGION_TRY, clause->try_start, clause->try_end, clause, NULL});
    VECTOR_PUSH(regions, (Region){kind, clause->handler_start, clause->handler_end, clause, NULL});
    if (clause->kind == CLAUSE_FILTER)
        VECTOR_PUSH(regions, (Region){REGION_FILTER, clause->filter_start, clause->handler_start,
                                      clause, NULL});
    return true;
}

/* Outer regions sort first. Of two with the same extent, the earlier clause's is the inner. */
static int compare_regions(const void *a, const void *b)
{
    const Region *first = a, *second = b;
    return first->start != second->start ? COMPARE(first->start, second->start)
           : first->end != second->end   ? COMPARE(second->end, first->end)
                                         : COMPARE(second->clause, first->clause);
}

/* What is wrong with a region that starts within `outer`; or null. */
static const char *nesting_fault(const Region *region, const Region *outer)
{
    if (region->end > outer->end)
        return "overlaps";
    if (is_shared_try(region, outer))
        return catches(region->clause) && catches(outer->clause)
                   ? NULL
                   : "has a finally or a fault handler, and so may not be the same as";
    if (region->kind != REGION_TRY && region->start == outer->start && outer->kind != REGION_TRY)
        return "starts at the same place as";
    if (region->clause == outer->clause || outer->kind == REGION_FILTER)
        return "may not lie within";
    return region->clause > outer->clause ? "must be listed before" : NULL;
}

static bool nest(Checker *checker, Regions *regions)
{
    VECTOR_SORT(regions, compare_regions);
    const Region *outer = NULL;
    VECTOR_EACH (region, regions) {
        while (outer && !holds(outer, region->start))
            outer = outer->outer;
        const char *fault = outer ? nesting_fault(region, outer) : NULL;
        if (fault) {
            REPORT_AT(checker, FINDING_HANDLER, region->start, "this %s %s the %s at IL_%04x",
                      region_names[region->kind], fault, region_names[outer->kind], outer->start);
            return false;
        }
        region->outer = outer;
        outer = region;
    }
    return true;
}

static void check_surroundings(Checker *checker, const Region *region)
{
    const Clause *clause = region->clause;
    const Region *outer = region->outer;
    if (!outer || is_shared_try(region, outer) ||
        (holds(outer, clause->try_start) && holds(outer, clause->handler_start)))
        return;
    REPORT_AT(checker, FINDING_HANDLER, region->start,
              "the %s at IL_%04x holds this %s, but not its %s", region_names[outer->kind],
              outer->start, region_names[region->kind],
              region->kind == REGION_TRY ? "handler" : "try block");
}

/* The innermost region around an offset; or null. */
static const Region *region_at(Checker *checker, const Regions *regions, int64_t offset)
{
    size_t low = 0, high = regions->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regions->items[middle].start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const Region *region = low ? &regions->items[low - 1] : NULL;
    while (region && !holds(region, offset))
        region = outer_of(checker, region);
    return region;
}

/* Ways in and out. */

typedef struct Edge {
    const TypedInstruction *from;
    const Region *region; /* The region that the edge starts in. */
    int64_t target;
    const char *verb;
} Edge;

static const char *proper_exit(RegionKind kind)
{
    return kind == REGION_TRY || kind == REGION_CATCH ? "leave"
           : kind == REGION_FILTER                    ? "endfilter"
                                                      : "endfinally";
}

static bool check_exits(Checker *checker, const Edge *edge)
{
    bool leaves = edge->from->instruction.info->flow == FLOW_LEAVE;
    for (const Region *left = edge->region; left && !holds(left, edge->target);
         left = outer_of(checker, left))
        if (!leaves || (left->kind != REGION_TRY && left->kind != REGION_CATCH)) {
            REPORT(checker, FINDING_BRANCH, edge->from, "%s out of a %s, which only %s may do",
                   edge->verb, region_names[left->kind], proper_exit(left->kind));
            return false;
        }
    return true;
}

/* A catch handler may leave to any place in its own try block. */
static bool resumes(Checker *checker, const Edge *edge, const Region *entered)
{
    for (const Region *left = edge->region; left; left = outer_of(checker, left))
        if (left->kind == REGION_CATCH && left->clause->try_start == entered->start &&
            left->clause->try_end == entered->end)
            return true;
    return false;
}

static void check_edge(Checker *checker, const Regions *regions, const Edge *edge)
{
    if (!check_exits(checker, edge))
        return;
    for (const Region *entered = region_at(checker, regions, edge->target);
         entered && !holds(entered, edge->from->instruction.offset);
         entered = outer_of(checker, entered)) {
        bool is_try = entered->kind == REGION_TRY;
        if (is_try && (entered->start == edge->target || resumes(checker, edge, entered)))
            continue;
        REPORT(checker, FINDING_BRANCH, edge->from, "%s into %sa %s", edge->verb,
               is_try ? "the middle of " : "", region_names[entered->kind]);
        return;
    }
}

static void check_edges(Checker *checker, const Regions *regions, const TypedInstruction *typed,
                        const Region *region)
{
    const Instruction *instruction = &typed->instruction;
    for (uint32_t i = 0; i < instruction_target_count(instruction); i++)
        check_edge(checker, regions,
                   &(Edge){typed, region, instruction_target(instruction, i), "branches"});
    if (instruction->info->flow <= FLOW_FORK && instruction->end < checker->typing.body.code.size)
        check_edge(checker, regions, &(Edge){typed, region, instruction->end, "falls"});
}

static void check_bounds(Checker *checker, const Region *region)
{
    const TypedInstruction *first = typing_at(&checker->typing, region->start);
    if (region->kind == REGION_TRY && first->before && !is_shared_try(region, region->outer))
        checker_report(checker, FINDING_STACK, region->start,
                       "the stack must be empty where a try block starts");
    if (region->kind != REGION_TRY && !region->start)
        REPORT_AT(checker, FINDING_HANDLER, 0, "the method starts in a %s",
                  region_names[region->kind]);
    if (region->kind != REGION_FILTER)
        return;
    const Instruction *last = &typing_at(&checker->typing, region->end)[-1].instruction;
    if (last->opcode != OP_ENDFILTER)
        checker_report(checker, FINDING_HANDLER, last->offset, "a filter must end with endfilter");
}

/* Instructions that belong in some regions only. */

static const Region *handler_around(Checker *checker, const Region *region)
{
    while (region && region->kind == REGION_TRY)
        region = outer_of(checker, region);
    return region;
}

static bool is_within_catch(Checker *checker, const Region *region)
{
    while (region && region->kind != REGION_CATCH)
        region = outer_of(checker, region);
    return region;
}

static void check_place(Checker *checker, const TypedInstruction *typed, const Region *region)
{
    const Region *forbidding = NULL;
    const char *home = NULL;
    switch (typed->instruction.opcode) {
    case OP_RET:
    case OP_JMP:
    case OP_TAIL:
        forbidding = region;
        break;
    case OP_LOCALLOC:
        forbidding = handler_around(checker, region);
        break;
    case OP_RETHROW:
        home = is_within_catch(checker, region) ? NULL : "in a catch handler";
        break;
    case OP_ENDFINALLY:
        if (!region || (region->kind != REGION_FINALLY && region->kind != REGION_FAULT))
            home = "directly in a finally or a fault handler";
        break;
    case OP_ENDFILTER:
        if (!region || region->kind != REGION_FILTER || region->end != typed->instruction.end)
            home = "at the end of a filter";
        break;
    default:
        break;
    }
    if (forbidding)
        REPORT(checker, FINDING_HANDLER, typed, "is not allowed in a %s",
               region_names[forbidding->kind]);
    if (home)
        REPORT(checker, FINDING_HANDLER, typed, "is allowed only %s", home);
}

void check_regions(Checker *checker)
{
    CLEANUP(vector_deinit) Regions regions = {0};
    VECTOR_EACH (clause, &checker->typing.body.clauses)
        if (!add_regions(checker, &regions, clause))
            return;
    if (!nest(checker, &regions))
        return;
    VECTOR_EACH (region, &regions) {
        check_surroundings(checker, region);
        check_bounds(checker, region);
    }
    VECTOR_EACH (typed, &checker->typing.code) {
        const Region *region = region_at(checker, &regions, typed->instruction.offset);
        check_place(checker, typed, region);
        if (regions.count)
            check_edges(checker, &regions, typed, region);
    }
}
