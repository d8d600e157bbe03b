#include "debug/machine_code.h"

#include "native/x64.h"

static const Frame *find_in_thread(Session *session, ClrThreadId thread, Place place)
{
    const Frame *frame = session_thread_frame(session, thread, 0);
    while (frame && !place_same_method(frame->place, place))
        frame = session_thread_frame(session, thread, frame->number + 1);
    return frame;
}

static const Frame *find_frame(Session *session, Place place)
{
    const Frame *frame = find_in_thread(session, session->selected_thread, place);
    VECTOR_EACH (thread, &session->threads)
        if (!frame)
            frame = find_in_thread(session, thread->id, place);
    return frame;
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const NativeRange *)a)->start, ((const NativeRange *)b)->start);
}

static IlRange il_range_from(const NativeMap *map, uint32_t start)
{
    IlRange range = {start, native_is_il_offset(start) ? NATIVE_EPILOG : start};
    VECTOR_EACH (other, map)
        if (range.start < other->il_offset && other->il_offset < range.end)
            range.end = other->il_offset;
    return range;
}

static void add_lines(MachineCode *code, const NativeCode *native)
{
    Span bytes = buffer_span(&native->bytes);
    CLEANUP(buffer_deinit) Buffer text = {0};
    for (uint32_t offset = 0, end; offset < bytes.size; offset = end, text.size = 0) {
        end = offset + x64_spell_instruction(&text, bytes, native->address, offset);
        VECTOR_PUSH(&code->lines, (MachineLine){offset,
                                                end,
                                                {NATIVE_UNMAPPED, NATIVE_UNMAPPED},
                                                arena_copy(&code->arena, buffer_span(&text))});
    }
}

static void map_lines(MachineCode *code, NativeMap *map)
{
    VECTOR_REMOVE_IF(range, map, range->end <= range->start);
    VECTOR_SORT(map, compare_starts);
    MachineLine *lines = code->lines.items;
    size_t first = 0;
    VECTOR_EACH (range, map) {
        IlRange il = il_range_from(map, range->il_offset);
        while (first < code->lines.count && lines[first].offset < range->start)
            first++;
        for (size_t i = first; i < code->lines.count && lines[i].offset < range->end; i++)
            lines[i].il = il;
    }
}

static bool maps_offset(const NativeMap *map, uint32_t il_offset)
{
    VECTOR_EACH (range, map)
        if (range->il_offset == il_offset)
            return true;
    return false;
}

/* The runtime says which IL was compiled only of a frame. But ours has a stop at every step. */
static bool looks_rewritten(Exact *exact, Place place, const NativeMap *map)
{
    if (!exact_is_wanted(exact, place) || exact_rewrite(exact, place)->refusal)
        return false;
    VECTOR_EACH (point, &exact_rewrite(exact, place)->spill.points)
        if (point->original != SPILL_PROLOG && !maps_offset(map, point->original))
            return false;
    return true;
}

/* A caller's next instruction lies just after its call. */
static void find_current_line(MachineCode *code, const Frame *frame)
{
    uint32_t offset;
    if (!clr_frame_native_offset(frame->handle, &offset))
        return;
    offset -= frame->number > 0;
    VECTOR_EACH (line, &code->lines)
        if (line->offset <= offset && offset < line->end)
            code->current = line;
}

bool machine_code_init(MachineCode *code, Session *session, Place place, Error *error)
{
    *code = (MachineCode){0};
    if (!session_require_stop(session, error))
        return FAIL_WITHIN(error, "there is no machine code to show");
    const Frame *selected = session_frame(session, session->selected_frame);
    bool is_selected = selected && place_same_method(selected->place, place);
    const Frame *frame = is_selected ? selected : find_frame(session, place);
    CLEANUP(native_code_deinit) NativeCode native = {0};
    if (!(frame ? clr_frame_native_code(frame->handle, &native, error)
                : clr_method_native_code(session->process, place.module->handle,
                                         token_make(TABLE_METHOD, place.method), &native, error)))
        return false;
    code->address = native.address;
    code->is_rewritten =
        frame ? frame->is_exact : looks_rewritten(&session->exact, place, &native.map);
    add_lines(code, &native);
    map_lines(code, &native.map);
    if (is_selected)
        find_current_line(code, frame);
    return true;
}

void machine_code_deinit(MachineCode *code)
{
    vector_deinit(&code->lines);
    arena_deinit(&code->arena);
}
