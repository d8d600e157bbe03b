#include "format/il/stack_depth.h"

typedef struct StackPath {
    int64_t offset;
    uint32_t depth;
} StackPath;

void stack_meter_deinit(StackMeter *meter)
{
    vector_deinit(&meter->visited);
    vector_deinit(&meter->depths);
    vector_deinit(&meter->pending);
}

ALWAYS_INLINE uint32_t depth_after(const StackMeter *meter, const Instruction *instruction,
                                   uint32_t depth)
{
    const OpcodeInfo *info = instruction->info;
    if (info->flow == FLOW_LEAVE || info->flow == FLOW_EXIT)
        return 0;
    uint32_t pops = (uint32_t)info->pops, pushes = (uint32_t)info->pushes;
    if (info->pops == STACK_VARIES) {
        CallShape call = meter->shape_of(meter->context, (Token)instruction->operand);
        bool creates = instruction->opcode == OP_NEWOBJ;
        pops = call.arguments - (creates && call.has_this) + (instruction->opcode == OP_CALLI);
        pushes = creates || call.returns;
    }
    return depth - MINIMUM(depth, pops) + pushes;
}

/* Follows the fall-through path, queues each branch target, and returns the greatest depth seen. */
static uint32_t follow(StackMeter *meter, Span bytes, StackPath path)
{
    Cursor code = cursor_at(bytes, (uint64_t)path.offset);
    uint32_t deepest = path.depth;
    Instruction instruction;
    while (cursor_remaining(&code) && !meter->visited.items[code.offset] &&
           instruction_read(&code, &instruction)) {
        meter->visited.items[instruction.offset] = true;
        path.depth = depth_after(meter, &instruction, path.depth);
        deepest = MAXIMUM(deepest, path.depth);
        if (instruction.info->flow < FLOW_FORK)
            continue;
        for (uint32_t i = 0; i < instruction_target_count(&instruction); i++)
            VECTOR_PUSH(&meter->pending,
                        (StackPath){instruction_target(&instruction, i), path.depth});
        if (instruction.info->flow != FLOW_FORK)
            break;
    }
    return deepest;
}

static bool receives_exception(const Clause *clause)
{
    return clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
}

uint32_t stack_meter_measure(StackMeter *meter, const MethodBody *body)
{
    VECTOR_RESERVE(&meter->visited, body->code.size + 1);
    memset(meter->visited.items, false, body->code.size);
    VECTOR_EACH (clause, &body->clauses) {
        VECTOR_PUSH(&meter->pending,
                    (StackPath){clause->handler_start, receives_exception(clause)});
        if (clause->kind == CLAUSE_FILTER)
            VECTOR_PUSH(&meter->pending, (StackPath){clause->filter_start, 1});
    }
    VECTOR_PUSH(&meter->pending, (StackPath){0, 0});

    uint32_t deepest = 0;
    while (meter->pending.count) {
        uint32_t depth = follow(meter, body->code, meter->pending.items[--meter->pending.count]);
        deepest = MAXIMUM(deepest, depth);
    }
    return deepest;
}

/* `depths` holds one more than the depth at each offset, or zero until that is known. */
ALWAYS_INLINE bool agree_on_depth(uint32_t *depths, size_t size, int64_t offset, uint32_t depth)
{
    if ((uint64_t)offset >= size)
        return false;
    depths[offset] = depths[offset] ? depths[offset] : depth + 1;
    return depths[offset] == depth + 1;
}

bool stack_meter_surely_fits(StackMeter *meter, const MethodBody *body,
                             const Instruction *instructions, size_t count)
{
    size_t size = body->code.size;
    VECTOR_RESERVE(&meter->depths, size + 1);
    uint32_t *depths = memset(meter->depths.items, 0, size * sizeof *depths), depth = 0;
    bool agrees = true, falls_in = true;
    VECTOR_EACH (clause, &body->clauses)
        agrees &= agree_on_depth(depths, size, clause->handler_start, receives_exception(clause)) &&
                  (clause->kind != CLAUSE_FILTER ||
                   agree_on_depth(depths, size, clause->filter_start, 1));
    for (const Instruction *each = instructions; agrees && each < instructions + count; each++) {
        depth = falls_in ? depth : depths[each->offset] - (depths[each->offset] != 0);
        agrees = agree_on_depth(depths, size, each->offset, depth) && depth <= body->max_stack;
        depth = depth_after(meter, each, depth);
        agrees &= depth <= body->max_stack;
        falls_in = each->info->flow <= FLOW_FORK;
        if (each->info->flow >= FLOW_FORK)
            for (uint32_t i = 0; i < instruction_target_count(each); i++)
                agrees &= agree_on_depth(depths, size, instruction_target(each, i), depth);
    }
    return agrees;
}
