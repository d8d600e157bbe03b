/* Splices blocks of inline IL into a compiled method.
 *
 * A block is parsed just before the instruction at its offset. By then the labels, try blocks and
 * scopes that start at that offset have been marked, so they include the block unless they are
 * moved to its end. */
#include "text/asm/weave/splices.h"

static bool has_label_at_end(const BodyParser *body, BodyCounts before)
{
    return body->labels.count > before.labels &&
           VECTOR_LAST(&body->labels)->offset == code_offset(body);
}

/* An empty block gets a `nop` and a sequence point, so that a later run can tell that it was
 * woven. */
static void mark_empty_block(BodyParser *body, const Splice *splice)
{
    note_instruction(body, code_offset(body), splice->text.data);
    buffer_char(&body->bytes, OP_NOP);
}

/* Returns whether the code can run on past the block's end. */
static bool parse_splice_text(BodyParser *body, const Splice *splice)
{
    BodyCounts before = {body->labels.count, body->jumps.count, body->handlers.count};
    *open_splice(body) = (OpenSplice){.splice = splice, .last = splice->text.data};
    body->is.first_slot = (uint32_t)body->slot_types.count;
    body->is.in_inserted_block = body->parser.has_source_generics = true;
    uint32_t start = code_offset(body);
    parse_inserted_text(body, splice->text);
    if (splice->text.size && code_offset(body) == start)
        mark_empty_block(body, splice);
    bool goes_on = !open_splice(body)->has_ended || has_label_at_end(body, before);
    resolve_own_labels(body, before);
    for (size_t i = before.handlers; i < body->handlers.count; i++)
        body->handlers.items[i].is_inserted = true;
    if (goes_on && splice->exit == SPLICE_STOPS)
        COMPLAIN(&body->parser, open_splice(body)->last,
                 "the block must end in `ret` or `throw`, since the code that it replaces does not "
                 "go on either");
    body->is.in_inserted_block = body->parser.has_source_generics = false;
    body->is.first_slot = 0;
    *open_splice(body) = (OpenSplice){0};
    return goes_on;
}

static void move_past(uint32_t *offset, OffsetPair extent)
{
    if (*offset == extent.first)
        *offset = extent.second;
}

static void move_scopes_past(BodyParser *body, OffsetPair extent)
{
    VECTOR_EACH (open, &body->open_scopes)
        move_past(&open->scope->start, extent);
    VECTOR_EACH (pair, &body->hoisted)
        if (pair->offsets.second == NO_OFFSET)
            move_past(&pair->offsets.first, extent);
}

/* Extends the scopes that end at a block over it. An empty scope stays empty. */
static void extend_scopes_over(BodyParser *body, OffsetPair extent)
{
    LIST_EACH (scope, &body->is.code.scopes)
        if (scope->start < extent.first)
            move_past(&scope->end, extent);
    VECTOR_EACH (pair, &body->hoisted)
        if (pair->offsets.first < extent.first)
            move_past(&pair->offsets.second, extent);
}

/* The file that a `.line` with no file name would continue. */
static Span current_file(const BodyParser *body)
{
    Span file = body->is.has_line ? body->is.line.file : (Span){0};
    for (size_t i = body->lines.count; i > 0 && !file.size; i--)
        file = body->lines.items[i - 1].file;
    return file;
}

static void emit_return(BodyParser *body, const Splice *splice, Span file)
{
    body->is.line = (Line){splice->shown, .file = file};
    body->is.has_line = splice->shown.line;
    note_instruction(body, code_offset(body), NULL);
    buffer_char(&body->bytes, OP_RET);
}

static void parse_next_splice(BodyParser *body, SpliceState *state)
{
    const Splice *splice = &state->splices.items[state->done];
    SplicedBlock *block = &state->blocks[state->done];
    Line hidden = {.point = {.line = HIDDEN_LINE, .end_line = HIDDEN_LINE}};
    Line following = body->is.has_line ? body->is.line : hidden;
    following.file = current_file(body);
    OffsetPair extent = {code_offset(body), 0};
    if (splice->exit == SPLICE_RETURNS)
        emit_return(body, splice, following.file);
    else
        block->skips = parse_splice_text(body, splice) && splice->exit == SPLICE_SKIPS;
    if (block->skips) {
        block->jump = body->jumps.count;
        emit_branch(body);
    }
    extent.second = code_offset(body);
    if (splice->ends_scopes)
        extend_scopes_over(body, extent);
    if (!splice->joins_scopes)
        move_scopes_past(body, extent);
    block->extent = extent;
    state->added_size += extent.second - extent.first;
    state->done++;
    body->is.line = following;
    body->is.has_line = true;
}

static SpliceState *start_splicing(BodyParser *body)
{
    SpliceState *state = PARSER_NEW(&body->parser, SpliceState);
    state->splices = *(const MethodSplices *)body->is.method->insertions;
    state->blocks = ARENA_NEW(&body->parser.arena, SplicedBlock, state->splices.count);
    return body->is.extension_state = state;
}

static bool is_splice_due(const BodyParser *body, const SpliceState *state)
{
    return !state->open.splice && state->done < state->splices.count &&
           state->splices.items[state->done].offset + state->added_size == code_offset(body);
}

void parse_instruction_with_splices(BodyParser *body)
{
    Parser *parser = &body->parser;
    SpliceState *state = body->is.extension_state ? body->is.extension_state : start_splicing(body);
    while (is_splice_due(body, state))
        parse_next_splice(body, state);
    Opcode opcode = now(parser) - WORD_FIRST_OPCODE;
    uint32_t offset = code_offset(body);
    TextPlace start = here(parser);
    advance(parser);
    OpenSplice *open = &state->open;
    if (!open->splice || open->is_expanding || !accept_source_operand(body, opcode, start))
        parse_after_mnemonic(body, opcode);
    if (open->is_expanding)
        return;
    open->last = start;
    open->has_ended = opcode_infos[opcode].flow > FLOW_FORK;
    note_instruction(body, offset, start);
}

/* The offset at which a branch ended in the compiled method; NO_OFFSET for a branch within a
 * block. */
static uint32_t end_as_compiled(const BodyParser *body, const Jump *jump)
{
    const SpliceState *state = body->is.extension_state;
    uint32_t end = jump->instruction_end;
    for (size_t i = 0; i < state->done; i++) {
        const OffsetPair *extent = &state->blocks[i].extent;
        if (jump->operand >= extent->first && jump->operand < extent->second)
            return NO_OFFSET;
        if (jump->operand >= extent->second)
            end -= extent->second - extent->first;
    }
    return end;
}

static bool enters(const Splice *splice, uint32_t branch_end)
{
    VECTOR_EACH (end, &splice->entering)
        if (*end == branch_end)
            return true;
    return branch_end == NO_OFFSET;
}

static void settle_starts(BodyParser *body, const Splice *splice, OffsetPair extent)
{
    VECTOR_EACH (jump, &body->jumps)
        if (jump->target.offset == extent.first && !enters(splice, end_as_compiled(body, jump)))
            jump->target.offset = extent.second;
    uint32_t clause = 0;
    VECTOR_EACH (handler, &body->handlers)
        if (!handler->is_inserted && clause++ < splice->first_clause_around &&
            handler->try_start.offset == extent.first)
            handler->try_start.offset = extent.second;
}

void finish_splices(BodyParser *body)
{
    const SpliceState *state = body->is.extension_state;
    const SplicedBlock *blocks = state->blocks;
    for (size_t i = 0; i < state->done; i++)
        if (blocks[i].skips)
            body->jumps.items[blocks[i].jump].target.offset =
                blocks[i + state->splices.items[i].resume].extent.second;
    for (size_t i = 0; i < state->done; i++)
        settle_starts(body, &state->splices.items[i], blocks[i].extent);
}
