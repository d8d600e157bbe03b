#include "debug/modules/place.h"

#include "debug/modules/runtime_async.h"
#include "format/metadata/flags.h"

enum {
    MOST_METHODS_NAMED = 8
};

void place_points(Place place, SequencePoints *points)
{
    Error ignored;
    if (!sequence_points_read(points, &place.module->pdb.metadata, place.method, &ignored))
        points->count = 0;
}

bool place_body(Place place, MethodBody *body, Error *error)
{
    Span bytes = module_body_bytes(&place.module->module, place.method);
    return bytes.size ? method_body_read(body, bytes, error) : FAIL(error, "it has no IL");
}

bool place_has_points(Place place)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    return points.count > 0;
}

const char *place_why_no_breakpoint(Place place)
{
    if (place.module->is_dynamic_method)
        return "it is a DynamicMethod";
    return place.module->overwriting == OVERWRITTEN_WHOLLY ? OVERWRITTEN_REASON
                                                           : runtime_async_obstacle(place);
}

TargetBreakpoint *place_break(Place place)
{
    Error ignored;
    if (place_why_no_breakpoint(place))
        return NULL;
    return target_breakpoint_create(place.module->handle, token_make(TABLE_METHOD, place.method),
                                    place.offset, &ignored);
}

static SourceLine line_of_point(DebugModule *module, const SequencePoint *point)
{
    if (!point || sequence_point_is_hidden(point))
        return (SourceLine){0};
    return (SourceLine){module,        point->document, point->line,
                        point->column, point->end_line, point->end_column};
}

SourceLine place_line(Place place)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    return line_of_point(place.module, sequence_points_nearest(&points, place.offset));
}

KnownGuid place_language(Place place)
{
    SourceLine line = place_line(place);
    return line.line ? known_guid_of(metadata_guid(&place.module->pdb.metadata, DOCUMENT_LANGUAGE,
                                                   line.document))
                     : GUID_IL;
}

bool place_has_high_level_source(Place place)
{
    return place_language(place) != GUID_IL;
}

size_t place_instructions(Place place, Instructions *instructions)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    Cursor code = cursor_over(place_body(place, &body, &ignored) ? body.code : (Span){0});
    Instruction instruction;
    size_t index = 0;
    while (cursor_remaining(&code) && instruction_decode(&code, &instruction, &ignored)) {
        VECTOR_PUSH(instructions, instruction);
        index += instruction.offset < place.offset;
    }
    return index;
}

bool place_starts_instruction(Place place)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    size_t index = place_instructions(place, &instructions);
    return index < instructions.count && instructions.items[index].offset == place.offset;
}

bool place_has_flag(Place place, uint32_t flags)
{
    return metadata_number(debug_module_metadata(place.module), METHOD_IMPL_FLAGS, place.method) &
           flags;
}

bool place_is_virtual(Place place)
{
    return metadata_number(debug_module_metadata(place.module), METHOD_FLAGS, place.method) &
           METHOD_VIRTUAL;
}

size_t place_code_size(Place place)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    return place_body(place, &body, &ignored) ? body.code.size : 0;
}

bool place_is_intrinsic(Place place)
{
    return metadata_find_attribute(debug_module_metadata(place.module),
                                   token_make(TABLE_METHOD, place.method),
                                   "System.Runtime.CompilerServices", "IntrinsicAttribute");
}

static bool is_straight(const Instruction *instruction)
{
    return instruction->info->flow == FLOW_NEXT || instruction->info->flow == FLOW_PREFIX;
}

Place place_of_call(Place place)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    size_t index = place_instructions(place, &instructions);
    while (index < instructions.count && is_straight(&instructions.items[index]))
        index++;
    if (index >= instructions.count || instructions.items[index].info->flow != FLOW_CALL)
        return place;
    Place call = {place.module, place.method, instructions.items[index].offset};
    /* The frame may be in a type initializer that an earlier statement started. */
    bool same_statement =
        !place_has_high_level_source(place) || place_line(call).line == place_line(place).line;
    return same_statement ? call : place;
}

bool place_find_call(Place *place, uint32_t end, Span callee)
{
    const Metadata *metadata = debug_module_metadata(place->module);
    CLEANUP(vector_deinit) Instructions code = {0};
    uint32_t count = 0, offset = 0;
    for (size_t i = place_instructions(*place, &code); i < code.count && code.items[i].offset < end;
         i++)
        if (instruction_calls_name(metadata, &code.items[i], callee) && !count++)
            offset = code.items[i].offset;
    place->offset = count == 1 ? offset : place->offset;
    return count == 1;
}

bool instruction_calls_name(const Metadata *metadata, const Instruction *instruction, Span callee)
{
    return instruction->info->flow == FLOW_CALL && instruction->opcode != OP_CALLI &&
           span_equal(name_of_callee_alone(metadata, (Token)instruction->operand), callee);
}

/* The start of the basic block that holds the offset. */
static uint32_t block_start(const Instructions *instructions, uint32_t offset)
{
    int64_t start = 0;
    VECTOR_EACH (instruction, instructions) {
        if (!is_straight(instruction) && instruction->info->flow != FLOW_CALL &&
            instruction->end <= offset)
            start = MAXIMUM(start, instruction->end);
        for (uint32_t i = 0; i < instruction_target_count(instruction); i++)
            if (instruction_target(instruction, i) <= offset)
                start = MAXIMUM(start, instruction_target(instruction, i));
    }
    return (uint32_t)start;
}

void place_substitutes(Place place, IlOffsets *offsets)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    size_t index = place_instructions(place, &instructions), earlier = index;
    if (index >= instructions.count)
        return;
    uint32_t start = block_start(&instructions, place.offset);
    while (earlier && instructions.items[earlier - 1].offset >= start)
        VECTOR_PUSH(offsets, instructions.items[--earlier].offset);
    while (++index < instructions.count)
        VECTOR_PUSH(offsets, instructions.items[index].offset);
    while (earlier)
        VECTOR_PUSH(offsets, instructions.items[--earlier].offset);
}

SequenceRange place_sequence_range(Place place)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    SequenceRange sequence = {
        .range.end = place_body(place, &body, &ignored) ? (uint32_t)body.code.size : 0};
    VECTOR_EACH (point, &points) {
        if (point->offset > place.offset) {
            sequence.range.end = point->offset;
            break;
        }
        sequence.range.start = point->offset;
        sequence.line = line_of_point(place.module, point);
    }
    return sequence;
}

static Place first_statement(DebugModule *module, uint32_t method)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points((Place){module, method, 0}, &points);
    const SequencePoint *first = sequence_points_nearest(&points, 0);
    return (Place){module, method, first ? first->offset : 0};
}

/* The decompiler gives a line to the test of the state, which runs again after each `await`. */
static Place first_statement_of_machine(DebugModule *module, uint32_t move_next)
{
    Place first = first_statement(module, move_next);
    CLEANUP(vector_deinit) Instructions code = {0};
    size_t index = module->is_decompiled ? place_instructions(first, &code) : 0;
    CLEANUP(vector_deinit) SequencePoints points = {0};
    if (index < code.count && code.items[index].opcode == OP_LDLOC_0)
        place_points(first, &points);
    VECTOR_EACH (point, &points)
        if (point->offset > first.offset && !sequence_point_is_hidden(point))
            return (Place){module, move_next, point->offset};
    return first;
}

void place_entries(DebugModule *module, uint32_t method, Places *places)
{
    const Metadata *pdb = &module->pdb.metadata;
    size_t count_before = places->count;
    ROWS_EACH (row, metadata_all(pdb, TABLE_STATE_MACHINE))
        if (metadata_number(pdb, STATE_MACHINE_KICKOFF, row) == method) {
            uint32_t move_next = metadata_number(pdb, STATE_MACHINE_MOVE_NEXT, row);
            VECTOR_PUSH(places, first_statement_of_machine(module, move_next));
        }
    if (places->count == count_before)
        VECTOR_PUSH(places, first_statement(module, method));
}

static Place place_of_entry(DebugModule *module, uint32_t method)
{
    CLEANUP(vector_deinit) Places entries = {0};
    place_entries(module, method, &entries);
    return entries.items[0];
}

Place place_of_main(DebugModule *program)
{
    Place entry = place_of_entry(program, token_row(program->module.image.entry_point));
    if (place_line(entry).line)
        return entry;
    CLEANUP(vector_deinit) Instructions instructions = {0};
    size_t index = place_instructions(place_of_call(entry), &instructions);
    Token callee = index < instructions.count ? (Token)instructions.items[index].operand : 0;
    Place written =
        token_table(callee) == TABLE_METHOD ? place_of_entry(program, token_row(callee)) : entry;
    return place_line(written).line ? written : entry;
}

void place_name_instance(Buffer *text, Place place, SpelledArguments arguments)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t kickoff = place_kickoff_method(place);
    if (place_language(place) == GUID_FSHARP && name_fsharp_closure(text, metadata, place.method))
        return;
    bool as_written = place_has_high_level_source(place);
    name_method_instance(text, metadata, as_written && kickoff ? kickoff : place.method, as_written,
                         arguments);
}

void place_name_method(Buffer *text, Place place)
{
    place_name_instance(text, place, (SpelledArguments){0});
}

uint32_t place_kickoff_method(Place place)
{
    return pdb_kickoff_method(&place.module->pdb, place.method);
}

bool places_have_method(const Places *places, Place method)
{
    VECTOR_EACH (place, places)
        if (place_same_method(*place, method))
            return true;
    return false;
}

void places_name_methods(Buffer *text, const Places *places)
{
    CLEANUP(map_deinit) Map seen = {0};
    CLEANUP(buffer_deinit) Buffer name = {0};
    VECTOR_EACH (place, places) {
        name.size = 0;
        place_name_method(&name, *place);
        if (map_insert(&seen, buffer_span(&name))->value++ || seen.count > MOST_METHODS_NAMED)
            continue;
        buffer_format(text, "%s%s", seen.count > 1 ? ", " : "", buffer_string(&name));
    }
    if (seen.count > MOST_METHODS_NAMED)
        buffer_format(text, " and %zu more", seen.count - MOST_METHODS_NAMED);
}
