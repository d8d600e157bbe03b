/* Places blocks in VB. Each line that opens or closes a construct has a sequence point, but the
 * code of a closing line is not always where the construct's body ends. */
#include "inline/anchor.h"

static const Point *find_point(const Host *host, const Block *block, Error *error)
{
    const Point *point = host_point_from(host, host_word(&host->file, block->gap)->start, 0);
    if (!point)
        error_format(error, OUTSIDE_METHODS);
    return point;
}

/* The first word of the next statement that has code. Declarations need not have any. */
static uint32_t next_statement(const HostFile *file, uint32_t gap, uint32_t word_of_point)
{
    uint32_t word = gap;
    while (word < word_of_point && host_word_is(file, word, "Dim Const Static")) {
        uint32_t next = word + 1;
        while (next <= word_of_point &&
               !(host_word(file, next)->starts_line && !host_word_is(file, next - 1, ", _") &&
                 host_word(file, next)->parent == host_word(file, gap)->parent))
            next++;
        if (next > word_of_point)
            break;
        word = next;
    }
    return word;
}

static bool is_end_of(const HostFile *file, uint32_t word, const char *blocks)
{
    return host_word_is(file, word, "End") && host_word_is(file, word + 1, blocks);
}

/* The point that comes last in the source before the gap, as it comes last in the code. */
static const Point *point_before(const HostMethod *method, uint32_t gap)
{
    const Point *found = NULL;
    VECTOR_EACH (point, &method->points)
        if (point->end && point->start < host_word(method->file, gap)->start &&
            (!found || point->start >= found->start))
            found = point;
    return found;
}

static bool opens_branch(const HostMethod *method, uint32_t word)
{
    const Point *point = host_point_of(method->host, word, method->row);
    return point && host_word_is(method->file, word, "If ElseIf Else") &&
           host_word(method->file, host_word_at(method->file, point->end))->starts_line;
}

/* Each branch of an `If` ends in a sequence point for `End If`. The whole statement may have one
 * more, which is where a false condition jumps. */
static bool place_at_end_of_branch(Anchor *anchor, const HostMethod *method, const Point *previous,
                                   uint32_t gap, Error *error)
{
    const HostFile *file = method->file;
    VECTOR_EACH (point, &method->points) {
        if (point->offset <= previous->offset || point->start < host_word(file, gap)->start)
            continue;
        uint32_t word = host_word_of(method->host, point);
        if (!is_end_of(file, word, "If"))
            break;
        anchor_at(anchor, method, point->offset);
        anchor->ends_scopes = true;
        VECTOR_REMOVE_IF(branch, &anchor->entering,
                         branch->word == word || opens_branch(method, branch->word));
        return true;
    }
    return FAIL(error, NEVER_REACHED);
}

/* A state machine that is only suspending jumps over the body of its `Finally`. */
static bool skips_handler(const HostMethod *method, const Branch *branch)
{
    const Point *point = method_point_before(method, branch->end);
    VECTOR_EACH (clause, &method->typing.body.clauses)
        if (clause->handler_start <= branch->offset && branch->target < clause->handler_end &&
            (!point || point->offset < clause->handler_start))
            return true;
    return false;
}

/* `next` starts a handler, or follows the last handler. If there is a `Catch`, an extra jump
 * precedes the `Finally`. */
static bool place_at_end_of_guarded(Anchor *anchor, const HostMethod *method, const Point *previous,
                                    const Point *next, Error *error)
{
    const Clauses *clauses = &method->typing.body.clauses;
    uint32_t end = next->offset;
    VECTOR_EACH (clause, clauses) {
        uint32_t start =
            clause->kind == CLAUSE_FILTER ? clause->filter_start : clause->handler_start;
        if (previous->offset < start && start <= next->offset && next->offset < clause->handler_end)
            end = MINIMUM(end, start);
    }
    const Instruction *last = method_instruction_before(method, end);
    VECTOR_EACH (clause, clauses)
        if (last && clause->kind != CLAUSE_FINALLY && clause->handler_end == last->offset &&
            previous->offset < last->offset && previous->offset >= clause->handler_start)
            end = clause->handler_end;
    if (!anchor_at_exit(anchor, method, end, error))
        return false;
    VECTOR_REMOVE_IF(branch, &anchor->entering, skips_handler(method, branch));
    return true;
}

/* The offset at which the `Case` that contains the gap starts. */
static uint32_t start_of_case(const HostMethod *method, uint32_t gap)
{
    const HostFile *file = method->file;
    unsigned depth = 0;
    for (uint32_t word = gap - 1; word; word--) {
        const Point *point = host_point_of(method->host, word, method->row);
        if (point && is_end_of(file, word, "Select"))
            depth++;
        else if (point && depth && host_word_is(file, word, "Select"))
            depth--;
        else if (point && !depth && host_word_is(file, word, "Case"))
            return point->offset;
    }
    return 0;
}

/* A case ends in a jump, but the last may fall through to `End Select`, where other exits lead
 * too. */
static bool place_at_end_of_case(Anchor *anchor, const HostMethod *method, const Point *next,
                                 uint32_t gap, Error *error)
{
    const HostFile *file = method->file;
    const Branch *jump = method_jump_before(method, next->offset);
    uint32_t start = start_of_case(method, gap);
    if (!is_end_of(file, host_word_of(method->host, next), "Select") ||
        (jump && jump->kind == BRANCH_PLAIN && jump->target == next->offset))
        return anchor_at_exit(anchor, method, next->offset, error);
    anchor_at(anchor, method, next->offset);
    anchor->ends_scopes = true;
    VECTOR_REMOVE_IF(branch, &anchor->entering,
                     branch->offset < start || host_word_is(file, branch->word, "Case") ||
                         (host_word_is(file, branch->word, "Exit") &&
                          host_word_is(file, branch->word + 1, "Select")));
    return true;
}

static bool place_before_point(Anchor *anchor, const HostMethod *method, const Point *next,
                               uint32_t word)
{
    const HostFile *file = method->file;
    bool tests_first = host_word_is(file, word, "While") ||
                       (host_word_is(file, word, "Do") && !host_word(file, word + 1)->starts_line &&
                        host_word_is(file, word + 1, "While Until"));
    if (!tests_first || !anchor_before_loop(anchor, method, next))
        anchor_before(anchor, method, next->offset);
    anchor->ends_scopes = host_word_is(file, word, "End Next Loop");
    return true;
}

static bool place(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                  Error *error)
{
    (void)block;
    const HostFile *file = method->file;
    const Point *previous = point_before(method, gap);
    const Point *next = host_point_from(method->host, host_word(file, gap)->start, method->row);
    if (!previous)
        return FAIL(error, OUTSIDE_METHODS);
    if (method_statement_spans(method, gap))
        return FAIL(error, WITHIN_STATEMENT);
    uint32_t word_of_point = next ? host_word_of(method->host, next) : 0;
    uint32_t word = next_statement(file, gap, word_of_point);
    if (host_word_is(file, word, "Else ElseIf") || is_end_of(file, word, "If"))
        return place_at_end_of_branch(anchor, method, previous, gap, error);
    if (!next ||
        (word != word_of_point && !host_word_is(file, word, "Dim Static Using ReDim Erase")))
        return FAIL(error, NEVER_REACHED);
    if (host_word_is(file, word, "Catch Finally") || is_end_of(file, word, "Try Using SyncLock"))
        return place_at_end_of_guarded(anchor, method, previous, next, error);
    if (!host_word_is(file, word, "Case") && !is_end_of(file, word, "Select"))
        return place_before_point(anchor, method, next, word);
    return host_word_is(file, host_word_of(method->host, previous), "Select")
               ? FAIL(error, WITHIN_STATEMENT)
               : place_at_end_of_case(anchor, method, next, gap, error);
}

const Placer basic_placer = {find_point, place};
