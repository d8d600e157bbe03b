#include "debug/place.h"

#include "debug/names.h"
#include "il/opcode.h"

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

/* The last visible point at or before the offset; or else the first one after it; or null. */
static const SequencePoint *nearest_visible(const SequencePoints *points, uint32_t offset)
{
    const SequencePoint *found = NULL;
    VECTOR_EACH (point, points)
        if (!sequence_point_is_hidden(point) && (!found || point->offset <= offset))
            found = point;
    return found;
}

SourceLine place_line(Place place)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    const SequencePoint *point = nearest_visible(&points, place.offset);
    return point ? (SourceLine){place.module, point->document, point->line} : (SourceLine){0};
}

bool place_has_high_level_source(Place place)
{
    SourceLine line = place_line(place);
    Guid language = metadata_guid(&place.module->pdb.metadata, DOCUMENT_LANGUAGE, line.document);
    return line.line && known_guid_of(language) != GUID_IL;
}

bool place_starts_statement(Place place)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    const SequencePoint *point = nearest_visible(&points, place.offset);
    return point && point->offset == place.offset;
}

/* Finds the first instruction that starts at the place or after it and that `accept` takes. */
static bool find_instruction(Place place, bool (*accept)(const Instruction *), uint32_t *offset)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (!place_body(place, &body, &ignored))
        return false;
    Cursor code = cursor_over(body.code);
    Instruction instruction;
    while (cursor_remaining(&code) && instruction_decode(&code, &instruction, &ignored))
        if (instruction.offset >= place.offset && (!accept || accept(&instruction))) {
            *offset = instruction.offset;
            return true;
        }
    return false;
}

bool place_starts_instruction(Place place)
{
    uint32_t offset;
    return find_instruction(place, NULL, &offset) && offset == place.offset;
}

static bool calls_or_branches(const Instruction *instruction)
{
    return instruction->info->flow != FLOW_NEXT && instruction->info->flow != FLOW_PREFIX;
}

Place place_of_call(Place place)
{
    Place call = place;
    if (!find_instruction(place, calls_or_branches, &call.offset))
        return place;
    /* The frame may be in a type initializer that an earlier statement started. */
    bool same_statement =
        !place_has_high_level_source(place) || place_line(call).line == place_line(place).line;
    return same_statement ? call : place;
}

void place_step_ranges(Place place, IlRanges *ranges)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    const SequencePoint *current = NULL;
    VECTOR_EACH (point, &points)
        if (point->offset <= place.offset)
            current = point;

    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    uint32_t end = place_body(place, &body, &ignored) ? (uint32_t)body.code.size : 0;
    if (!points.count || points.items[0].offset)
        VECTOR_PUSH(ranges, (IlRange){0, points.count ? points.items[0].offset : end});
    VECTOR_EACH (point, &points)
        if (sequence_point_is_hidden(point) ||
            (current && point->line == current->line && point->document == current->document))
            VECTOR_PUSH(ranges, (IlRange){point->offset,
                                          point == VECTOR_LAST(&points) ? end : point[1].offset});
}

Place place_of_entry(DebugModule *module, uint32_t method)
{
    const Metadata *pdb = &module->pdb.metadata;
    Place place = {module, method, 0};
    ROWS_EACH (row, metadata_all(pdb, TABLE_STATE_MACHINE))
        if (metadata_number(pdb, STATE_MACHINE_KICKOFF, row) == method)
            place.method = metadata_number(pdb, STATE_MACHINE_MOVE_NEXT, row);
    CLEANUP(vector_deinit) SequencePoints points = {0};
    place_points(place, &points);
    const SequencePoint *first = nearest_visible(&points, 0);
    place.offset = first ? first->offset : 0;
    return place;
}

void place_name_method(Buffer *text, Place place)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t kickoff = place_kickoff_method(place);
    if (place_has_high_level_source(place))
        name_method_as_written(text, metadata, kickoff ? kickoff : place.method);
    else
        name_method(text, metadata, place.method);
}

uint32_t place_kickoff_method(Place place)
{
    const Metadata *pdb = &place.module->pdb.metadata;
    Token move_next = token_make(TABLE_METHOD, place.method);
    return metadata_number(pdb, STATE_MACHINE_KICKOFF,
                           metadata_find_first(pdb, STATE_MACHINE_MOVE_NEXT, move_next));
}
