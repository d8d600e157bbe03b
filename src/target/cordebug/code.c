#include "target/cordebug/code.h"

#include "base/unicode.h"
#include "target/cordebug/process_private.h"

enum {
    CORDEBUG_JIT_DISABLE_OPTIMIZATION = 3,
    FAT_HEADER_SIZE = 12,
    LARGEST_HANDLER_TABLE = 1 << 16, /* Room for thousands of clauses. */
};

void clr_module_path(ClrModule *module, Buffer *path)
{
    uint32_t length = 0; /* With the terminator. */
    if (!COM_SUCCEEDS(ICorDebugModule, GetName, module, 0, &length, NULL) || !length)
        return;
    CLEANUP(buffer_deinit) Buffer units = {0};
    buffer_fill(&units, 0, length * sizeof(uint16_t));
    if (COM_SUCCEEDS(ICorDebugModule, GetName, module, length, &length, units.data))
        utf16_to_utf8(path, span_make(units.data, units.size - sizeof(uint16_t)));
}

ModuleOrigin clr_module_origin(ClrModule *module)
{
    BOOL is_emitted = false, in_memory = true;
    COM_CALL(ICorDebugModule, IsDynamic, module, &is_emitted);
    COM_CALL(ICorDebugModule, IsInMemory, module, &in_memory);
    return is_emitted ? MODULE_EMITTED : in_memory ? MODULE_FROM_MEMORY : MODULE_FROM_FILE;
}

ClrRange clr_module_range(ClrModule *module)
{
    uint64_t address = 0;
    uint32_t size = 0;
    COM_CALL(ICorDebugModule, GetBaseAddress, module, &address);
    COM_CALL(ICorDebugModule, GetSize, module, &size);
    return (ClrRange){address, address ? size : 0};
}

bool clr_module_read_image(ClrProcess *process, ClrModule *module, Buffer *image)
{
    ClrRange range = clr_module_range(module);
    return range.size && clr_read_memory(process, range.start, (uint32_t)range.size, image);
}

bool clr_module_read_metadata(ClrModule *module, Buffer *metadata)
{
    COM_LOCAL IMetaDataTables2 *tables = NULL;
    const void *bytes = NULL;
    uint32_t size = 0;
    if (!COM_SUCCEEDS(ICorDebugModule, GetMetaDataInterface, module, &IID_IMetaDataTables2,
                      (IUnknown **)&tables) ||
        !COM_SUCCEEDS(IMetaDataTables2, GetMetaDataStorage, tables, &bytes, &size))
        return false;
    buffer_add(metadata, span_make(bytes, size));
    return true;
}

/* Gives a reference to an ICorDebugCode. */
static HRESULT il_code(ClrModule *module, Token method, ICorDebugCode **code)
{
    COM_LOCAL ICorDebugFunction *function = NULL;
    HRESULT result = COM_CALL(ICorDebugModule, GetFunctionFromToken, module, method, &function);
    return result < 0 ? result : COM_CALL(ICorDebugFunction, GetILCode, function, code);
}

/* The runtime names only the code. A fat header before it holds the code's size after four bytes,
 * and says in bit 3 of its first byte that handlers follow; a tiny header is one byte. */
bool clr_module_read_body(ClrProcess *process, ClrModule *module, Token method, Buffer *body)
{
    COM_LOCAL ICorDebugCode *code = NULL;
    uint64_t address = 0;
    uint32_t size = 0;
    if (il_code(module, method, &code) < 0 ||
        !COM_SUCCEEDS(ICorDebugCode, GetAddress, code, &address) ||
        !COM_SUCCEEDS(ICorDebugCode, GetSize, code, &size) || !address)
        return false;
    size_t start = body->size;
    if (!clr_read_memory(process, address - FAT_HEADER_SIZE, FAT_HEADER_SIZE + size, body) ||
        (body->data[start] & 3) != 3 || load_u32(body->data + start + 4) != size) {
        body->size = start;
        return clr_read_memory(process, address - 1, 1 + size, body);
    }
    if (body->data[start] & 8)
        clr_read_readable(process, address + size, LARGEST_HANDLER_TABLE, body);
    return true;
}

bool clr_module_make_debuggable(ClrModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    return COM_SUCCEEDS(ICorDebugModule2, SetJITCompilerFlags, settings,
                        CORDEBUG_JIT_DISABLE_OPTIMIZATION);
}

bool clr_module_is_debuggable(ClrModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    uint32_t flags = 0;
    COM_CALL(ICorDebugModule2, GetJITCompilerFlags, settings, &flags);
    return (flags & CORDEBUG_JIT_DISABLE_OPTIMIZATION) == CORDEBUG_JIT_DISABLE_OPTIMIZATION;
}

/* Gives a reference, or null. */
static ICorDebugFunction *function_of(ClrModule *module, Token method)
{
    ICorDebugFunction *function = NULL;
    COM_CALL(ICorDebugModule, GetFunctionFromToken, module, method, &function);
    return function;
}

bool clr_method_deoptimize(ClrModule *module, Token method, Error *error)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction5 *settings = COM_QUERY(ICorDebugFunction5, function);
    return com_check(COM_CALL(ICorDebugFunction5, DisableOptimizations, settings), "deoptimise it",
                     error);
}

bool clr_method_is_deoptimized(ClrModule *module, Token method)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction5 *settings = COM_QUERY(ICorDebugFunction5, function);
    BOOL is_deoptimized = false;
    COM_CALL(ICorDebugFunction5, AreOptimizationsDisabled, settings, &is_deoptimized);
    return is_deoptimized;
}

bool clr_module_mark_as_user_code(ClrModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    return COM_SUCCEEDS(ICorDebugModule2, SetJMCStatus, settings, true, 0, NULL);
}

void clr_method_mark_as_foreign(ClrModule *module, Token method)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction2 *settings = COM_QUERY(ICorDebugFunction2, function);
    COM_CALL(ICorDebugFunction2, SetJMCStatus, settings, false);
}

ClrBreakpoint *clr_breakpoint_create(ClrModule *module, Token method, uint32_t offset, Error *error)
{
    COM_LOCAL ICorDebugCode *code = NULL;
    ICorDebugFunctionBreakpoint *breakpoint = NULL;
    HRESULT result = il_code(module, method, &code);
    if (result >= 0)
        result = COM_CALL(ICorDebugCode, CreateBreakpoint, code, offset, &breakpoint);
    return com_check(result, "set the breakpoint", error) ? breakpoint : NULL;
}

ClrBreakpoint *clr_breakpoint_after_call(const ClrFrame *frame, uint32_t offset)
{
    COM_LOCAL ICorDebugCode *code = frame_machine_code(frame);
    COM_LOCAL ICorDebugCode3 *calls = COM_QUERY(ICorDebugCode3, code);
    uint32_t count = 0, native_offset = 0;
    ICorDebugFunctionBreakpoint *breakpoint = NULL;
    return COM_SUCCEEDS(ICorDebugCode3, GetReturnValueLiveOffset, calls, offset, 1, &count,
                        &native_offset) &&
                   count &&
                   COM_SUCCEEDS(ICorDebugCode, CreateBreakpoint, code, native_offset, &breakpoint)
               ? breakpoint
               : NULL;
}

static ClrBreakpoint *break_in(ICorDebugCode *code, uint64_t address)
{
    uint64_t start = 0;
    uint32_t size = 0;
    ICorDebugFunctionBreakpoint *breakpoint = NULL;
    return COM_SUCCEEDS(ICorDebugCode, GetAddress, code, &start) &&
                   COM_SUCCEEDS(ICorDebugCode, GetSize, code, &size) && address - start < size &&
                   COM_SUCCEEDS(ICorDebugCode, CreateBreakpoint, code, (uint32_t)(address - start),
                                &breakpoint)
               ? breakpoint
               : NULL;
}

ClrBreakpoint *clr_breakpoint_in_frame(const ClrFrame *frame, uint64_t address)
{
    COM_LOCAL ICorDebugCode *code = frame_machine_code(frame);
    return break_in(code, address);
}

ClrBreakpoint *clr_breakpoint_in_method(ClrModule *module, Token method, uint64_t address)
{
    COM_LOCAL ICorDebugCode *code = method_machine_code(module, method);
    return break_in(code, address);
}

void clr_breakpoint_destroy(ClrBreakpoint *breakpoint)
{
    COM_CALL(ICorDebugBreakpoint, Activate, breakpoint, false);
    com_release(breakpoint);
}
