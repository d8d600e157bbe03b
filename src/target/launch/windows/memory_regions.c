#include "target/launch/memory_regions.h"

#include "target/launch/windows/remote.h"

#include <psapi.h>

#include "base/path.h"
#include "target/launch/loaded_files.h"

enum {
    LONGEST_PATH = 1 << 15,
    EXECUTABLE = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY,
};

/* Moves on to the next region, or to the first if `region` is zeroed. */
static bool next_region(HANDLE process, MEMORY_BASIC_INFORMATION *region)
{
    return VirtualQueryEx(process, (char *)region->BaseAddress + region->RegionSize, region,
                          sizeof *region);
}

static const char *name_of(const LoadedModules *modules, const MEMORY_BASIC_INFORMATION *region)
{
    VECTOR_EACH (module, modules)
        if (module->address == (uintptr_t)region->AllocationBase)
            return module->path;
    return "";
}

void process_list_regions(Arena *arena, ProcessId id, MemoryRegions *regions)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    CLEANUP(vector_deinit) LoadedModules modules = {0};
    process_list_modules(arena, id, &modules);
    for (MEMORY_BASIC_INFORMATION region = {0}; next_region(process, &region);)
        if (region.State == MEM_COMMIT || region.Type == MEM_IMAGE)
            VECTOR_PUSH(regions, (MemoryRegion){(uintptr_t)region.BaseAddress, region.RegionSize,
                                                name_of(&modules, &region),
                                                .is_executable = region.Protect & EXECUTABLE});
}

/* The kernel's name for the file at an address, which follows a rename. */
static const char *mapped_name(Arena *arena, HANDLE process, void *address)
{
    wchar_t name[LONGEST_PATH];
    return narrow_units(arena, name, GetMappedFileNameW(process, address, name, LONGEST_PATH));
}

/* That is the only way to get a name in the same form. */
static const char *name_once_mapped(Arena *arena, const char *path)
{
    CLEANUP(handle_close) HANDLE file = open_shared(path, GENERIC_READ, OPEN_EXISTING, 0);
    CLEANUP(handle_close)
    HANDLE section = file ? CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL) : NULL;
    void *view = MapViewOfFile(section, FILE_MAP_READ, 0, 0, 1);
    const char *name = view ? mapped_name(arena, GetCurrentProcess(), view) : "";
    UnmapViewOfFile(view);
    return name;
}

bool process_maps_file(ProcessId id, uint64_t address, const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(handle_close) HANDLE process = process_open(id);
    Span wanted = span_of(name_once_mapped(&arena, path));
    MEMORY_BASIC_INFORMATION region = {.BaseAddress = (void *)address}; // NOLINT(*-int-to-ptr)
    for (bool goes_on = wanted.size; goes_on && next_region(process, &region); goes_on = !address)
        if (region.Type != MEM_PRIVATE && region.State != MEM_FREE &&
            path_equal(span_of(mapped_name(&arena, process, region.BaseAddress)), wanted))
            return true;
    return false;
}

/* The runtime opens an assembly in a way that keeps others from writing to it. */
bool file_changed_since_runtime_started(ProcessId id, const char *path)
{
    (void)id, (void)path;
    return false;
}
