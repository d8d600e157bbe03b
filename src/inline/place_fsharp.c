/* Places blocks in F#. No sequence point marks the end of a body, so a block attaches to the next
 * statement, or to a simple previous one. If the two are in different bodies, indentation
 * decides. */
#include "inline/anchor.h"

static uint32_t column_of_word(const HostFile *file, uint32_t word)
{
    return host_column(file, host_word(file, word)->start);
}

/* A block's column is that of its `#if`; or of its first text, if the `#if` is in column 1. */
static uint32_t column_of_block(const HostFile *file, const Block *block)
{
    uint32_t position = block->directive;
    if (host_column(file, position) > 1)
        return host_column(file, position);
    position = block->start;
    while (position < block->end && isspace(file->masked.data[position]))
        position++;
    return host_column(file, position);
}

/* The statement that starts a line at this column, and ends just before the gap. */
static const Point *statement_before(const Host *host, uint32_t gap, uint32_t column,
                                     uint32_t method)
{
    const HostFile *file = &host->file;
    uint32_t head = host_line_head(file, gap - 1);
    while (head && column_of_word(file, head) > column)
        head = host_line_head(file, head - 1);
    const Point *point = host_point_of(host, head, method);
    return point && column_of_word(file, head) == column &&
                   point->end == host_word(file, gap - 1)->end
               ? point
               : NULL;
}

/* A `let` with a compound right-hand side has no sequence point of its own, only those of its
 * parts. */
static const Point *statement_at(const Host *host, uint32_t word, uint32_t method)
{
    const HostFile *file = &host->file;
    const Point *point = host_point_of(host, word, method);
    uint32_t equals = word + 2 + host_word_is(file, word + 1, "mutable");
    if (point || !host_word_is(file, word, "let") || !host_word_is(file, equals, "=") ||
        !host_word_is(file, equals + 1, "if match try let"))
        return point;
    return host_point_of(host, equals + 1, method);
}

static const Point *find_statement(const Host *host, const Block *block, uint32_t gap,
                                   uint32_t method, Error *error)
{
    const HostFile *file = &host->file;
    uint32_t above = column_of_word(file, host_line_head(file, gap - 1));
    uint32_t column = above <= column_of_word(file, gap) ? 0 : column_of_block(file, block);
    bool may_precede = !column || (column > 1 && column == column_of_word(file, gap));
    const Point *point = may_precede && !host_word_is(file, gap, "elif with finally")
                             ? statement_at(host, gap, method)
                             : NULL;
    point = point ? point : statement_before(host, gap, column ? column : above, method);
    if (!point)
        error_format(error, "the block's place is not clear; put it between statements such as "
                            "`()`, and indent its `#if` as they are");
    return point;
}

uint32_t fsharp_statement_column(const Host *host, const Block *block)
{
    Error ignored;
    const Point *point = find_statement(host, block, block->gap, 0, &ignored);
    uint32_t next = host_word(&host->file, block->gap)->start;
    return host_column(&host->file, point ? MINIMUM(point->start, next) : next);
}

/* The compiler inlines an `inline` function into its callers, without the block. */
static bool is_in_inline_function(const HostFile *file, uint32_t word)
{
    uint32_t column = UINT32_MAX;
    for (uint32_t head = host_line_head(file, word); head; head = host_line_head(file, head - 1)) {
        if (column_of_word(file, head) >= column)
            continue;
        if (column != UINT32_MAX &&
            (host_word_is(file, head + 1, "inline") || host_word_is(file, head + 2, "inline")))
            return true;
        column = column_of_word(file, head);
    }
    return false;
}

static const Point *find_point(const Host *host, const Block *block, Error *error)
{
    const Point *point = find_statement(host, block, block->gap, 0, error);
    if (!point || !is_in_inline_function(&host->file, host_word_of(host, point)))
        return point;
    error_format(error,
                 "a block cannot be in an `inline` function, whose callers have copies of it");
    return NULL;
}

/* Within a statement's sequence point, only an exit can follow the statement's own code. Only
 * branches from within the statement pass through the gap. */
static bool place_after(Anchor *anchor, const HostMethod *method, const Point *statement,
                        Error *error)
{
    uint32_t end = (uint32_t)method->typing.body.code.size;
    VECTOR_EACH (point, &method->points) {
        if (point->offset > statement->offset)
            end = MINIMUM(end, point->offset);
        if (point->start > statement->start && point->end <= statement->end)
            return FAIL(error,
                        "the statement before the block has parts; put `()` after the block");
    }
    const TypedInstruction *last = typing_at(&method->typing, statement->offset);
    while (last && last->instruction.end < end)
        last++;
    bool leaves = last && last->instruction.info->flow > FLOW_FORK;
    anchor_at(anchor, method, leaves ? last->instruction.offset : end);
    anchor->ends_scopes = true;
    VECTOR_REMOVE_IF(branch, &anchor->entering,
                     branch->offset < statement->offset || branch->offset >= anchor->offset);
    const TypedInstruction *next = typing_at(&method->typing, anchor->offset);
    return !next || !next->before ||
           FAIL(error, "the expression before the block gives a result; put the block before it");
}

/* The sequence point of a `for` can lie inside its loop, after those of the collection
 * expression. */
static const Point *first_of_header(const HostMethod *method, uint32_t word, const Point *own)
{
    const HostFile *file = method->file;
    uint32_t end = word, parent = host_word(file, word)->parent;
    while (end < file->words.count &&
           !(host_word_is(file, end, "do") && host_word(file, end)->parent == parent))
        end++;
    VECTOR_EACH (point, &method->points)
        if (point->start >= own->start && point->start < host_word(file, end)->start)
            return point;
    return own;
}

static bool place(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                  Error *error)
{
    const Point *point = find_statement(method->host, block, gap, method->row, error);
    if (!point)
        return false;
    if (point->start < host_word(method->file, gap)->start) {
        bool defines_next =
            column_of_word(method->file, gap) == host_column(method->file, point->start);
        return defines_next ? FAIL(error, "the definition after the block has no place in the "
                                          "code; put `()` between them")
                            : place_after(anchor, method, point, error);
    }
    if (host_word_is(method->file, gap, "for"))
        point = first_of_header(method, gap, point);
    if (!host_word_is(method->file, gap, "while") || !anchor_before_loop(anchor, method, point))
        anchor_before(anchor, method, point->offset);
    return true;
}

const Placer fsharp_placer = {find_point, place};
