#include "target/compiled.h"

#include "target/cordebug/process_private.h"
#include "target/native_code.h"

enum {
    TYPE_PJIT = 2,
    VLT_REGISTER = 0,
    MOST_VERSIONS = 64,
    LONGEST_HELPER_NAME = 128,
};

/* The records that the data access library fills in, as far as we read them. */

typedef struct DacpCodeHeaderData {
    uint64_t gc_info;
    uint32_t kind;
    uint64_t method, start;
    uint32_t size;
    uint64_t rest[2];
} DacpCodeHeaderData;

typedef struct DacpMethodDescData {
    uint32_t before_code[4];
    uint64_t current_code;
    uint64_t before_module[3];
    uint64_t module;
    Token token;
    uint64_t before_dynamic_method[2];
    uint64_t dynamic_method;
    uint64_t rest[8];
} DacpMethodDescData;

typedef struct DacpFieldDescData {
    uint64_t before_token[3];
    Token type_token, token;
    uint64_t owner;
    uint64_t rest[3];
} DacpFieldDescData;

typedef struct DacpModuleData {
    uint64_t before_image[2];
    uint64_t image;
    uint64_t rest[20];
} DacpModuleData;

typedef struct DacpTieredVersionData {
    uint64_t start;
    uint32_t tier;
    uint64_t node;
} DacpTieredVersionData;

/* The library checks that `method` is the address of a method's descriptor. */
static bool read_method(ISOSDacInterface *data, uint64_t method, DacpMethodDescData *record,
                        CompiledCode *compiled)
{
    DacpModuleData module = {0};
    if (!COM_SUCCEEDS(ISOSDacInterface, GetMethodDescData, data, method, 0, record, 0, NULL, NULL))
        return false;
    COM_CALL(ISOSDacInterface, GetModuleData, data, record->module, &module);
    *compiled = (CompiledCode){module.image, .method = record->token,
                               .dynamic_method = record->dynamic_method};
    return true;
}

static CodeTier tier_of(ISOSDacInterface *data, const DacpCodeHeaderData *code)
{
    if (code->kind == TYPE_PJIT)
        return TIER_PRECOMPILED;
    COM_LOCAL ISOSDacInterface5 *versioned = COM_QUERY(ISOSDacInterface5, data);
    DacpTieredVersionData versions[MOST_VERSIONS];
    int32_t count = 0;
    if (COM_CALL(ISOSDacInterface5, GetTieredVersions, versioned, code->method, 0, versions,
                 MOST_VERSIONS, &count) != S_OK)
        return TIER_UNKNOWN;
    for (int32_t i = 0; i < count; i++)
        if (versions[i].start == code->start)
            return versions[i].tier < TIER_REQUESTED ? versions[i].tier : TIER_UNKNOWN;
    return TIER_REQUESTED;
}

static bool read_code(ISOSDacInterface *data, uint64_t address, DacpMethodDescData *method,
                      CompiledCode *compiled)
{
    DacpCodeHeaderData code = {0};
    if (!COM_SUCCEEDS(ISOSDacInterface, GetCodeHeaderData, data, address, &code) ||
        !read_method(data, code.method, method, compiled))
        return false;
    compiled->range = (AddressRange){code.start, code.size};
    compiled->tier = code.start ? tier_of(data, &code) : TIER_UNKNOWN;
    return true;
}

bool target_compiled_at(Target *target, uint64_t address, CompiledCode *compiled)
{
    return read_code(process_data(target), address, &(DacpMethodDescData){0}, compiled);
}

bool target_method_of_handle(Target *target, uint64_t handle, CompiledCode *method)
{
    return read_method(process_data(target), handle, &(DacpMethodDescData){0}, method);
}

bool target_field_of_handle(Target *target, uint64_t handle, uint64_t *table, Token *field)
{
    DacpFieldDescData record = {0};
    if (!COM_SUCCEEDS(ISOSDacInterface, GetFieldDescData, process_data(target), handle, &record))
        return false;
    *table = record.owner;
    *field = record.token;
    return true;
}

bool target_il_offset_at(Target *target, uint64_t address, uint32_t *il_offset)
{
    COM_LOCAL IXCLRDataProcess *process = COM_QUERY(IXCLRDataProcess, process_data(target));
    COM_LOCAL IXCLRDataMethodInstance *method = NULL;
    uint64_t all = 0;
    if (COM_CALL(IXCLRDataProcess, StartEnumMethodInstancesByAddress, process, address, NULL,
                 &all) != S_OK)
        return false;
    COM_CALL(IXCLRDataProcess, EnumMethodInstanceByAddress, process, &all, &method);
    COM_CALL(IXCLRDataProcess, EndEnumMethodInstancesByAddress, process, all);
    uint32_t count = 0;
    return COM_SUCCEEDS(IXCLRDataMethodInstance, GetILOffsetsByAddress, method, address, 1, &count,
                        il_offset) &&
           count;
}

/* The debugging library knows some version of the code, which leads to the method's record. */
bool target_compiled_current(Target *target, TargetModule *module, Token method,
                             CompiledCode *compiled)
{
    COM_LOCAL ICorDebugCode *any = method_machine_code(module, method);
    uint64_t address = 0;
    DacpMethodDescData record = {0};
    return COM_SUCCEEDS(ICorDebugCode, GetAddress, any, &address) &&
           read_code(process_data(target), address, &record, compiled) &&
           target_compiled_at(target, record.current_code, compiled);
}

/* The cell is the first field of a stub's data, and the second is the method's descriptor. */
bool target_compiled_behind(Target *target, uint64_t cell, CompiledCode *compiled)
{
    uint64_t referent, method;
    return (target_read_pointer(target, cell, &referent) &&
            target_compiled_at(target, referent, compiled)) ||
           (target_read_pointer(target, cell + sizeof referent, &method) &&
            read_method(process_data(target), method, &(DacpMethodDescData){0}, compiled));
}

bool target_name_helper(Target *target, uint64_t address, Buffer *name)
{
    char text[LONGEST_HELPER_NAME];
    if (!COM_SUCCEEDS(ISOSDacInterface, GetJitHelperFunctionName, process_data(target), address,
                      sizeof text, text, NULL))
        return false;
    buffer_text(name, text);
    return true;
}

typedef struct HomeQuery {
    bool is_argument, is_any;
    uint32_t index, native_offset;
} HomeQuery;

/* The runtime takes a home to hold at the end of its range too. */
static bool is_register_home(ICorDebugVariableHome *home, HomeQuery query)
{
    uint32_t index = 0, kind = 0, start = 0, end = 0;
    return (query.is_argument ? COM_SUCCEEDS(ICorDebugVariableHome, GetArgumentIndex, home, &index)
                              : COM_SUCCEEDS(ICorDebugVariableHome, GetSlotIndex, home, &index)) &&
           COM_SUCCEEDS(ICorDebugVariableHome, GetLocationType, home, &kind) &&
           kind == VLT_REGISTER &&
           COM_SUCCEEDS(ICorDebugVariableHome, GetLiveRange, home, &start, &end) &&
           (query.is_any ||
            (index == query.index && start <= query.native_offset && query.native_offset <= end));
}

static bool has_register_home(const TargetFrame *frame, HomeQuery query)
{
    COM_LOCAL ICorDebugCode *code = frame_machine_code(frame);
    COM_LOCAL ICorDebugCode4 *described = COM_QUERY(ICorDebugCode4, code);
    COM_LOCAL ICorDebugVariableHomeEnum *homes = NULL;
    COM_CALL(ICorDebugCode4, EnumerateVariableHomes, described, &homes);
    bool is_found = false;
    for (ICorDebugVariableHome *home;
         !is_found && COM_NEXT(ICorDebugVariableHomeEnum, homes, &home); com_release(home))
        is_found = is_register_home(home, query);
    return is_found;
}

bool target_frame_has_in_register(const TargetFrame *frame, bool is_argument, uint32_t index)
{
    HomeQuery query = {is_argument, .index = index};
    return target_frame_native_offset(frame, &query.native_offset) &&
           has_register_home(frame, query);
}

bool target_frame_has_local_in_register(const TargetFrame *frame)
{
    return has_register_home(frame, (HomeQuery){.is_any = true});
}
