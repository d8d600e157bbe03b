/* Labels, and the widening of short branches that do not reach. */
#include "text/asm/parse/body_parser.h"

enum {
    /* In bytes. */
    WIDENING = 3,
    SHORT_REACH = 128,

    /* States in the map of labels. A defined label's value is its offset plus LABEL_DEFINED. */
    LABEL_WANTED = 1,
    LABEL_REPEATED,
    LABEL_DEFINED,
};

typedef void TargetVisit(BodyParser *body, Map *labels, BranchTarget *target);

static void visit_targets(BodyParser *body, BodyCounts before, Map *labels, TargetVisit *visit)
{
    for (size_t i = before.jumps; i < body->jumps.count; i++)
        if (body->jumps.items[i].target.label.size)
            visit(body, labels, &body->jumps.items[i].target);
    for (size_t index = before.handlers; index < body->handlers.count; index++) {
        PendingHandler *handler = &body->handlers.items[index];
        BranchTarget *targets[] = {&handler->try_start, &handler->try_end, &handler->filter_start,
                                   &handler->handler_start, &handler->handler_end};
        for (size_t i = 0; i < COUNT_OF(targets); i++)
            if (targets[i]->label.size)
                visit(body, labels, targets[i]);
    }
}

static void want_label(BodyParser *body, Map *labels, BranchTarget *target)
{
    (void)body;
    map_put(labels, target->label, LABEL_WANTED);
}

static void resolve_label(BodyParser *body, Map *labels, BranchTarget *target)
{
    uint64_t found = map_get(labels, target->label);
    if (found >= LABEL_DEFINED)
        target->offset = (int64_t)found - LABEL_DEFINED;
    else
        COMPLAIN(&body->parser, target->place, "the %s has %s label `%.*s`",
                 body->is.in_inserted_block ? "block" : "method",
                 found == LABEL_REPEATED ? "more than one" : "no", SPAN_ARGS(target->label));
    target->label = (Span){0};
}

/* A cheap filter for the labels of a map, by their last two characters. */
typedef struct LabelFilter {
    bool may_have[256];
} LabelFilter;

static bool *filter_place(LabelFilter *filter, Span name)
{
    unsigned ending = span_at(name, name.size - 2) * 23U + span_at(name, name.size - 1);
    return &filter->may_have[ending % COUNT_OF(filter->may_have)];
}

static void define_wanted_labels(const BodyParser *body, size_t first, Map *labels)
{
    LabelFilter filter = {0};
    for (const MapEntry *each = labels->entries; each < labels->entries + labels->count; each++)
        *filter_place(&filter, span_make(each->key, each->key_size)) = true;
    for (size_t i = first; i < body->labels.count; i++) {
        const Label *label = &body->labels.items[i];
        uint64_t state = *filter_place(&filter, label->name) ? map_get(labels, label->name) : 0;
        if (state)
            map_put(labels, label->name,
                    state == LABEL_WANTED ? (uint64_t)label->offset + LABEL_DEFINED
                                          : LABEL_REPEATED);
    }
}

/* Most labels are never used, so only the used ones are indexed, and only they must be unique. */
void resolve_own_labels(BodyParser *body, BodyCounts before)
{
    Map *labels = &body->wanted_labels;
    map_clear(labels);
    visit_targets(body, before, labels, want_label);
    if (labels->count)
        define_wanted_labels(body, before.labels, labels);
    visit_targets(body, before, labels, resolve_label);
    body->labels.count = before.labels;
}

static int64_t moved(const BodyParser *body, int64_t offset)
{
    size_t low = 0, high = body->widened.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (body->widened.items[middle] < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return offset + (int64_t)low * WIDENING;
}

uint32_t final_offset(const BodyParser *body, uint32_t offset)
{
    return offset == NO_OFFSET ? offset : (uint32_t)moved(body, offset);
}

typedef VECTOR(Jump *) Jumps;

static void widen_if_short_of_target(Jump *jump, Jumps *pending)
{
    if (jump->is_short && !jump->widened &&
        (jump->distance < INT8_MIN || jump->distance > INT8_MAX)) {
        jump->widened = true;
        VECTOR_PUSH(pending, jump);
    }
}

static void lengthen_jump(Jump *jump, uint32_t widened_operand, Jumps *pending)
{
    if (widened_operand < jump->target.offset)
        jump->distance += WIDENING;
    if (widened_operand < jump->instruction_end)
        jump->distance -= WIDENING;
    widen_if_short_of_target(jump, pending);
}

/* Widening one branch can put others out of reach, but only short ones, and those lie near it. */
static void lengthen_jumps_over(BodyParser *body, Jump *widened, Jumps *pending)
{
    Jump *first = widened, *end = body->jumps.items + body->jumps.count;
    while (first > body->jumps.items && widened->operand - first[-1].operand <= SHORT_REACH)
        first--;
    for (Jump *jump = first; jump < end && jump->operand <= widened->operand + SHORT_REACH; jump++)
        lengthen_jump(jump, widened->operand, pending);
}

static void widen_branches(BodyParser *body)
{
    CLEANUP(vector_deinit) Jumps pending = {0};
    VECTOR_EACH (jump, &body->jumps) {
        jump->distance = jump->target.offset - jump->instruction_end;
        widen_if_short_of_target(jump, &pending);
    }
    while (pending.count)
        lengthen_jumps_over(body, pending.items[--pending.count], &pending);
    VECTOR_EACH (jump, &body->jumps)
        if (jump->widened)
            VECTOR_PUSH(&body->widened, jump->operand);
}

static void make_room(BodyParser *body)
{
    size_t end = body->bytes.size;
    buffer_extend(&body->bytes, body->widened.count * WIDENING);
    uint8_t *code = body->bytes.data;
    for (size_t i = body->widened.count; i > 0; i--) {
        uint32_t operand = body->widened.items[i - 1];
        memmove(code + operand + i * WIDENING, code + operand, end - operand);
        code[operand - 1] = (uint8_t)opcode_long_branch(code[operand - 1]);
        end = operand;
    }
    VECTOR_EACH (fixup, &body->fixups)
        fixup->offset = final_offset(body, fixup->offset);
}

static void write_distances(BodyParser *body)
{
    VECTOR_EACH (jump, &body->jumps) {
        uint8_t *operand = body->bytes.data + final_offset(body, jump->operand);
        int64_t distance = moved(body, jump->target.offset) - moved(body, jump->instruction_end);
        if (jump->is_short && !jump->widened)
            *operand = (uint8_t)distance;
        else
            store_u32(operand, (uint32_t)distance);
    }
}

static void finish_extent(BodyParser *body, const BranchTarget *start, const BranchTarget *end,
                          uint32_t *from, uint32_t *to)
{
    *from = (uint32_t)moved(body, start->offset);
    *to = (uint32_t)moved(body, end->offset);
    if (*to < *from && !body->parser.diagnostics.errors)
        WARN(&body->parser, start->place, "this block ends before it starts");
}

static void finish_handlers(BodyParser *body)
{
    Handler *kept = ARENA_NEW(&body->code_arena, Handler, body->handlers.count);
    body->is.code.handlers.items = kept;
    body->is.code.handlers.count = (uint32_t)body->handlers.count;
    VECTOR_EACH (pending, &body->handlers) {
        Clause *clause = &kept->clause;
        clause->kind = pending->kind;
        clause->other_flags = pending->other_flags;
        clause->filter_start = (uint32_t)moved(body, pending->filter_start.offset);
        finish_extent(body, &pending->try_start, &pending->try_end, &clause->try_start,
                      &clause->try_end);
        finish_extent(body, &pending->handler_start, &pending->handler_end, &clause->handler_start,
                      &clause->handler_end);
        kept++->caught = pending->caught;
    }
}

void finish_branches(BodyParser *body)
{
    resolve_own_labels(body, (BodyCounts){0});
    if (body->is.extension_state)
        body->parser.program->options->extension.after_labels(body);
    widen_branches(body);
    if (body->widened.count)
        make_room(body);
    write_distances(body);
    finish_handlers(body);
}
