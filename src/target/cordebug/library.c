#include "target/cordebug/library.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <sys/uio.h>

#include "base/cursor.h"
#include "base/path.h"
#include "os/file.h"
#include "os/real_path.h"
#include "target/cordebug/com.h"
#include "target/launch/environment.h"
#include "target/launch/procfs.h"

#define LIBRARY "libmscordbi.so"
#define RUNTIME "libcoreclr.so"

enum {
    CorDebugVersion_4_0 = 4,
    DLL_PROCESS_ATTACH = 1,
    BUILD_ID_SIZE = 20,
    BUILD_ID_REACH = 4096, /* An ELF file's notes follow its first headers. */
    MODULE_INDEX_SIZE = 24,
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

/* An executable that holds a runtime has a record of it: a signature and a version, then the build
 * ids of the runtime, its data access library and its debugging library, each after its size. */
static Span wanted_build_id(Span executable, Span *runtime_version)
{
    const Span signature = SPAN("DotNetRuntimeInfo\0\0\0");
    while (executable.size) {
        executable = span_skip(executable, span_search(executable, signature) + signature.size);
        Cursor record = cursor_at(executable, sizeof(uint32_t) + (size_t)2 * MODULE_INDEX_SIZE);
        Span index = cursor_span(&record, MODULE_INDEX_SIZE);
        *runtime_version = cursor_span(&record, 3 * sizeof(uint32_t));
        if (!record.failed && span_at(index, 0) == BUILD_ID_SIZE)
            return span_make(index.data + 1, BUILD_ID_SIZE);
    }
    return (Span){0};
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

/* Where the installed runtimes are, and the packages from which programs were published. */
static void list_libraries(Arena *arena, const char *executable, glob_t *found)
{
    CLEANUP(vector_deinit) Environment environment = {0};
    environment_init(&environment, NULL);
    const char *dotnet = environment_find(&environment, arena, "dotnet");
    const char *packages = environment_get(&environment, "NUGET_PACKAGES");
    glob(path_beside(arena, executable, SPAN(LIBRARY)), GLOB_NOCHECK, NULL, found);
    if (dotnet)
        glob(path_beside(arena, path_absolute(arena, dotnet),
                         SPAN("shared/Microsoft.NETCore.App/*/" LIBRARY)),
             GLOB_APPEND, NULL, found);
    glob(arena_format(arena, "%s/microsoft.netcore.app.runtime.*/*/runtimes/*/native/" LIBRARY,
                      packages ? packages : "~/.nuget/packages"),
         GLOB_APPEND | GLOB_TILDE, NULL, found);
}

/* A self-contained single file holds its runtime, but not that runtime's debugging library. */
static const char *library_for_single_file(Arena *arena, pid_t process, uint64_t *address,
                                           Error *error)
{
    const char *executable = process_executable(arena, process);
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Span version, id = {0};
    if (executable && mapped_file_init(&file, process_executable_link(arena, process), error))
        id = wanted_build_id(file.bytes, &version);
    if (!id.size ||
        !(process_mapped_file(arena, process, executable, address) ||
          process_mapped_file(arena, process, arena_format(arena, "%s" DELETED_MARK, executable),
                              address))) {
        error_format(error, "process %d has no .NET runtime loaded", (int)process);
        return NULL;
    }
    CLEANUP(globfree) glob_t found = {0};
    list_libraries(arena, executable, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (has_build_id(found.gl_pathv[i], id))
            return arena_string(arena, span_of(found.gl_pathv[i]));
    error_format(error,
                 "%s holds a build of .NET %u that is not installed; put that build's " LIBRARY
                 " and libmscordaccore.so beside it",
                 executable, load_u32(version.data));
    return NULL;
}

/* The first bytes of the runtime as it was loaded, which hold its build id. Only a process that may
 * trace the other can read them. */
static bool read_loaded_start(pid_t process, uint64_t address, uint8_t start[BUILD_ID_REACH])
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

/* The library beside a runtime that was replaced may be another build's, which would crash. */
static const char *library_for_lost_runtime(Arena *arena, pid_t process, const char *runtime,
                                            uint64_t address, Error *error)
{
    uint8_t start[BUILD_ID_REACH];
    CLEANUP(globfree) glob_t found = {0};
    if (read_loaded_start(process, address, start))
        list_libraries(arena, runtime, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (starts_with(path_beside(arena, found.gl_pathv[i], SPAN(RUNTIME)),
                        span_make(start, sizeof start)))
            return arena_string(arena, span_of(found.gl_pathv[i]));
    error_format(error,
                 "its runtime in %s has been replaced or deleted since it started, and ilk cannot "
                 "find that build's " LIBRARY,
                 path_folder(arena, runtime));
    return NULL;
}

static const char *find_library(Arena *arena, pid_t process, uint64_t *address, Error *error)
{
    const char *runtime = process_mapped_file(arena, process, "/" RUNTIME, address);
    if (runtime)
        return path_beside(arena, runtime, SPAN(LIBRARY));
    runtime = process_mapped_file(arena, process, "/" RUNTIME DELETED_MARK, address);
    return runtime ? library_for_lost_runtime(arena, process, runtime, *address, error)
                   : library_for_single_file(arena, process, address, error);
}

static bool same_contents(const char *path, const char *other)
{
    CLEANUP(mapped_file_deinit) MappedFile first = {0}, second = {0};
    Error ignored;
    return mapped_file_init(&first, path, &ignored) && mapped_file_init(&second, other, &ignored) &&
           span_equal(first.bytes, second.bytes);
}

/* The library stays loaded, since its threads may outlive the objects that it made. A second one
 * cannot be loaded beside it, but a copy of it is as good. */
static void *load_library(const char *path, Error *error)
{
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    Dl_info loaded;
    if (library && dladdr(dlsym(library, "CoreCLRCreateCordbObject"), &loaded)) {
        if (file_same(loaded.dli_fname, path) || same_contents(loaded.dli_fname, path))
            return library;
        error_format(error, "this program uses another version of .NET than the last; start ilk "
                            "again");
        return NULL;
    }
    library = dlopen(path, RTLD_NOW);
    if (!library) {
        error_format(error, "cannot load the runtime's debugging library: %s", dlerror());
        return NULL;
    }
    BOOL (*initialize)(void *, uint32_t, void *) = dlsym(library, "DllMain");
    if (initialize)
        initialize(library, DLL_PROCESS_ATTACH, NULL);
    return library;
}

bool debugging_library_open(pid_t process, ICorDebug **debugger, uint64_t *runtime_address,
                            Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (library_is_lost())
        return FAIL(
            error,
            "the last run's end left the runtime's debugging library stuck; start ilk again");
    const char *path = find_library(&arena, process, runtime_address, error);
    void *library = path ? load_library(path, error) : NULL;
    if (!library)
        return false;
    containment_begin();
    HRESULT (*create)
    (int, uint32_t, uint64_t, IUnknown **) = dlsym(library, "CoreCLRCreateCordbObject");
    if (!create)
        return FAIL(error, "%s lacks CoreCLRCreateCordbObject", path);
    COM_LOCAL IUnknown *object = NULL;
    if (!com_check(create(CorDebugVersion_4_0, (uint32_t)process, *runtime_address, &object),
                   "create the runtime's debugger", error))
        return false;
    *debugger = COM_QUERY(ICorDebug, object);
    return com_check(COM_CALL(ICorDebug, Initialize, *debugger), "start the runtime's debugger",
                     error);
}

void *debugging_library_symbol(const char *name)
{
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_NOLOAD);
    return library ? dlsym(library, name) : NULL;
}
