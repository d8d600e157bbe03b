/* A method's control flow graph, by instruction. A handler is a successor of its try block's
 * start. */
#pragma once

#include "debug/modules/place.h"

/* Both ends are indices into the code. */
typedef struct FlowEdge {
    size_t from, to;
} FlowEdge;

typedef struct FlowGraph {
    Instructions code;
    size_t here; /* The index of the place's instruction. */
    VECTOR(FlowEdge) edges;
} FlowGraph;

/* Fails if the method has no instruction at the place or after it. */
MUST_CHECK bool flow_graph_init(FlowGraph *graph, Place place);
void flow_graph_deinit(FlowGraph *graph);

typedef enum FlowDirection {
    FORWARDS,
    BACKWARDS,
} FlowDirection;

/* Gives a flag for each instruction: whether a path from `start` gets to it. A path ends at an
 * instruction whose flag in `barriers` is set. */
const bool *flow_graph_reach(const FlowGraph *graph, Arena *arena, size_t start,
                             FlowDirection direction, const bool *barriers);
