/* Reading another process: its memory, its modules and what it was started with. */
#pragma once

#include "os/windows/win32.h"
#include "target/launch/processes.h"

#define RUNTIME_LIBRARY "coreclr.dll"

/* A handle with which to ask about the process and read its memory; or null. */
HANDLE process_open(ProcessId id);

MUST_CHECK bool process_read(HANDLE process, uint64_t address, void *bytes, size_t size);

typedef struct LoadedModule {
    uint64_t address; /* Zero if there is no such module. */
    const char *path;
} LoadedModule;

typedef VECTOR(LoadedModule) LoadedModules;

/* The executable comes first. */
void process_list_modules(Arena *arena, ProcessId id, LoadedModules *modules);

LoadedModule process_module_named(Arena *arena, ProcessId id, const char *name);

/* The module that holds the runtime: a library, or the executable of a single file. */
LoadedModule process_runtime(Arena *arena, ProcessId id);

/* The address of what a module of the process exports under that name; or zero. */
uint64_t process_export(ProcessId id, LoadedModule module, const char *name);

/* The address of the pointer through which a module of the process calls the function that it
 * imports under that name; or zero. */
uint64_t process_import(ProcessId id, uint64_t module, const char *name);

/* The headers of a module of the process. They are zeroed if they cannot be read. */
IMAGE_NT_HEADERS64 process_module_headers(ProcessId id, uint64_t address);

/* Where its executable is loaded, which is known even before its first instruction. */
uint64_t process_image_address(ProcessId id);

/* The path that a path of the process's own stands for. */
const char *process_resolve_path(Arena *arena, ProcessId id, const char *path);
