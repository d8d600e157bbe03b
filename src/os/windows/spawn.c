#include "os/windows/spawn.h"

#include "os/windows/command_line.h"

/* The handles that a new process inherits, which are copies for that purpose alone. */
typedef struct Bequest {
    STARTUPINFOEXW startup;
    HANDLE copies[STANDARD_STREAM_COUNT];
    size_t count;
} Bequest;

static HANDLE bequeath(Bequest *bequest, HANDLE handle)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (handle_is_open(handle) &&
        DuplicateHandle(self, handle, self, &copy, 0, true, DUPLICATE_SAME_ACCESS))
        bequest->copies[bequest->count++] = copy;
    return copy;
}

static bool bequest_init(Bequest *bequest, const HANDLE *streams, Arena *arena)
{
    STARTUPINFOW *startup = &bequest->startup.StartupInfo;
    *startup = (STARTUPINFOW){.cb = sizeof bequest->startup, .dwFlags = STARTF_USESTDHANDLES};
    startup->hStdInput = bequeath(bequest, streams[STANDARD_INPUT]);
    startup->hStdOutput = bequeath(bequest, streams[STANDARD_OUTPUT]);
    startup->hStdError = bequeath(bequest, streams[STANDARD_ERROR]);
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = arena_allocate(arena, size, 1);
    bequest->startup.lpAttributeList = list;
    return InitializeProcThreadAttributeList(list, 1, 0, &size) &&
           (!bequest->count ||
            UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, bequest->copies,
                                      bequest->count * sizeof(HANDLE), NULL, NULL));
}

static void bequest_deinit(Bequest *bequest)
{
    while (bequest->count)
        handle_close(&bequest->copies[--bequest->count]);
}

static wchar_t *environment_block(Arena *arena, const char *const *variables)
{
    CLEANUP(buffer_deinit) Buffer block = {0};
    for (; *variables; variables++) {
        const wchar_t *units = wide_text(arena, *variables);
        buffer_add(&block, span_make(units, (wcslen(units) + 1) * sizeof *units));
    }
    buffer_u32(&block, 0);
    return memcpy(arena_allocate(arena, block.size, 1), block.data, block.size);
}

/* The system hands a batch file's command line to cmd, which would run a part of such a word. */
static bool check_batch_arguments(const SpawnRequest *request, Error *error)
{
    Span name = span_of(request->path), extension = span_skip(name, span_find_last(name, '.'));
    if (!span_equal_in_any_case(extension, SPAN(".cmd")) &&
        !span_equal_in_any_case(extension, SPAN(".bat")))
        return true;
    for (const char *const *word = request->words + 1; *word; word++)
        if (strpbrk(*word, "&|<>^%\"\r\n"))
            return FAIL(error, "cannot run %s: cmd would not pass on the argument %s as it is",
                        request->path, *word);
    return true;
}

bool spawn(const SpawnRequest *request, PROCESS_INFORMATION *process, Error *error)
{
    if (!check_batch_arguments(request, error))
        return false;
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(buffer_deinit) Buffer line = {0};
    CLEANUP(bequest_deinit) Bequest bequest = {0};
    command_line_join(&line, request->words);
    DWORD flags = request->flags | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
    return (bequest_init(&bequest, request->streams, &arena) &&
            CreateProcessW(
                wide_path(&arena, request->path), wide_text(&arena, buffer_string(&line)), NULL,
                NULL, bequest.count > 0, flags,
                request->environment ? environment_block(&arena, request->environment) : NULL,
                request->folder ? wide_path(&arena, request->folder) : NULL,
                &bequest.startup.StartupInfo, process)) ||
           FAIL(error, "cannot run %s: %s", request->path, win32_last_error(&arena));
}

static bool set_limits(HANDLE job, DWORD flags)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK};
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

HANDLE leash_create(HANDLE process, bool with_descendants)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    DWORD breakaway = with_descendants ? 0 : JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK;
    if (!set_limits(job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | breakaway) ||
        !AssignProcessToJobObject(job, process))
        handle_close(&job);
    return job;
}

void leash_let_go(HANDLE *leash)
{
    if (*leash)
        set_limits(*leash, JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK);
    handle_close(leash);
}
