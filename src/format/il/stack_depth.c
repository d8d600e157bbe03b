#include "format/il/stack_depth.h"

#include "format/il/opcode.h"

typedef struct StackPath {
    int64_t offset;
    uint32_t depth;
} StackPath;

void stack_meter_deinit(StackMeter *meter)
{
    vector_deinit(&meter->visited);
    vector_deinit(&meter->pending);
}

static uint32_t depth_after(const StackMeter *meter, const Instruction *instruction, uint32_t depth)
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
    Error undecodable;
    while (cursor_remaining(&code) && !meter->visited.items[code.offset] &&
           instruction_decode(&code, &instruction, &undecodable)) {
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

uint32_t stack_meter_measure(StackMeter *meter, const MethodBody *body)
{
    VECTOR_RESERVE(&meter->visited, body->code.size + 1);
    memset(meter->visited.items, false, body->code.size);
    VECTOR_EACH (clause, &body->clauses) {
        bool receives_exception = clause->kind == CLAUSE_CATCH || clause->kind == CLAUSE_FILTER;
        VECTOR_PUSH(&meter->pending, (StackPath){clause->handler_start, receives_exception});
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
