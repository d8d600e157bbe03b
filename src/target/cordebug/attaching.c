#include "target/cordebug/attaching.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/channel.h"
#include "os/file.h"
#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"

/* The debugging library seeks a runtime's pipes in our temporary folder, so links there lead it to
 * those of a process that has another. They are needed only while it connects. */
bool connect_through_links(ClrProcess *process, Error *error)
{
    const char *theirs = process_temporary_folder(&process->arena, process->id);
    const char *ours = temporary_folder(getenv("TMPDIR"));
    if (!file_same(ours, theirs) && !temporary_folder_check(ours, error))
        return false;
    char links[2][PATH_MAX], pipe[PATH_MAX];
    bool is_linked[2];
    for (Endpoint end = ENDPOINT_PIPE_IN; end <= ENDPOINT_PIPE_OUT; end++) {
        endpoint_path(pipe, end, process_key(process->id), theirs);
        endpoint_path(links[end], end, process_key(process->id), ours);
        is_linked[end] = symlink(pipe, links[end]) == 0;
    }
    HRESULT result = COM_CALL(ICorDebug, DebugActiveProcess, process->debugger,
                              (uint32_t)process->id, false, &process->controller);
    for (Endpoint end = ENDPOINT_PIPE_IN; end <= ENDPOINT_PIPE_OUT; end++)
        if (is_linked[end])
            unlink(links[end]);
    return com_check(result, "attach to the program", error);
}

const char *debugger_pipe(Arena *arena, pid_t id)
{
    char pipe[PATH_MAX];
    endpoint_path(pipe, ENDPOINT_PIPE_IN, process_key(id), process_temporary_folder(arena, id));
    return arena_string(arena, span_of(pipe));
}

static bool accepts_debugger(Arena *arena, pid_t id)
{
    return access(debugger_pipe(arena, id), W_OK) == 0;
}

static bool check_attachable(Arena *arena, pid_t id, Error *error)
{
    if (id <= 0 || kill(id, 0) != 0)
        return FAIL(error, "%s",
                    id > 0 && errno == EPERM ? "it is another user's" : "there is no such process");
    uint64_t address;
    bool has_runtime = process_mapped_file(arena, id, "/libcoreclr.so", &address);
    /* A runtime makes its pipes anew after each debugger. */
    for (Deadline deadline = deadline_in(NEW_PIPES_MILLISECONDS);
         has_runtime && !accepts_debugger(arena, id) && deadline_remaining(deadline);)
        usleep(PIPES_CHECK_MICROSECONDS);
    if (accepts_debugger(arena, id))
        return true;
    return (!has_runtime || temporary_folder_check(process_temporary_folder(arena, id), error)) &&
           FAIL(error, "%s",
                has_runtime
                    ? "its runtime does not accept debuggers; is DOTNET_EnableDiagnostics 0?"
                    : "it has no .NET runtime loaded");
}

ClrProcess *clr_process_attach(uint32_t id, Error *error)
{
    ClrProcess *process = process_create();
    if (check_attachable(&process->arena, (pid_t)id, error) &&
        process_connect(process, (pid_t)id, error))
        return process;
    error_prefix(error, "cannot debug process %u", id);
    clr_process_destroy(process);
    return NULL;
}

void clr_list_candidates(Arena *arena, ClrCandidates *candidates)
{
    CLEANUP(vector_deinit) ProcessIds processes = {0};
    process_list_all(&processes);
    VECTOR_EACH (id, &processes) {
        CLEANUP(buffer_deinit) Buffer command = {0};
        Span words = accepts_debugger(arena, *id) ? process_file(arena, *id, "cmdline") : (Span){0};
        while (words.size) {
            buffer_text(&command, command.size ? " " : "");
            buffer_add(&command, span_split(&words, '\0'));
        }
        if (command.size) /* One that has died has none. */
            VECTOR_PUSH(candidates,
                        (ClrCandidate){(uint32_t)*id, arena_string(arena, buffer_span(&command))});
    }
}
