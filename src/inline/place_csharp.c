/* Places blocks in C#. In a debug build, each statement and each brace of a body has a sequence
 * point. */
#include "format/pdb/names.h"
#include "inline/anchor.h"

static bool opens_switch(const HostFile *file, uint32_t brace)
{
    return host_word_is(file, brace, "{") && host_word_is(file, brace - 1, ")") &&
           host_word_is(file, host_word(file, brace - 1)->partner - 1, "switch");
}

static const Point *point_of_top_level(const Host *host)
{
    const Compiled *compiled = host->compiled;
    VECTOR_EACH (point, &host->points) {
        uint32_t kickoff = pdb_kickoff_method(&compiled->pdb, point->method);
        if (span_is(metadata_string(&compiled->module.metadata, METHOD_NAME,
                                    kickoff ? kickoff : point->method),
                    TOP_LEVEL_METHOD))
            return point;
    }
    return NULL;
}

/* Whether the gap follows a type declaration, whose braces have no sequence points. */
static bool follows_type(const Host *host, uint32_t gap)
{
    uint32_t brace = host_word(&host->file, gap - 1)->partner;
    return host_word_is(&host->file, gap - 1, "}") && !opens_switch(&host->file, brace) &&
           !host_point_of(host, brace, 0);
}

static const Point *find_point(const Host *host, const Block *block, Error *error)
{
    const HostFile *file = &host->file;
    uint32_t bracket = host_word(file, block->gap)->parent;
    while (opens_switch(file, bracket))
        bracket = host_word(file, bracket)->parent;
    const Point *point = bracket                          ? host_point_of(host, bracket, 0)
                         : follows_type(host, block->gap) ? NULL
                                                          : point_of_top_level(host);
    if (bracket && !host_word_is(file, bracket, "{"))
        error_format(error, WITHIN_STATEMENT);
    else if (!point || (bracket && point->end != point->start + 1))
        error_format(error, OUTSIDE_METHODS);
    else
        return point;
    return NULL;
}

static bool continues_statement(const HostMethod *method, uint32_t gap)
{
    const HostFile *file = method->file;
    const Point *point = host_point_of(method->host, gap, method->row);
    bool ends_do =
        host_word_is(file, gap, "while") && point && span_at(file->text, point->end - 1) == ';';
    return ends_do || host_word_is(file, gap, "else catch finally") ||
           method_statement_spans(method, gap);
}

static bool starts_section(const HostFile *file, uint32_t word)
{
    return !host_word_is(file, word - 1, "goto") &&
           (host_word_is(file, word, "case") ||
            (host_word_is(file, word, "default") && host_word_is(file, word + 1, ":") &&
             host_word_is(file, word - 1, "{ } ; :")));
}

/* The word that ends the statement list that contains the gap. */
static uint32_t end_of_list(const HostFile *file, uint32_t gap)
{
    uint32_t brace = host_word(file, gap)->parent, word = gap;
    uint32_t end = brace ? host_word(file, brace)->partner : (uint32_t)file->words.count - 1;
    if (!opens_switch(file, brace))
        return end;
    while (word < end && !(host_word(file, word)->parent == brace && starts_section(file, word)))
        word++;
    return word;
}

/* The point between `gap` and `end` with the lowest offset. A loop's code need not start at its
 * header. */
static const Point *first_to_run(const HostMethod *method, uint32_t gap, uint32_t end)
{
    VECTOR_EACH (point, &method->points)
        if (point->end && point->start >= host_word(method->file, gap)->start &&
            point->start < host_word(method->file, end)->start)
            return point;
    return NULL;
}

/* Whether a point is in a `switch` after the gap, though it is the first to run. */
static bool passes_over_switch(const HostMethod *method, uint32_t gap, const Point *first)
{
    const HostFile *file = method->file;
    uint32_t bracket = host_word(file, host_word_of(method->host, first))->parent;
    while (bracket >= gap && !opens_switch(file, bracket))
        bracket = host_word(file, bracket)->parent;
    return bracket >= gap;
}

/* For a `switch` with captured variables, whose own sequence point is replaced by the hidden point
 * that creates their closure. */
static bool place_before_closure(Anchor *anchor, const HostMethod *method, const Point *first,
                                 Error *error)
{
    for (const Point *point = first; point-- > method->points.items && point->is_hidden;) {
        const TypedInstruction *typed = typing_at(&method->typing, point->offset);
        if (typed && typed->instruction.opcode == OP_LDARG_0)
            typed = typing_at(&method->typing, typed->instruction.end);
        if (typed && typed->instruction.opcode == OP_NEWOBJ) {
            anchor_before(anchor, method, point->offset);
            return true;
        }
    }
    return FAIL(error, "the `switch` has no place in the code; put an empty `;` after the block");
}

/* The last `using` declaration among the statements that `end` ends. */
static const Point *last_resource(const HostMethod *method, uint32_t end)
{
    const Point *found = NULL;
    VECTOR_EACH (point, &method->points)
        if (point->end && point_declares_resource(method, point) &&
            host_word(method->file, host_word_of(method->host, point))->parent ==
                host_word(method->file, end)->parent)
            found = point;
    return found;
}

static bool place_before_disposal(Anchor *anchor, const HostMethod *method, const Point *resource,
                                  Error *error)
{
    const Clause *found = NULL;
    VECTOR_EACH (clause, &method->typing.body.clauses)
        if (method_point_before(method, clause->try_start) == resource &&
            (!found || clause->try_end > found->try_end))
            found = clause;
    return found ? anchor_at_exit(anchor, method, found->try_end, error)
                 : FAIL(error, "the compiler has left no place between the last statement and the "
                               "end of a `using` declaration; put an empty `;` after the block");
}

/* The code of a closing brace comes after resources are disposed of, and after an async method has
 * left the try block that catches for its task. */
static bool place_at_end(Anchor *anchor, const HostMethod *method, uint32_t end, Error *error)
{
    const MethodBody *body = &method->typing.body;
    const Point *resource = last_resource(method, end);
    const Point *brace = host_point_of(method->host, end, method->row);
    const Clause *outermost =
        method->is_async && body->clauses.count ? VECTOR_LAST(&body->clauses) : NULL;
    bool is_top_level = !host_word(method->file, end)->parent;
    if (resource)
        return place_before_disposal(anchor, method, resource, error);
    if (!is_top_level && (!brace || !host_word_is(method->file, end, "}")))
        return FAIL(error, NEVER_REACHED);
    if (outermost && (is_top_level || brace->offset >= outermost->try_end))
        return anchor_at_exit(anchor, method, outermost->try_end, error);
    if (is_top_level)
        return anchor_at_exit(anchor, method, (uint32_t)body->code.size, error);
    anchor_at(anchor, method, brace->offset);
    return true;
}

static bool place(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                  Error *error)
{
    (void)block;
    const HostFile *file = method->file;
    if (continues_statement(method, gap))
        return FAIL(error, WITHIN_STATEMENT);
    if (gap > 1 && !host_word_is(file, gap - 1, "{ } ; :"))
        return FAIL(error, "a block must be between statements; put braces around it");
    uint32_t end = end_of_list(file, gap);
    const Point *first = first_to_run(method, gap, end);
    if (!first)
        return place_at_end(anchor, method, end, error);
    if (passes_over_switch(method, gap, first))
        return place_before_closure(anchor, method, first, error);
    anchor_before(anchor, method, first->offset);
    return true;
}

const Placer csharp_placer = {find_point, place};
