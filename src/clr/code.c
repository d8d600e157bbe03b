#include "clr/code.h"

#include "base/unicode.h"
#include "clr/process_private.h"

enum {
    JIT_DISABLE_OPTIMIZATION = 3
};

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
