#include "debug/code_kind/machine_code.h"

#include <inttypes.h>

#include "debug/code_kind/address.h"
#include "debug/code_kind/precompiled.h"
#include "debug/session/session_private.h"
#include "syntax/precompiled/names.h"

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const NativeRange *)a)->start, ((const NativeRange *)b)->start);
}

static IlRange il_range_from(const NativeMap *map, uint32_t start)
{
    return (IlRange){start, native_is_il_offset(start) ? native_map_stop_after(map, start) : start};
}

typedef struct NamingContext {
    Session *session;
    LoadedImage loaded; /* If the code is precompiled. */
} NamingContext;

/* An image knows what a cell stands for even before the runtime has filled it in. */
static void name_target(void *context, Buffer *text, uint64_t address, bool is_cell)
{
    const NamingContext *naming = context;
    uint64_t rva = address - naming->loaded.address;
    if (naming->loaded.image && rva <= UINT32_MAX &&
        r2r_name_address(naming->loaded.image, text, (uint32_t)rva))
        return;
    (is_cell ? address_name_cell : address_name)(text, naming->session, address);
}

static void add_lines(MachineCode *code, Session *session, const NativeCode *native)
{
    Span bytes = arena_copy(&code->arena, buffer_span(&native->bytes));
    const Architecture *architecture = session_architecture(session);
    NamingContext naming = {session, precompiled_image_at(session, code->method, native->address)};
    CLEANUP(buffer_deinit) Buffer text = {0};
    for (uint32_t offset = 0, end; offset < bytes.size; offset = end, text.size = 0) {
        end = offset + architecture->spell_instruction(&text, bytes, native->address, offset,
                                                       &(AddressNamer){name_target, &naming});
        VECTOR_PUSH(&code->lines, (MachineLine){offset,
                                                end,
                                                {NATIVE_UNMAPPED, NATIVE_UNMAPPED},
                                                arena_copy(&code->arena, buffer_span(&text)),
                                                span_make(bytes.data + offset, end - offset)});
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

/* Guesses whether code was compiled from rewritten IL, which the runtime reports only for a frame.
 * Rewritten code has a sequence point at every original instruction. */
static bool looks_rewritten(Exact *exact, Place place, const NativeMap *map)
{
    if (!exact_is_wanted(exact, place) || exact_rewrite(exact, place)->refusal)
        return false;
    VECTOR_EACH (point, &exact_rewrite(exact, place)->spill.points)
        if (point->original != SPILL_PROLOG && !maps_offset(map, point->original))
            return false;
    return true;
}

/* Without a frame, reads the one native code version that the debugging library can reach. */
static bool read_native(Session *session, Place method, const Frame *frame, NativeCode *native,
                        Error *error)
{
    return frame ? target_frame_native_code(frame->handle, native, error)
                 : target_method_native_code(session->target, method.module->handle,
                                             place_token(method), native, error);
}

/* A caller's next instruction lies just after its call. */
static void fill(MachineCode *code, Session *session, const Frame *frame, NativeCode *native)
{
    code->address = native->address;
    code->is_rewritten =
        frame ? frame->is_exact : looks_rewritten(&session->exact, code->method, &native->map);
    add_lines(code, session, native);
    map_lines(code, &native->map);
    if (frame && frame == session_selected_frame(session))
        code->current =
            machine_code_line_at(code, frame_instruction_address(frame) - (frame->number > 0));
}

bool machine_code_init(MachineCode *code, Session *session, Place place, Error *error)
{
    *code = (MachineCode){.method = place};
    if (!session_require_stop(session, error))
        return FAIL_WITHIN(error, "there is no machine code to show");
    const Frame *frame = session_frame_of_method(session, place);
    CLEANUP(native_code_deinit) NativeCode native = {0};
    if (!architecture_prepare_spelling(session_architecture(session), error) ||
        !read_native(session, place, frame, &native, error))
        return false;
    fill(code, session, frame, &native);
    return true;
}

/* A native code version that the debugging library cannot reach has no IL-to-native map. */
bool machine_code_init_at(MachineCode *code, Session *session, uint64_t address, Error *error)
{
    *code = (MachineCode){0};
    CompiledCode compiled;
    if (!session->target)
        return session_require_stop(session, error);
    if (!architecture_prepare_spelling(session_architecture(session), error))
        return false;
    if (!address_find_method(session, address, &code->method, &compiled) || !compiled.range.size)
        return FAIL(error, "0x%" PRIx64 " is not in the code of a managed method", address);
    const Frame *frame = session_frame_of_code(session, compiled.range.start);
    CLEANUP(native_code_deinit) NativeCode native = {0};
    if (!read_native(session, code->method, frame, &native, error) ||
        native.address != compiled.range.start) {
        native.address = compiled.range.start;
        native.bytes.size = native.map.count = 0;
        target_read_readable(session->target, native.address, (uint32_t)compiled.range.size,
                             &native.bytes);
    }
    fill(code, session, frame, &native);
    return true;
}

const MachineLine *machine_code_line_at(const MachineCode *code, uint64_t address)
{
    VECTOR_EACH (line, &code->lines)
        if (address - code->address - line->offset < line->end - line->offset)
            return line;
    return NULL;
}

/* An epilog goes with what precedes it, and a prolog with the first instruction. */
Place machine_line_place(const MachineCode *code, const MachineLine *line)
{
    while (line > code->lines.items && !native_is_il_offset(line->il.start))
        line--;
    return (Place){code->method.module, code->method.method,
                   native_is_il_offset(line->il.start) ? line->il.start : 0};
}

void machine_code_deinit(MachineCode *code)
{
    vector_deinit(&code->lines);
    arena_deinit(&code->arena);
}
