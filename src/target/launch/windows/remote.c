#include "target/launch/windows/remote.h"

#include <psapi.h>
#include <winternl.h>

#include "base/path.h"
#include "os/program.h"
#include "os/windows/command_line.h"

enum {
    MOST_MODULES = 4096,
    MOST_EXPORTS = 256,  /* A runtime has a few dozen. */
    MOST_IMPORTS = 1024, /* Of libraries, and of functions from each. */
    LONGEST_PATH = 1 << 15,
    LARGEST_ENVIRONMENT = 1 << 24,

    /* In the process environment block and its parameters, for 64-bit processes. */
    IMAGE_ADDRESS_OFFSET = 0x10,
    PARAMETERS_OFFSET = 0x20,
    CURRENT_FOLDER_OFFSET = 0x38,
    COMMAND_LINE_OFFSET = 0x70,
    ENVIRONMENT_OFFSET = 0x80,
    ENVIRONMENT_SIZE_OFFSET = 0x3F0,
};

HANDLE process_open(ProcessId id)
{
    return OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ | SYNCHRONIZE, false, (DWORD)id);
}

bool process_read(HANDLE process, uint64_t address, void *bytes, size_t size)
{
    return ReadProcessMemory(process, (void *)address, bytes, size, NULL); // NOLINT(*-int-to-ptr)
}

/* Zero if it cannot be read. */
static uint64_t read_number(HANDLE process, uint64_t address, size_t size)
{
    uint64_t number = 0;
    return process_read(process, address, &number, size) ? number : 0;
}

/* Modules. */

static void list_modules(Arena *arena, ProcessId id, const char *wanted, LoadedModules *modules)
{
    wchar_t *path = ARENA_NEW(arena, wchar_t, LONGEST_PATH);
    CLEANUP(handle_close) HANDLE process = process_open(id);
    HMODULE *handles = ARENA_NEW(arena, HMODULE, MOST_MODULES);
    DWORD size = 0;
    if (!EnumProcessModules(process, handles, MOST_MODULES * sizeof(HMODULE), &size))
        return;
    for (size_t i = 0; i < MINIMUM(size / sizeof(HMODULE), MOST_MODULES); i++) {
        DWORD count = GetModuleFileNameExW(process, handles[i], path, LONGEST_PATH);
        LoadedModule module = {(uintptr_t)handles[i], narrow_units(arena, path, count)};
        bool is_wanted = wanted && path_equal(path_name(span_of(module.path)), span_of(wanted));
        if (!wanted || is_wanted)
            VECTOR_PUSH(modules, module);
        if (is_wanted)
            return;
    }
}

void process_list_modules(Arena *arena, ProcessId id, LoadedModules *modules)
{
    list_modules(arena, id, NULL, modules);
}

LoadedModule process_module_named(Arena *arena, ProcessId id, const char *name)
{
    CLEANUP(vector_deinit) LoadedModules found = {0};
    list_modules(arena, id, name, &found);
    return found.count ? found.items[0] : (LoadedModule){0};
}

LoadedModule process_runtime(Arena *arena, ProcessId id)
{
    LoadedModule library = process_module_named(arena, id, RUNTIME_LIBRARY);
    LoadedModule executable = {process_image_address(id), process_executable(arena, id)};
    return library.address                                        ? library
           : process_export(id, executable, "g_CLREngineMetrics") ? executable
                                                                  : (LoadedModule){0};
}

IMAGE_NT_HEADERS64 process_module_headers(ProcessId id, uint64_t address)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    IMAGE_NT_HEADERS64 headers;
    uint64_t offset = read_number(process, address + offsetof(IMAGE_DOS_HEADER, e_lfanew), 4);
    return process_read(process, address + offset, &headers, sizeof headers) &&
                   headers.OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC
               ? headers
               : (IMAGE_NT_HEADERS64){0};
}

static bool holds_text(HANDLE process, uint64_t address, const char *text)
{
    char found[64];
    size_t size = strlen(text) + 1;
    return size <= sizeof found && process_read(process, address, found, size) &&
           memcmp(found, text, size) == 0;
}

uint64_t process_export(ProcessId id, LoadedModule module, const char *name)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    uint64_t base = module.address;
    DWORD rva = process_module_headers(id, base)
                    .OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT]
                    .VirtualAddress;
    IMAGE_EXPORT_DIRECTORY table;
    if (!rva || !process_read(process, base + rva, &table, sizeof table))
        return 0;
    for (uint64_t i = 0; i < MINIMUM(table.NumberOfNames, MOST_EXPORTS); i++) {
        if (!holds_text(process,
                        base + read_number(process, base + table.AddressOfNames + 4 * i, 4), name))
            continue;
        uint64_t index = read_number(process, base + table.AddressOfNameOrdinals + 2 * i, 2);
        return base + read_number(process, base + table.AddressOfFunctions + 4 * index, 4);
    }
    return 0;
}

/* A library's names and its pointers are two lists in the same order. */
static uint64_t import_from(HANDLE process, uint64_t base, const IMAGE_IMPORT_DESCRIPTOR *library,
                            const char *name)
{
    for (uint64_t i = 0; i < MOST_IMPORTS; i++) {
        uint64_t entry = read_number(process, base + library->OriginalFirstThunk + 8 * i, 8);
        if (!entry)
            break;
        if (!IMAGE_SNAP_BY_ORDINAL64(entry) &&
            holds_text(process, base + entry + offsetof(IMAGE_IMPORT_BY_NAME, Name), name))
            return base + library->FirstThunk + 8 * i;
    }
    return 0;
}

uint64_t process_import(ProcessId id, uint64_t module, const char *name)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    DWORD rva = process_module_headers(id, module)
                    .OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT]
                    .VirtualAddress;
    uint64_t found = 0;
    for (uint64_t i = 0; rva && !found && i < MOST_IMPORTS; i++) {
        IMAGE_IMPORT_DESCRIPTOR library;
        if (!process_read(process, module + rva + i * sizeof library, &library, sizeof library) ||
            !library.OriginalFirstThunk)
            break;
        found = import_from(process, module, &library, name);
    }
    return found;
}

/* What it was started with. */

static PROCESS_BASIC_INFORMATION basic_information(HANDLE process)
{
    PROCESS_BASIC_INFORMATION information = {0};
    NtQueryInformationProcess(process, ProcessBasicInformation, &information, sizeof information,
                              NULL);
    return information;
}

static uint64_t read_from_block(HANDLE process, size_t offset)
{
    uint64_t block = (uintptr_t)basic_information(process).PebBaseAddress;
    return read_number(process, block + offset, sizeof(uint64_t));
}

uint64_t process_image_address(ProcessId id)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    return read_from_block(process, IMAGE_ADDRESS_OFFSET);
}

/* A process keeps its parent's id after that has ended, and a younger process may have the id. */
ProcessId process_parent(ProcessId id)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    ProcessKey parent =
        process_key((ProcessId)basic_information(process).InheritedFromUniqueProcessId);
    return parent.start_time && parent.start_time <= process_key(id).start_time ? parent.id : 0;
}

/* Zeros follow the units. */
static const wchar_t *read_units(Arena *arena, HANDLE process, uint64_t address, size_t size)
{
    wchar_t *units = ARENA_NEW(arena, wchar_t, size / sizeof(wchar_t) + 3);
    return process_read(process, address, units, size) ? units : L"";
}

static const char *read_parameter(Arena *arena, ProcessId id, size_t offset)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    UNICODE_STRING text;
    if (!process_read(process, read_from_block(process, PARAMETERS_OFFSET) + offset, &text,
                      sizeof text))
        return "";
    return narrow_text(arena, read_units(arena, process, (uintptr_t)text.Buffer, text.Length));
}

Span process_arguments(Arena *arena, ProcessId id)
{
    CLEANUP(buffer_deinit) Buffer all = {0};
    const char *line = read_parameter(arena, id, COMMAND_LINE_OFFSET);
    for (const char **word = command_line_split(arena, line); *word; word++)
        buffer_add(&all, span_make(*word, strlen(*word) + 1));
    return arena_copy(arena, buffer_span(&all));
}

const char *process_resolve_path(Arena *arena, ProcessId id, const char *path)
{
    return path_beside(arena, read_parameter(arena, id, CURRENT_FOLDER_OFFSET), span_of(path));
}

const char *process_variable(Arena *arena, ProcessId id, const char *name)
{
    CLEANUP(arena_deinit) Arena scratch = {0};
    CLEANUP(handle_close) HANDLE process = process_open(id);
    uint64_t parameters = read_from_block(process, PARAMETERS_OFFSET);
    uint64_t size = read_number(process, parameters + ENVIRONMENT_SIZE_OFFSET, sizeof size);
    uint64_t block = read_number(process, parameters + ENVIRONMENT_OFFSET, sizeof block);
    const char *value = NULL;
    for (const wchar_t *each =
             read_units(&scratch, process, block, MINIMUM(size, LARGEST_ENVIRONMENT));
         *each && !value; each += wcslen(each) + 1)
        value = assignment_value(narrow_text(&scratch, each), span_of(name));
    return value ? arena_string(arena, span_of(value)) : NULL;
}

const char *process_executable(Arena *arena, ProcessId id)
{
    CLEANUP(handle_close)
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, false, (DWORD)id);
    wchar_t *path = ARENA_NEW(arena, wchar_t, LONGEST_PATH);
    DWORD count = LONGEST_PATH;
    return QueryFullProcessImageNameW(process, 0, path, &count) ? narrow_units(arena, path, count)
                                                                : NULL;
}
