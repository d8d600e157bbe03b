#include "clr/code.h"

#include "base/unicode.h"
#include "clr/process_private.h"

enum {
    JIT_DISABLE_OPTIMIZATION = 3
};

typedef struct IlMapEntry {
    int32_t il_offset; /* Negative for the prolog, an epilog and code that stands for no IL. */
    uint32_t native_start, native_end;
} IlMapEntry;

void clr_module_path(ClrModule *module, Buffer *path)
{
    uint32_t length = 0; /* With the terminator. */
    if (!COM_SUCCEEDS(MODULE_PATH, module, 0, &length, NULL) || !length)
        return;
    CLEANUP(buffer_deinit) Buffer units = {0};
    buffer_fill(&units, 0, length * sizeof(uint16_t));
    if (COM_SUCCEEDS(MODULE_PATH, module, length, &length, units.data))
        utf16_to_utf8(path, span_make(units.data, units.size - sizeof(uint16_t)));
}

bool clr_module_has_file(ClrModule *module)
{
    ComBool in_memory = false;
    return COM_SUCCEEDS(MODULE_IS_IN_MEMORY, module, &in_memory) && !in_memory;
}

bool clr_module_read_image(ClrProcess *process, ClrModule *module, Buffer *image)
{
    uint64_t address = 0;
    uint32_t size = 0;
    size_t read = 0;
    return COM_SUCCEEDS(MODULE_ADDRESS, module, &address) && address &&
           COM_SUCCEEDS(MODULE_SIZE, module, &size) &&
           COM_SUCCEEDS(PROCESS_READ_MEMORY, process->controller, address, size,
                        buffer_extend(image, size), &read) &&
           read == size;
}

void clr_module_make_debuggable(ClrModule *module)
{
    COM_LOCAL settings = com_query(module, INTERFACE_MODULE2);
    COM_CALL(MODULE2_SET_JIT_FLAGS, settings, JIT_DISABLE_OPTIMIZATION);
    COM_CALL(MODULE2_SET_MY_CODE, settings, true, 0, NULL);
}

void clr_method_stops(ClrModule *module, Token method, IlOffsets *offsets)
{
    COM_LOCAL function = NULL;
    COM_LOCAL code = NULL;
    COM_CALL(MODULE_FUNCTION, module, method, &function);
    COM_CALL(FUNCTION_NATIVE_CODE, function, &code);
    uint32_t count = 0;
    if (!COM_SUCCEEDS(CODE_IL_MAP, code, 0, &count, NULL) || !count)
        return;
    CLEANUP(vector_deinit) VECTOR(IlMapEntry) map = {0};
    VECTOR_RESERVE(&map, count);
    if (COM_SUCCEEDS(CODE_IL_MAP, code, count, &count, map.items))
        map.count = MINIMUM(count, map.capacity);
    VECTOR_EACH (entry, &map)
        if (entry->il_offset >= 0)
            VECTOR_PUSH(offsets, (uint32_t)entry->il_offset);
}

ClrBreakpoint *clr_breakpoint_create(ClrModule *module, Token method, uint32_t offset, Error *error)
{
    COM_LOCAL function = NULL;
    COM_LOCAL code = NULL;
    void *breakpoint = NULL;
    ComResult result = COM_CALL(MODULE_FUNCTION, module, method, &function);
    if (result >= 0)
        result = COM_CALL(FUNCTION_IL_CODE, function, &code);
    if (result >= 0)
        result = COM_CALL(CODE_CREATE_BREAKPOINT, code, offset, &breakpoint);
    return com_check(result, "set the breakpoint", error) ? breakpoint : NULL;
}

void clr_breakpoint_destroy(ClrBreakpoint *breakpoint)
{
    COM_CALL(BREAKPOINT_ACTIVATE, breakpoint, false);
    com_release(breakpoint);
}
