#include "debug/modules/flow_graph.h"

#include <stdlib.h>

static int compare_offset(const void *offset, const void *instruction)
{
    return COMPARE(*(const int64_t *)offset, ((const Instruction *)instruction)->offset);
}

/* Invalid IL can name an offset at which no instruction starts. */
static void add_edge(FlowGraph *graph, int64_t from, int64_t to)
{
    const Instruction *code = graph->code.items;
    const Instruction *source =
        bsearch(&from, code, graph->code.count, sizeof *code, compare_offset);
    const Instruction *target = bsearch(&to, code, graph->code.count, sizeof *code, compare_offset);
    if (source && target)
        VECTOR_PUSH(&graph->edges, (FlowEdge){source - code, target - code});
}

static bool falls_through(const Instruction *instruction)
{
    Flow flow = instruction->info->flow;
    return flow != FLOW_JUMP && flow != FLOW_LEAVE && flow != FLOW_EXIT;
}

bool flow_graph_init(FlowGraph *graph, Place place)
{
    *graph = (FlowGraph){0};
    graph->here = place_instructions(place, &graph->code);
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (graph->here == graph->code.count || !place_body(place, &body, &ignored))
        return false;
    VECTOR_EACH (instruction, &graph->code) {
        if (falls_through(instruction))
            add_edge(graph, instruction->offset, instruction->end);
        for (uint32_t i = 0; i < instruction_target_count(instruction); i++)
            add_edge(graph, instruction->offset, instruction_target(instruction, i));
    }
    VECTOR_EACH (clause, &body.clauses) {
        add_edge(graph, clause->try_start, clause->handler_start);
        if (clause->kind == CLAUSE_FILTER)
            add_edge(graph, clause->try_start, clause->filter_start);
    }
    return true;
}

void flow_graph_deinit(FlowGraph *graph)
{
    vector_deinit(&graph->code);
    vector_deinit(&graph->edges);
}

/* The edges are mostly in the order of the code, so a few sweeps along it settle every flag. */
const bool *flow_graph_reach(const FlowGraph *graph, Arena *arena, size_t start,
                             FlowDirection direction, const bool *barriers)
{
    bool *reached = ARENA_NEW(arena, bool, graph->code.count);
    reached[start] = true;
    bool forwards = direction == FORWARDS;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0, count = graph->edges.count; i < count; i++) {
            FlowEdge edge = graph->edges.items[forwards ? i : count - 1 - i];
            size_t near = forwards ? edge.from : edge.to, far = forwards ? edge.to : edge.from;
            if (reached[near] && !reached[far] && (near == start || !barriers[near]))
                reached[far] = has_grown = true;
        }
    }
    return reached;
}
