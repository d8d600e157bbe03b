#include "target/launch/debugging_library.h"

#include "base/cursor.h"
#include "base/path.h"
#include "format/pe/format.h"
#include "host/runtime.h"
#include "os/file.h"
#include "target/launch/runtime_record.h"
#include "target/launch/windows/debug_events.h"
#include "target/launch/windows/remote.h"

#define LIBRARY "mscordbi.dll"
#define DATA_ACCESS_LIBRARY "mscordaccore.dll"

/* What symbol servers know a module by. */
typedef struct BuildId {
    uint32_t time_stamp, image_size;
} BuildId;

static BuildId build_of(const IMAGE_NT_HEADERS64 *headers)
{
    return (BuildId){headers->FileHeader.TimeDateStamp, headers->OptionalHeader.SizeOfImage};
}

static bool is_build(const char *path, BuildId wanted)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    IMAGE_NT_HEADERS64 headers;
    if (!mapped_file_init(&file, path, &ignored))
        return false;
    Cursor pointer = cursor_at(file.bytes, PE_SIGNATURE_POINTER);
    Span bytes;
    if (!span_slice(file.bytes, cursor_u32(&pointer), sizeof headers, &bytes) || !bytes.data)
        return false;
    BuildId found = build_of(memcpy(&headers, bytes.data, sizeof headers));
    return found.time_stamp == wanted.time_stamp && found.image_size == wanted.image_size;
}

/* A token's user and its integrity label are each a pointer to a SID, with that SID behind it. */
static PSID sid_of(Arena *arena, HANDLE process, TOKEN_INFORMATION_CLASS kind)
{
    CLEANUP(handle_close) HANDLE token = NULL;
    TOKEN_USER *record = arena_allocate(arena, TOKEN_USER_MAX_SIZE, 1);
    return OpenProcessToken(process, TOKEN_QUERY, &token) &&
                   GetTokenInformation(token, kind, record, TOKEN_USER_MAX_SIZE, &(DWORD){0})
               ? record->User.Sid
               : NULL;
}

static bool has_our(Arena *arena, HANDLE process, TOKEN_INFORMATION_CLASS kind)
{
    PSID theirs = sid_of(arena, process, kind), ours = sid_of(arena, GetCurrentProcess(), kind);
    return theirs && ours && EqualSid(theirs, ours);
}

/* Whoever runs the process may have written its files. Their code must not run as another user, or
 * with an administrator's rights. */
static bool may_load_from(Arena *arena, ProcessId id)
{
    CLEANUP(handle_close) HANDLE process = process_open(id);
    return has_our(arena, process, TokenUser) && has_our(arena, process, TokenIntegrityLevel);
}

/* Takes the first folder whose file of that name is that build: the runtime's own folder, that of
 * an installed runtime, or that of a package from which programs were published. */
static const char *library_beside(Arena *arena, ProcessId process, LoadedModule runtime,
                                  const char *name, BuildId build)
{
    CLEANUP(vector_deinit) Paths folders = {0};
    const char *own = path_folder(arena, runtime.path);
    if (may_load_from(arena, process) && is_build(path_in(arena, own, name), build))
        return path_in(arena, own, LIBRARY);
    runtime_list_native_folders(arena, &folders);
    VECTOR_EACH (folder, &folders)
        if (is_build(path_in(arena, *folder, name), build))
            return path_in(arena, *folder, LIBRARY);
    return NULL;
}

static const char *library_for_single_file(Arena *arena, ProcessId process, LoadedModule runtime,
                                           Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (!mapped_file_init(&file, runtime.path, error))
        return NULL;
    BuildId build = {0};
    RuntimeRecord record = runtime_record_find(file.bytes, sizeof build);
    if (record.library_id.size)
        memcpy(&build, record.library_id.data, sizeof build);
    const char *library = library_beside(arena, process, runtime, LIBRARY, build);
    if (!library)
        error_format(error,
                     "%s holds a build of .NET %u that is not installed; put that build's " LIBRARY
                     " and " DATA_ACCESS_LIBRARY " beside it",
                     runtime.path, record.major_version);
    return library;
}

static const char *find_library(Arena *arena, ProcessId process, LoadedModule runtime, Error *error)
{
    if (runtime.address == process_image_address(process))
        return library_for_single_file(arena, process, runtime, error);
    IMAGE_NT_HEADERS64 headers = process_module_headers(process, runtime.address);
    const char *library =
        library_beside(arena, process, runtime, RUNTIME_LIBRARY, build_of(&headers));
    if (!library)
        error_format(error, "%s, and the build of .NET that it loaded from %s is not installed",
                     may_load_from(arena, process)
                         ? "its runtime has been replaced since it started"
                         : "it runs with other rights than ilk, so its own files cannot be trusted",
                     path_folder(arena, runtime.path));
    return library;
}

bool process_has_runtime_library(ProcessId process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return process_module_named(&arena, process, RUNTIME_LIBRARY).address;
}

SharedLibrary *debugging_library_load(ProcessId process, uint64_t *runtime_address,
                                      const Notices *notices, Error *error)
{
    (void)notices;
    CLEANUP(arena_deinit) Arena arena = {0};
    LoadedModule runtime = process_runtime(&arena, process);
    *runtime_address = runtime.address;
    if (!runtime.address) {
        error_format(error, "process %d has no .NET runtime loaded", (int)process);
        return NULL;
    }
    const char *path = find_library(&arena, process, runtime, error);
    SharedLibrary *library = path ? shared_library_load(path, error) : NULL;
    if (library && debug_events_intercept(library, error))
        return library;
    if (path)
        error_prefix(error, "cannot load the runtime's debugging library");
    return NULL;
}

SharedLibrary *data_access_library_beside(SharedLibrary *debugging_library)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    wchar_t *path = ARENA_NEW(&arena, wchar_t, INT16_MAX);
    DWORD count = GetModuleFileNameW((HMODULE)debugging_library, path, INT16_MAX);
    Error ignored;
    return shared_library_load(
        path_beside(&arena, narrow_units(&arena, path, count), SPAN(DATA_ACCESS_LIBRARY)),
        &ignored);
}
