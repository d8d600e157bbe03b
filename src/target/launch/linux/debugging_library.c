#include "target/launch/debugging_library.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/path.h"
#include "host/restore.h"
#include "host/runtime.h"
#include "os/child.h"
#include "os/file.h"
#include "os/linux/user.h"
#include "os/system.h"
#include "target/launch/linux/procfs.h"
#include "target/launch/namespaces.h"
#include "target/launch/runtime_record.h"

#define LIBRARY "libmscordbi.so"
#define RUNTIME "libcoreclr.so"

enum {
    DLL_PROCESS_ATTACH = 1,
    BUILD_ID_SIZE = 20,
    BUILD_ID_REACH = 4096, /* An ELF file's notes follow its first headers. */
};

/* LeakSanitizer, where it is linked in, asks these two. The runtime's libraries do not free all
 * that they hold for a process that was killed. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:" LIBRARY "\nleak:libmscordaccore.so\n";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

static bool has_build_id(const char *path, Span id)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    if (!mapped_file_init(&file, path, &ignored))
        return false;
    Span start = span_make(file.bytes.data, MINIMUM(file.bytes.size, BUILD_ID_REACH));
    return span_search(start, id) < start.size;
}

/* Whether to load the debugging library from the process's own folders. Not if it is root in a
 * container: taking that user drops no privilege, so the container's code would run as root outside
 * it. */
static bool may_load_from(ProcessId process)
{
    return !process_has_own_root(process) || !process_is_confined((uint32_t)process);
}

/* The library beside one of the process's files; those of the installed runtimes; and those in the
 * packages from which programs were published. */
static void list_libraries(Arena *arena, ProcessId process, const char *file, Paths *found)
{
    if (may_load_from(process))
        VECTOR_PUSH(found, path_folder(arena, process_path(arena, process, file)));
    runtime_list_native_folders(arena, found);
    VECTOR_EACH (each, found)
        *each = arena_format(arena, "%s/" LIBRARY, *each);
}

/* A self-contained single file holds its runtime, but not that runtime's debugging library. */
static const char *library_for_single_file(Arena *arena, ProcessId process, uint64_t *address,
                                           Error *error)
{
    const char *executable = process_executable(arena, process);
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    RuntimeRecord record = {0};
    if (executable && mapped_file_init(&file, process_executable_link(arena, process), error))
        record = runtime_record_find(file.bytes, BUILD_ID_SIZE);
    if (!record.library_id.size ||
        !(process_mapped_file(arena, process, executable, address) ||
          process_mapped_file(arena, process, arena_format(arena, "%s" DELETED_MARK, executable),
                              address))) {
        error_format(error, "process %d has no .NET runtime loaded", (int)process);
        return NULL;
    }
    CLEANUP(vector_deinit) Paths found = {0};
    list_libraries(arena, process, executable, &found);
    for (size_t i = 0; i < found.count; i++)
        if (has_build_id(found.items[i], record.library_id))
            return found.items[i];
    error_format(error,
                 "%s holds a build of .NET %u that is not installed; put that build's " LIBRARY
                 " and libmscordaccore.so beside it",
                 executable, record.major_version);
    return NULL;
}

/* The first bytes of the runtime as it was loaded, which hold its build id. Only a process that may
 * trace the other can read them. */
static bool read_loaded_start(ProcessId process, uint64_t address, uint8_t start[BUILD_ID_REACH])
{
    struct iovec local = {start, BUILD_ID_REACH};
    struct iovec remote = {(void *)(uintptr_t)address, BUILD_ID_REACH}; // NOLINT(*-int-to-ptr)
    return process_vm_readv(process, &local, 1, &remote, 1, 0) == BUILD_ID_REACH;
}

static bool starts_with(const char *path, Span start)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    return mapped_file_init(&file, path, &ignored) && span_starts_with(file.bytes, start);
}

static const char *library_beside_copy(Arena *arena, ProcessId process, const char *runtime,
                                       Span start)
{
    CLEANUP(vector_deinit) Paths found = {0};
    list_libraries(arena, process, runtime, &found);
    VECTOR_EACH (library, &found)
        if (starts_with(path_beside(arena, *library, SPAN(RUNTIME)), start))
            return *library;
    return NULL;
}

/* Finds the debugging library for a runtime that was replaced on disk, where the library beside it
 * may be of another build and would crash. An installed runtime's folder is named after its
 * version, and NuGet has Microsoft's build of each version. */
static const char *library_of_same_build(Arena *arena, ProcessId process, const char *runtime,
                                         uint64_t address, const Notices *notices, Error *error)
{
    uint8_t bytes[BUILD_ID_REACH];
    if (!read_loaded_start(process, address, bytes)) {
        error_format(error, "only a user who may trace the process can tell which build it runs");
        return NULL;
    }
    Span start = span_make(bytes, sizeof bytes);
    const char *library = library_beside_copy(arena, process, runtime, start);
    if (library ||
        !runtime_package_restore(path_name(span_of(path_folder(arena, runtime))), notices, error))
        return library;
    library = library_beside_copy(arena, process, runtime, start);
    if (!library)
        error_format(error, "NuGet has another build of that version");
    return library;
}

static const char *find_library(Arena *arena, ProcessId process, uint64_t *address,
                                const Notices *notices, Error *error)
{
    const char *present = process_mapped_file(arena, process, "/" RUNTIME, address);
    if (present && may_load_from(process))
        return path_beside(arena, process_path(arena, process, present), SPAN(LIBRARY));
    const char *runtime =
        present ? present : process_mapped_file(arena, process, "/" RUNTIME DELETED_MARK, address);
    if (!runtime)
        return library_for_single_file(arena, process, address, error);
    const char *library = library_of_same_build(arena, process, runtime, *address, notices, error);
    if (!library)
        error_prefix(
            error,
            "%s, and ilk can neither find nor fetch the build of .NET that it loaded from %s",
            present ? "it runs as root in a container, whose code must not run as root outside it"
                    : "its runtime has been replaced or deleted since it started",
            path_folder(arena, runtime));
    return library;
}

/* Outside Windows, the loader does not call DllMain. */
static SharedLibrary *load_library(const char *path, Error *error)
{
    SharedLibrary *library = shared_library_load(path, error);
    if (!library) {
        error_prefix(error, "cannot load the runtime's debugging library");
        return NULL;
    }
    int32_t (*initialize)(void *, uint32_t, void *) = shared_library_symbol(library, "DllMain");
    if (initialize)
        initialize(library, DLL_PROCESS_ATTACH, NULL);
    return library;
}

/* The process's user may have written the library, so it must run as that user alone. ilk's own
 * folders may be closed to that user. The library's folder is then reached through a descriptor,
 * which stays open, and the process's temporary folder replaces ilk's. */
static SharedLibrary *load_as_its_user(Arena *arena, ProcessId process, const char *path,
                                       Error *error)
{
    int folder = open(path_folder(arena, path), O_PATH | O_CLOEXEC);
    uid_t own_user = geteuid();
    bool is_taken = process_take_user((uint32_t)process, error),
         has_changed = geteuid() != own_user;
    if (is_taken && has_changed && access(path, R_OK) != 0)
        path = arena_format(arena, "/proc/self/fd/%d/" LIBRARY, folder);
    else
        descriptor_release(&folder);
    if (has_changed)
        child_release_error_stream(); /* It may be our user's terminal. */
    Error ignored;
    if (has_changed && !temporary_folder_check(temporary_folder(getenv("TMPDIR")), &ignored))
        setenv("TMPDIR", process_temporary_folder(arena, process), true);
    return is_taken ? load_library(path, error) : NULL;
}

bool process_has_runtime_library(ProcessId process)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    uint64_t address;
    return process_mapped_file(&arena, process, "/" RUNTIME, &address);
}

SharedLibrary *debugging_library_load(ProcessId process, uint64_t *runtime_address,
                                      const Notices *notices, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path = find_library(&arena, process, runtime_address, notices, error);
    return path ? load_as_its_user(&arena, process, path, error) : NULL;
}

bool debugging_library_has_let_go(void)
{
    return false;
}

/* The debugging library depends on the data access library, so its exports are found there too. */
SharedLibrary *data_access_library_beside(SharedLibrary *debugging_library)
{
    return debugging_library;
}
