#include "debug/values/case_variables.h"

#include "debug/modules/flow_graph.h"
#include "format/pdb/names.h"

enum {
    MOST_NESTED_FUNCTIONS = 256
};

typedef struct Capture {
    DebugModule *module;
    const Metadata *metadata;
    uint32_t closure;
    Span field;
} Capture;

static bool names_capture(const Capture *capture, const Instruction *instruction)
{
    return operand_is_token(instruction->info->operand) &&
           token_names_field(capture->metadata, (Token)instruction->operand, capture->closure,
                             capture->field);
}

/* The MethodDef row of the lambda or the local function that an instruction names; or zero. */
static uint32_t nested_function(const Metadata *metadata, const Instruction *instruction)
{
    if (instruction->info->operand != OPERAND_METHOD)
        return 0;
    Token type = type_of_callee(metadata, (Token)instruction->operand);
    Span name = name_of_callee_alone(metadata, (Token)instruction->operand);
    if (token_table(type) == TABLE_TYPE_DEF && name_of_method_in_source(name).inner.size)
        ROWS_EACH (method, metadata_list(metadata, TYPE_DEF_METHODS, token_row(type)))
            if (span_equal(metadata_string(metadata, METHOD_NAME, method), name))
                return method;
    return 0;
}

static void add_function(Places *functions, DebugModule *module, uint32_t method)
{
    CLEANUP(vector_deinit) Places entries = {0};
    if (method && functions->count < MOST_NESTED_FUNCTIONS)
        place_entries(module, method, &entries);
    VECTOR_EACH (entry, &entries)
        if (!places_have_method(functions, *entry))
            VECTOR_PUSH(functions, *entry);
}

/* Whether the method uses the variable, itself or through the functions within it. */
static bool function_uses(const Capture *capture, uint32_t method)
{
    CLEANUP(vector_deinit) Places functions = {0};
    add_function(&functions, capture->module, method);
    for (size_t i = 0; i < functions.count; i++) {
        CLEANUP(vector_deinit) Instructions code = {0};
        place_instructions(functions.items[i], &code);
        VECTOR_EACH (instruction, &code) {
            if (names_capture(capture, instruction))
                return true;
            add_function(&functions, capture->module,
                         nested_function(capture->metadata, instruction));
        }
    }
    return false;
}

/* For each instruction of the method with the switch, what it does with one variable. */
typedef struct Roles {
    bool *is_visible; /* It belongs to a statement, and not to the hidden tests of the patterns. */
    bool *starts;     /* It makes the closure, so that the switch starts anew. */
    bool *stores;
    bool *uses; /* Only visible code counts, since that lies in the variable's own section. */
} Roles;

static void find_visible(bool *is_visible, Place place, const Instructions *code)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    for (size_t i = 0, passed = 0; i < code->count; i++) {
        while (passed < points.count && points.items[passed].offset <= code->items[i].offset)
            passed++;
        is_visible[i] = passed && !sequence_point_is_hidden(&points.items[passed - 1]);
    }
}

/* No instruction creates a closure that is a struct, so `starts` is then all false. */
static Roles find_roles(Arena *arena, const Capture *capture, Place place, const Instructions *code)
{
    size_t count = code->count;
    Roles roles = {ARENA_NEW(arena, bool, count), ARENA_NEW(arena, bool, count),
                   ARENA_NEW(arena, bool, count), ARENA_NEW(arena, bool, count)};
    find_visible(roles.is_visible, place, code);
    for (size_t i = 0; i < count; i++) {
        const Instruction *instruction = &code->items[i];
        bool names = names_capture(capture, instruction);
        roles.starts[i] = instruction->opcode == OP_NEWOBJ &&
                          type_of_callee(capture->metadata, (Token)instruction->operand) ==
                              token_make(TABLE_TYPE_DEF, capture->closure);
        roles.stores[i] = names && instruction->opcode == OP_STFLD;
        roles.uses[i] =
            roles.is_visible[i] &&
            (names || function_uses(capture, nested_function(capture->metadata, instruction)));
    }
    if (!memchr(roles.starts, true, count) && !place_kickoff_method(place))
        roles.starts[0] = true;
    return roles;
}

/* How sure it is that a place lies in a variable's section, by where the variable is used. Of
 * several variables with one name, the one with the highest rank is in scope. */
enum {
    RANK_NONE,
    RANK_OTHER_BRANCH,
    RANK_BEHIND, /* Plus the index of the use: the sections follow one another in the code. */
    RANK_AHEAD = INT32_MAX - 1,
    RANK_THIS_STATEMENT,
};

/* The first instruction that has both flags, or `count`. */
static size_t first_with_both(const bool *a, const bool *b, size_t count)
{
    size_t index = 0;
    while (index < count && !(a[index] && b[index]))
        index++;
    return index;
}

/* The variable must be assigned on every path to the place. That is not enough, since the test of
 * one pattern can assign the variable of another. */
static size_t rank_variable(const Capture *capture, Place place, const FlowGraph *graph)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    size_t count = graph->code.count, here = graph->here, rank = RANK_NONE;
    Roles roles = find_roles(&arena, capture, place, &graph->code);
    const bool *since_store = flow_graph_reach(graph, &arena, here, BACKWARDS, roles.stores);
    if (first_with_both(since_store, roles.starts, count) < count)
        return RANK_NONE;
    size_t section = MINIMUM(first_with_both(since_store, roles.is_visible, count), here);
    const bool *in_section = flow_graph_reach(graph, &arena, section, FORWARDS, roles.starts);
    const bool *ahead = flow_graph_reach(graph, &arena, here, FORWARDS, roles.starts);
    const bool *behind = flow_graph_reach(graph, &arena, here, BACKWARDS, roles.starts);
    IlRange statement = place_sequence_range(place).range;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = graph->code.items[i].offset;
        if (!roles.uses[i])
            continue;
        if (offset >= statement.start && offset < statement.end)
            return RANK_THIS_STATEMENT;
        if (in_section[i] || behind[i])
            rank = MAXIMUM(rank, ahead[i]    ? RANK_AHEAD
                                 : behind[i] ? RANK_BEHIND + i
                                             : RANK_OTHER_BRANCH);
    }
    return rank;
}

CaseScope case_variable_scope(Place place, uint32_t closure, Span field, bool holds_switch)
{
    Capture capture = {place.module, debug_module_metadata(place.module), closure, field};
    if (!holds_switch)
        return function_uses(&capture, place.method) ? CASE_IN_SCOPE : CASE_OUT_OF_SCOPE;
    CLEANUP(flow_graph_deinit) FlowGraph graph = {0};
    if (!flow_graph_init(&graph, place))
        return CASE_AMBIGUOUS;
    size_t own = rank_variable(&capture, place, &graph), best_other = RANK_NONE;
    ROWS_EACH (row, metadata_list(capture.metadata, TYPE_DEF_FIELDS, closure)) {
        capture.field = metadata_string(capture.metadata, FIELD_NAME, row);
        if (own && !span_equal(capture.field, field) &&
            span_equal(name_in_source(capture.field).name, name_in_source(field).name))
            best_other = MAXIMUM(best_other, rank_variable(&capture, place, &graph));
    }
    if (!own || own < best_other)
        return CASE_OUT_OF_SCOPE;
    return own > best_other ? CASE_IN_SCOPE : CASE_AMBIGUOUS;
}
