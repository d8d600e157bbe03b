#include "target/code.h"

#include "base/unicode.h"
#include "target/cordebug/process_private.h"

enum {
    CORDEBUG_JIT_DISABLE_OPTIMIZATION = 3,
    FAT_HEADER_SIZE = 12,
    LARGEST_HANDLER_TABLE = 1 << 16, /* Room for thousands of clauses. */
};

void target_module_path(TargetModule *module, Buffer *path)
{
    uint32_t length = 0; /* With the terminator. */
    if (!COM_SUCCEEDS(ICorDebugModule, GetName, module, 0, &length, NULL) || !length)
        return;
    CLEANUP(buffer_deinit) Buffer units = {0};
    buffer_fill(&units, 0, length * sizeof(uint16_t));
    if (COM_SUCCEEDS(ICorDebugModule, GetName, module, length, &length, units.data))
        utf16_to_utf8(path, span_make(units.data, units.size - sizeof(uint16_t)));
}

ModuleOrigin target_module_origin(TargetModule *module)
{
    BOOL is_emitted = false, in_memory = true;
    COM_CALL(ICorDebugModule, IsDynamic, module, &is_emitted);
    COM_CALL(ICorDebugModule, IsInMemory, module, &in_memory);
    return is_emitted ? MODULE_EMITTED : in_memory ? MODULE_FROM_MEMORY : MODULE_FROM_FILE;
}

AddressRange target_module_range(TargetModule *module)
{
    uint64_t address = 0;
    uint32_t size = 0;
    COM_CALL(ICorDebugModule, GetBaseAddress, module, &address);
    COM_CALL(ICorDebugModule, GetSize, module, &size);
    return (AddressRange){address, address ? size : 0};
}

bool target_module_read_image(Target *target, TargetModule *module, Buffer *image)
{
    AddressRange range = target_module_range(module);
    return range.size && target_read_memory(target, range.start, (uint32_t)range.size, image);
}

void target_module_prefetch(TargetModule *module)
{
    COM_LOCAL IMetaDataTables2 *tables = NULL;
    COM_CALL(ICorDebugModule, GetMetaDataInterface, module, &IID_IMetaDataTables2,
             (IUnknown **)&tables);
}

bool target_module_read_metadata(TargetModule *module, Buffer *metadata)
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
static HRESULT il_code(TargetModule *module, Token method, ICorDebugCode **code)
{
    COM_LOCAL ICorDebugFunction *function = NULL;
    HRESULT result = COM_CALL(ICorDebugModule, GetFunctionFromToken, module, method, &function);
    return result < 0 ? result : COM_CALL(ICorDebugFunction, GetILCode, function, code);
}

/* The runtime gives only the address of the IL, so the header must be found before it. A fat header
 * holds the code's size at offset 4, and says in bit 3 of its first byte that handlers follow. A
 * tiny header is one byte. */
bool target_module_read_body(Target *target, TargetModule *module, Token method, Buffer *body)
{
    COM_LOCAL ICorDebugCode *code = NULL;
    uint64_t address = 0;
    uint32_t size = 0;
    if (il_code(module, method, &code) < 0 ||
        !COM_SUCCEEDS(ICorDebugCode, GetAddress, code, &address) ||
        !COM_SUCCEEDS(ICorDebugCode, GetSize, code, &size) || !address)
        return false;
    size_t start = body->size;
    if (!target_read_memory(target, address - FAT_HEADER_SIZE, FAT_HEADER_SIZE + size, body) ||
        (body->data[start] & 3) != 3 || load_u32(body->data + start + 4) != size) {
        body->size = start;
        return target_read_memory(target, address - 1, 1 + size, body);
    }
    if (body->data[start] & 8)
        target_read_readable(target, address + size, LARGEST_HANDLER_TABLE, body);
    return true;
}

bool target_module_make_debuggable(TargetModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    return COM_SUCCEEDS(ICorDebugModule2, SetJITCompilerFlags, settings,
                        CORDEBUG_JIT_DISABLE_OPTIMIZATION);
}

bool target_module_is_debuggable(TargetModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    uint32_t flags = 0;
    COM_CALL(ICorDebugModule2, GetJITCompilerFlags, settings, &flags);
    return (flags & CORDEBUG_JIT_DISABLE_OPTIMIZATION) == CORDEBUG_JIT_DISABLE_OPTIMIZATION;
}

/* Gives a reference, or null. */
static ICorDebugFunction *function_of(TargetModule *module, Token method)
{
    ICorDebugFunction *function = NULL;
    COM_CALL(ICorDebugModule, GetFunctionFromToken, module, method, &function);
    return function;
}

bool target_method_deoptimize(TargetModule *module, Token method, Error *error)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction5 *settings = COM_QUERY(ICorDebugFunction5, function);
    return com_check(COM_CALL(ICorDebugFunction5, DisableOptimizations, settings), "deoptimise it",
                     error);
}

bool target_method_is_deoptimized(TargetModule *module, Token method)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction5 *settings = COM_QUERY(ICorDebugFunction5, function);
    BOOL is_deoptimized = false;
    COM_CALL(ICorDebugFunction5, AreOptimizationsDisabled, settings, &is_deoptimized);
    return is_deoptimized;
}

bool target_module_mark_as_user_code(TargetModule *module)
{
    COM_LOCAL ICorDebugModule2 *settings = COM_QUERY(ICorDebugModule2, module);
    return COM_SUCCEEDS(ICorDebugModule2, SetJMCStatus, settings, true, 0, NULL);
}

void target_method_mark_as_foreign(TargetModule *module, Token method)
{
    COM_LOCAL ICorDebugFunction *function = function_of(module, method);
    COM_LOCAL ICorDebugFunction2 *settings = COM_QUERY(ICorDebugFunction2, function);
    COM_CALL(ICorDebugFunction2, SetJMCStatus, settings, false);
}

TargetBreakpoint *target_breakpoint_create(TargetModule *module, Token method, uint32_t offset,
                                           Error *error)
{
    COM_LOCAL ICorDebugCode *code = NULL;
    ICorDebugFunctionBreakpoint *breakpoint = NULL;
    HRESULT result = il_code(module, method, &code);
    if (result >= 0)
        result = COM_CALL(ICorDebugCode, CreateBreakpoint, code, offset, &breakpoint);
    return com_check(result, "set the breakpoint", error) ? breakpoint : NULL;
}

static TargetBreakpoint *break_in(ICorDebugCode *code, uint64_t address)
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

TargetBreakpoint *target_breakpoint_in_frame(const TargetFrame *frame, uint64_t address)
{
    COM_LOCAL ICorDebugCode *code = frame_machine_code(frame);
    return break_in(code, address);
}

TargetBreakpoint *target_breakpoint_in_method(TargetModule *module, Token method, uint64_t address)
{
    COM_LOCAL ICorDebugCode *code = method_machine_code(module, method);
    return break_in(code, address);
}

void target_breakpoint_destroy(TargetBreakpoint *breakpoint)
{
    COM_CALL(ICorDebugBreakpoint, Activate, breakpoint, false);
    com_release(breakpoint);
}
