#include "target/cordebug/compiled.h"

#include "target/cordebug/process_private.h"

enum {
    CODE_IS_PRECOMPILED = 2,
    HOME_IS_REGISTER = 0,
    MOST_VERSIONS = 64,
    LONGEST_HELPER_NAME = 128,
};

/* The records that the data access library fills in, as far as we read them. */

typedef struct CodeRecord {
    uint64_t gc_info;
    uint32_t kind;
    uint64_t method, start;
    uint32_t size;
    uint64_t rest[2];
} CodeRecord;

typedef struct MethodRecord {
    uint32_t before_code[4];
    uint64_t current_code;
    uint64_t before_module[3];
    uint64_t module;
    Token token;
    uint64_t rest[11];
} MethodRecord;

typedef struct ModuleRecord {
    uint64_t before_image[2];
    uint64_t image;
    uint64_t rest[20];
} ModuleRecord;

typedef struct VersionRecord {
    uint64_t start;
    uint32_t tier;
    uint64_t node;
} VersionRecord;

/* The library checks that `method` is the address of a method's descriptor. */
static bool read_method(void *data, uint64_t method, MethodRecord *record, Compiled *compiled)
{
    ModuleRecord module = {0};
    if (!COM_SUCCEEDS(DATA_METHOD, data, method, 0, record, 0, NULL, NULL))
        return false;
    COM_CALL(DATA_MODULE, data, record->module, &module);
    *compiled = (Compiled){module.image, .method = record->token};
    return true;
}

static CodeTier tier_of(void *data, const CodeRecord *code)
{
    if (code->kind == CODE_IS_PRECOMPILED)
        return TIER_PRECOMPILED;
    COM_LOCAL versioned = com_query(data, INTERFACE_DATA5);
    VersionRecord versions[MOST_VERSIONS];
    int32_t count = 0;
    if (COM_CALL(DATA5_VERSIONS, versioned, code->method, 0, versions, MOST_VERSIONS, &count) !=
        COM_OK)
        return TIER_UNKNOWN;
    for (int32_t i = 0; i < count; i++)
        if (versions[i].start == code->start)
            return versions[i].tier < TIER_REQUESTED ? versions[i].tier : TIER_UNKNOWN;
    return TIER_REQUESTED;
}

static bool read_code(void *data, uint64_t address, MethodRecord *method, Compiled *compiled)
{
    CodeRecord code = {0};
    if (!COM_SUCCEEDS(DATA_CODE, data, address, &code) ||
        !read_method(data, code.method, method, compiled))
        return false;
    compiled->range = (ClrRange){code.start, code.size};
    compiled->tier = code.start ? tier_of(data, &code) : TIER_UNKNOWN;
    return true;
}

bool clr_compiled_at(ClrProcess *process, uint64_t address, Compiled *compiled)
{
    return read_code(process_data(process), address, &(MethodRecord){0}, compiled);
}

/* The debugging library knows some version of the code, which leads to the method's record. */
bool clr_compiled_current(ClrProcess *process, ClrModule *module, Token method, Compiled *compiled)
{
    COM_LOCAL any = method_machine_code(module, method);
    uint64_t address = 0;
    MethodRecord record = {0};
    return COM_SUCCEEDS(CODE_ADDRESS, any, &address) &&
           read_code(process_data(process), address, &record, compiled) &&
           clr_compiled_at(process, record.current_code, compiled);
}

/* The cell is the first field of a stub's data, and the second is the method's descriptor. */
bool clr_compiled_behind(ClrProcess *process, uint64_t cell, Compiled *compiled)
{
    uint64_t target, method;
    return (clr_read_pointer(process, cell, &target) &&
            clr_compiled_at(process, target, compiled)) ||
           (clr_read_pointer(process, cell + sizeof target, &method) &&
            read_method(process_data(process), method, &(MethodRecord){0}, compiled));
}

bool clr_name_helper(ClrProcess *process, uint64_t address, Buffer *name)
{
    char text[LONGEST_HELPER_NAME];
    if (!COM_SUCCEEDS(DATA_HELPER_NAME, process_data(process), address, sizeof text, text, NULL))
        return false;
    buffer_text(name, text);
    return true;
}

bool clr_frame_has_local_in_register(const ClrFrame *frame)
{
    COM_LOCAL code = frame_machine_code(frame);
    COM_LOCAL described = com_query(code, INTERFACE_CODE4);
    COM_LOCAL homes = NULL;
    COM_CALL(CODE4_HOMES, described, &homes);
    bool is_found = false;
    for (void *home; !is_found && (home = com_next(homes)); com_release(home)) {
        uint32_t index = 0, kind = 0;
        is_found = COM_SUCCEEDS(HOME_LOCAL_INDEX, home, &index) &&
                   COM_SUCCEEDS(HOME_KIND, home, &kind) && kind == HOME_IS_REGISTER;
    }
    return is_found;
}
