/* `.try`, in blocks or with labels. A clause is listed when its handler ends, so inner ones come
 * first. */
#include "text/asm/parse/body_parser.h"

static BranchTarget parse_target(Parser *parser)
{
    BranchTarget target = {.place = here(parser)};
    if (now(parser) == SYMBOL_INTEGER)
        target.offset = parse_unsigned(parser, UINT32_MAX);
    else if (at_name(parser))
        target.label = parse_identifier(parser);
    else
        expected(parser, "`{` or a label");
    return target;
}

/* A block, or `start to end`. */
static void parse_extent(BodyParser *body, BranchTarget *start, BranchTarget *end)
{
    Parser *parser = &body->parser;
    if (now(parser) == '{') {
        *start = (BranchTarget){.place = here(parser), .offset = code_offset(body)};
        parse_inner_block(body);
        *end = (BranchTarget){.place = start->place, .offset = code_offset(body)};
    } else {
        *start = parse_target(parser);
        expect(parser, KW_TO);
        *end = parse_target(parser);
    }
}

static bool accept_clause_kind(BodyParser *body, PendingHandler *handler)
{
    Parser *parser = &body->parser;
    if (accept(parser, KW_CATCH)) {
        handler->kind = CLAUSE_CATCH;
        handler->caught = parse_type_spec(parser);
    } else if (accept(parser, KW_FINALLY)) {
        handler->kind = CLAUSE_FINALLY;
    } else if (accept(parser, KW_FAULT)) {
        handler->kind = CLAUSE_FAULT;
    } else if (accept(parser, KW_FILTER)) {
        handler->kind = CLAUSE_FILTER;
        if (now(parser) == '{')
            parse_extent(body, &handler->filter_start, &handler->handler_start);
        else
            handler->filter_start = parse_target(parser);
    } else {
        return false;
    }
    return true;
}

void parse_try(BodyParser *body)
{
    Parser *parser = &body->parser;
    PendingHandler protected = {0};
    parse_extent(body, &protected.try_start, &protected.try_end);
    size_t clauses = 0;
    for (PendingHandler handler = protected; accept_clause_kind(body, &handler);
         handler = protected) {
        if (now(parser) != '{' && !accept(parser, KW_HANDLER))
            expected(parser, "`{` or `handler`");
        parse_extent(body, &handler.handler_start, &handler.handler_end);
        VECTOR_PUSH(&body->handlers, handler);
        clauses++;
    }
    if (!clauses)
        expected(parser, "`catch`, `filter`, `finally` or `fault`");
}
