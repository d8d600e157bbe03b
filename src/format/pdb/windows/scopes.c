/* Local scopes, with their variables and constants. */
#include "format/metadata/flags.h"
#include "format/pdb/names.h"
#include "format/pdb/windows/annotations.h"
#include "format/pdb/windows/converter.h"

typedef struct ScopeRange {
    uint32_t start, end;
    const BlockSymbol *block;
} ScopeRange;

typedef struct ScopeConverter {
    Converter *converter;
    const ConvertedMethod *method;
    Annotations annotations;
    VECTOR(ScopeRange) ranges;
    Buffer hoisted_scopes; /* The record of that name, for VB. */
} ScopeConverter;

static void scope_converter_deinit(ScopeConverter *state)
{
    annotations_deinit(&state->annotations);
    vector_deinit(&state->ranges);
    buffer_deinit(&state->hoisted_scopes);
}

/* VB gives the scope of a hoisted local by a slot that is named like the local's field. */
static bool is_hoisted(const ScopeConverter *state, const SlotSymbol *slot)
{
    return state->method->is_visual_basic && state->method->kickoff &&
           name_in_source(slot->name).is_hoisted;
}

static void add_hoisted_scope(ScopeConverter *state, const SlotSymbol *slot,
                              const ScopeRange *range)
{
    Buffer *record = &state->hoisted_scopes;
    uint32_t index = name_in_source(slot->name).scope;
    size_t offset = (size_t)index * 2 * sizeof(uint32_t), end = offset + 2 * sizeof(uint32_t);
    size_t growth = end - MINIMUM(end, record->size);
    if (index >= state->converter->module->metadata.rows[TABLE_FIELD] ||
        !effort_spend(&state->converter->streams.effort, growth))
        return;
    buffer_fill(record, 0, growth);
    store_u32(record->data + offset, range->start);
    store_u32(record->data + offset + sizeof(uint32_t), range->end - range->start);
}

static void annotate(ScopeConverter *state, Token owner, KnownGuid kind, Span value)
{
    if (value.size)
        converter_add_record(state->converter, owner, kind, value);
}

static void add_variable(ScopeConverter *state, const SlotSymbol *slot)
{
    Builder *pdb = &state->converter->pdb;
    Token token = ADD_ROW(pdb, TABLE_LOCAL_VARIABLE, slot->is_generated ? LOCAL_VARIABLE_HIDDEN : 0,
                          slot->index, builder_string(pdb, slot->name));
    annotate(state, token, GUID_TUPLE_NAMES,
             annotations_take_tuple(&state->annotations, slot->name, slot->index, 0));
    annotate(state, token, GUID_DYNAMIC_FLAGS,
             annotations_take_dynamic(&state->annotations, slot->name, slot->index));
}

static void add_constant(ScopeConverter *state, const ConstantSymbol *constant, uint32_t start)
{
    Builder *pdb = &state->converter->pdb;
    convert_constant(state->converter, constant);
    Span signature = converter_take_blob(state->converter);
    Token token = ADD_ROW(pdb, TABLE_LOCAL_CONSTANT, builder_string(pdb, constant->name),
                          builder_blob(pdb, signature));
    annotate(state, token, GUID_TUPLE_NAMES,
             annotations_take_tuple(&state->annotations, constant->name, NO_SLOT, start));
    /* Only the name says which constant is dynamic, so rule out the namesakes that cannot be. */
    if (span_at(signature, 0) > ELEMENT_STRING)
        annotate(state, token, GUID_DYNAMIC_FLAGS,
                 annotations_take_dynamic(&state->annotations, constant->name, NO_SLOT));
}

static bool declares_anything(const ScopeConverter *state, const BlockSymbol *block)
{
    LIST_EACH (slot, &block->slots)
        if (!is_hoisted(state, slot))
            return true;
    return block->constants.first;
}

/* A Portable PDB has such a scope even if it declares nothing, for the sake of its imports. */
static bool is_outermost_of_source(const ScopeConverter *state, const ScopeRange *range)
{
    return range == state->ranges.items &&
           (state->method->sequence_points || state->method->move_next);
}

static void add_scope(ScopeConverter *state, const ScopeRange *range)
{
    Builder *pdb = &state->converter->pdb;
    if (is_outermost_of_source(state, range) || declares_anything(state, range->block))
        ADD_ROW(pdb, TABLE_LOCAL_SCOPE, state->method->procedure->token,
                state->method->import_scope, pdb->rows[TABLE_LOCAL_VARIABLE] + 1,
                pdb->rows[TABLE_LOCAL_CONSTANT] + 1, range->start, range->end - range->start);
    LIST_EACH (slot, &range->block->slots)
        if (is_hoisted(state, slot))
            add_hoisted_scope(state, slot, range);
        else if (slot->index <= UINT16_MAX)
            add_variable(state, slot);
    LIST_EACH (constant, &range->block->constants)
        add_constant(state, constant, range->start);
}

/* VB ends a block at its last byte and not after it, unless the block is the outermost. */
static ScopeRange range_of(const ConvertedMethod *method, const BlockSymbol *block)
{
    bool is_inclusive = method->is_visual_basic && block->parent && block->parent->parent;
    uint64_t end = block->parent ? (uint64_t)block->start + block->size + is_inclusive : UINT64_MAX;
    return (ScopeRange){MINIMUM(block->start, method->code_size),
                        (uint32_t)MINIMUM(end, method->code_size), block};
}

static int compare_ranges(const void *first, const void *second)
{
    const ScopeRange *a = first, *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* Compilers leave the procedure's own block empty, and put one of the same range inside it. */
static bool is_mere_wrapper(const ConvertedMethod *method, const BlockSymbol *block)
{
    if (block->parent || !block->next || block->slots.first || block->constants.first)
        return false;
    ScopeRange inner = range_of(method, block->next);
    return inner.start == 0 && inner.end == method->code_size;
}

static void list_ranges(ScopeConverter *state)
{
    LIST_EACH (block, &state->method->procedure->blocks)
        if (!is_mere_wrapper(state->method, block))
            VECTOR_PUSH(&state->ranges, range_of(state->method, block));
    VECTOR_SORT(&state->ranges, compare_ranges);
}

bool convert_scopes(Converter *converter, const ConvertedMethod *method)
{
    CLEANUP(scope_converter_deinit) ScopeConverter state = {converter, .method = method};
    if (!annotations_read(&state.annotations, &method->custom))
        return false;
    list_ranges(&state);
    VECTOR_EACH (range, &state.ranges)
        add_scope(&state, range);
    annotate(&state, method->procedure->token, GUID_HOISTED_SCOPES,
             buffer_span(&state.hoisted_scopes));
    return true;
}
