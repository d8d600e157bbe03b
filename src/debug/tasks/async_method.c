#include "debug/tasks/async_method.h"

#include "debug/modules/disassembly.h"
#include "format/pdb/names.h"

enum {
    LONGEST_STATE_STORE = 3, /* Instructions between a state's constant and its `stfld`. */
    LONGEST_ENDING = 6,      /* Instructions between an ending's `ldarg.0` and its call. */
};

bool place_is_move_next(Place place)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method);
    return span_is(place_own_name(place), "MoveNext") &&
           (type_holds_variables(metadata, type) || type_is_computation_part(metadata, type) ||
            place_kickoff_method(place));
}

Place move_next_of(DebugModule *module, uint32_t type)
{
    if (type)
        ROWS_EACH (method, metadata_list(debug_module_metadata(module), TYPE_DEF_METHODS, type))
            if (span_is(place_own_name((Place){module, method, 0}), "MoveNext"))
                return (Place){module, method, 0};
    return (Place){0};
}

bool place_is_kickoff(Place place)
{
    CLEANUP(vector_deinit) Places entries = {0};
    if (!place_has_points(place))
        place_entries(place.module, place.method, &entries);
    return entries.count && entries.items[0].method != place.method;
}

bool field_holds_state(Span name)
{
    return span_is(name, "<>1__state") || span_is(name, "$State") ||
           span_is(name, "ResumptionPoint");
}

static bool loads_integer(const Instruction *instruction, int32_t value)
{
    Opcode opcode = instruction->opcode;
    if (opcode >= OP_LDC_I4_M1 && opcode <= OP_LDC_I4_8)
        return (int32_t)opcode - OP_LDC_I4_0 == value;
    return (opcode == OP_LDC_I4_S || opcode == OP_LDC_I4) && instruction->operand == value;
}

/* A compiler may copy the state to a local on the way to the field. */
static bool stores_state(const Metadata *metadata, const Instructions *code, size_t index,
                         int32_t state)
{
    const Instruction *store = &code->items[index];
    if (store->opcode != OP_STFLD ||
        !field_holds_state(name_of_field_alone(metadata, (Token)store->operand)))
        return false;
    for (size_t back = 1; back <= MINIMUM(index, LONGEST_STATE_STORE); back++)
        if (loads_integer(store - back, state))
            return true;
    return false;
}

bool place_find_await(Place *place, int32_t state)
{
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions(*place, &code);
    for (size_t i = 0; state >= 0 && i < code.count; i++) {
        if (stores_state(debug_module_metadata(place->module), &code, i, state)) {
            place->offset = code.items[i].offset;
            return true;
        }
    }
    return false;
}

/* The PDB's async stepping record: the catch handler's offset plus one, or zero; then for each
 * await two offsets and a method. */
static Span stepping_record(Place place)
{
    return pdb_record(&place.module->pdb, place_token(place), GUID_ASYNC_STEPPING);
}

bool place_list_awaits(Place place, AwaitOffsetList *awaits)
{
    Span record = stepping_record(place);
    if (!record.size)
        return false;
    for (Cursor points = cursor_at(record, sizeof(uint32_t)); cursor_remaining(&points);) {
        uint32_t yield = cursor_u32(&points), resume = cursor_u32(&points);
        cursor_compressed(&points);
        VECTOR_PUSH(awaits, (AwaitOffsets){yield, resume});
    }
    return true;
}

bool place_find_resumption(Place *place)
{
    CLEANUP(vector_deinit) AwaitOffsetList awaits = {0};
    place_list_awaits(*place, &awaits);
    const AwaitOffsets *next = NULL;
    VECTOR_EACH (each, &awaits)
        if (each->yield >= place->offset && (!next || each->yield < next->yield))
            next = each;
    if (next)
        place->offset = next->resume;
    return next;
}

static bool loads_builder(const Metadata *metadata, const Instruction *instruction)
{
    Span name = instruction->opcode == OP_LDFLDA
                    ? name_of_field_alone(metadata, (Token)instruction->operand)
                    : (Span){0};
    return span_is(name, "<>t__builder") || span_is(name, "$Builder") ||
           span_is(name, "<>v__promiseOfValueOrEnd");
}

/* An ending is `this.builder.SetResult(…)` or `SetException(…)`. */
void place_list_endings(Place place, IlRanges *endings)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions(place, &code);
    for (size_t load = 1; load < code.count; load++) {
        if (!loads_builder(metadata, &code.items[load]))
            continue;
        const Instruction *call = &code.items[load];
        while (call < VECTOR_LAST(&code) && call < &code.items[load] + LONGEST_ENDING &&
               call->info->flow != FLOW_CALL)
            call++;
        if (instruction_calls_name(metadata, call, SPAN("SetResult")) ||
            instruction_calls_name(metadata, call, SPAN("SetException")))
            VECTOR_PUSH(endings, (IlRange){code.items[load - 1].offset, call->end});
    }
}

static bool has_ending_in(Place method, IlRange range)
{
    CLEANUP(vector_deinit) IlRanges endings = {0};
    if (place_is_move_next(method))
        place_list_endings(method, &endings);
    VECTOR_EACH (ending, &endings)
        if (ending->start < range.end && range.start < ending->end)
            return true;
    return false;
}

bool place_is_in_ending(Place place)
{
    return has_ending_in(place, (IlRange){place.offset, place.offset + 1});
}

/* The innermost handler that holds the place; or an empty range. */
static IlRange handler_around(Place place)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (place_body(place, &body, &ignored))
        VECTOR_EACH (clause, &body.clauses)
            if (place.offset >= clause->handler_start && place.offset < clause->handler_end)
                return (IlRange){clause->handler_start, clause->handler_end};
    return (IlRange){0};
}

bool place_is_in_async_handler(Place place)
{
    return place_is_move_next(place) && has_ending_in(place, handler_around(place));
}

bool place_is_in_fatal_handler(Place place)
{
    Cursor record = cursor_over(stepping_record(place));
    uint32_t handler = cursor_u32(&record);
    return handler && il_range_holds(handler_around(place), handler - 1);
}
