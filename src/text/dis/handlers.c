/* Exception clauses.
 *
 * The assembler lists a clause when its handler's block ends. So the clauses can be written as
 * blocks if, read from the last to the first, they describe the code from its end to its start. */
#include "text/dis/parts.h"

enum {
    DEEPEST_BLOCK = 200
};

typedef struct BlockWalk {
    Printer *printer;
    size_t clauses_left;
    unsigned depth;
} BlockWalk;

static const Clause *next_clause(const BlockWalk *walk)
{
    return walk->clauses_left ? &walk->printer->method.body.clauses.items[walk->clauses_left - 1]
                              : NULL;
}

static bool is_labelled(const MethodState *method, uint32_t offset)
{
    return offset <= method->body.code.size && method->labelled.items[offset];
}

static void print_clause_kind(Printer *printer, const Clause *clause)
{
    switch (clause->kind) {
    case CLAUSE_CATCH:
        print(printer, "catch ");
        spell_token_operand(&printer->speller, printer->text, OPERAND_TYPE, clause->caught);
        break;
    case CLAUSE_FILTER:
        print(printer, "filter");
        break;
    case CLAUSE_FINALLY:
        print(printer, "finally");
        break;
    case CLAUSE_FAULT:
        print(printer, "fault");
        break;
    }
}

static bool walk_region(BlockWalk *walk, uint32_t start, uint32_t end);

/* `opening` is the block's first line, or null if that is the kind of `clause`. */
static bool walk_block(BlockWalk *walk, uint32_t start, uint32_t end, const Clause *clause,
                       const char *opening, const char *closing)
{
    Printer *printer = walk->printer;
    if (start >= end || !is_labelled(&printer->method, start) ||
        !is_labelled(&printer->method, end))
        return false;
    MarkScope outer = begin_mark(printer, end, MARK_BLOCK);
    print(printer, closing);
    end_mark(printer, outer)->indent_before = -1;
    if (!walk_region(walk, start, end))
        return false;
    outer = begin_mark(printer, start, MARK_BLOCK);
    if (!opening)
        print_clause_kind(printer, clause);
    print(printer, opening ? opening : "\n{");
    end_mark(printer, outer)->indent_after = 1;
    return true;
}

/* Moves `end` from the end of the clause's blocks to their start. */
static bool walk_handler(BlockWalk *walk, const Clause *clause, uint32_t *end)
{
    bool filtered = clause->kind == CLAUSE_FILTER;
    *end = filtered ? clause->filter_start : clause->handler_start;
    return walk_block(walk, clause->handler_start, clause->handler_end, clause,
                      filtered ? "{  // handler" : NULL, "}  // end handler") &&
           (!filtered || walk_block(walk, clause->filter_start, clause->handler_start, clause, NULL,
                                    "}  // end filter"));
}

static bool walk_try(BlockWalk *walk)
{
    const Clause *last = next_clause(walk);
    uint32_t end = last->handler_end;
    do {
        const Clause *clause = next_clause(walk);
        if (!clause || clause->try_start != last->try_start || clause->try_end != last->try_end ||
            clause->handler_end != end || clause->other_flags)
            return false;
        walk->clauses_left--;
        if (!walk_handler(walk, clause, &end))
            return false;
    } while (end != last->try_end);
    return walk_block(walk, last->try_start, last->try_end, last, ".try\n{", "}  // end .try");
}

static bool walk_region(BlockWalk *walk, uint32_t start, uint32_t end)
{
    if (++walk->depth > DEEPEST_BLOCK)
        return false;
    for (const Clause *clause;
         (clause = next_clause(walk)) && clause->try_start >= start && clause->handler_end <= end;
         end = clause->try_start)
        if (!walk_try(walk))
            return false;
    walk->depth--;
    return true;
}

bool mark_handler_blocks(Printer *printer)
{
    MethodState *method = &printer->method;
    size_t unsound = printer->speller.unsound_references;
    BlockWalk walk = {printer, method->body.clauses.count, 0};
    if (!walk_region(&walk, 0, (uint32_t)method->body.code.size) || walk.clauses_left) {
        method->marks.count = 0;
        printer->speller.unsound_references = unsound;
        return false;
    }
    for (size_t low = 0, high = method->marks.count; low + 1 < high; low++, high--) {
        Mark swapped = method->marks.items[low];
        method->marks.items[low] = method->marks.items[high - 1];
        method->marks.items[high - 1] = swapped;
    }
    return true;
}

static void print_place(Printer *printer, const char *before, uint32_t offset, bool by_label)
{
    print(printer, before);
    if (by_label)
        spell_label(printer->text, offset, &printer->method.style);
    else
        buffer_decimal(printer->text, offset);
}

static void print_extent(Printer *printer, const char *before, uint32_t start, uint32_t end)
{
    bool by_label = is_labelled(&printer->method, start) && is_labelled(&printer->method, end);
    print_place(printer, before, start, by_label);
    print_place(printer, " to ", end, by_label);
}

void print_handler_clauses(Printer *printer)
{
    VECTOR_EACH (clause, &printer->method.body.clauses) {
        start_line(printer, ".try");
        print_extent(printer, " ", clause->try_start, clause->try_end);
        print(printer, " ");
        print_clause_kind(printer, clause);
        if (clause->kind == CLAUSE_FILTER)
            print_place(printer, " ", clause->filter_start,
                        is_labelled(&printer->method, clause->filter_start));
        print_extent(printer, " handler ", clause->handler_start, clause->handler_end);
        end_line(printer);
        if (clause->other_flags)
            PRINT_NOTE(printer, NOTE_CLAUSE_FLAGS, "0x%x", clause->other_flags);
    }
}
