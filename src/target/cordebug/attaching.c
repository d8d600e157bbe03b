#include "target/cordebug/attaching.h"

#include <stdlib.h>
#include <unistd.h>

#include "os/file.h"
#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"
#include "target/launch/namespaces.h"
#include "target/launch/readiness.h"

/* The debugging library seeks a runtime's pipes in one temporary folder, under the process id that
 * we know. Links there lead it to the pipes of a process that has another folder or another id.
 * They are needed only while it connects. */
bool connect_through_links(ClrProcess *process, Error *error)
{
    const char *ours = temporary_folder(getenv("TMPDIR"));
    if (!file_same(ours, process_temporary_folder(&process->arena, process->id)) &&
        !temporary_folder_check(ours, error))
        return false;
    char links[2][PATH_MAX];
    bool is_linked[2];
    for (Endpoint end = ENDPOINT_PIPE_IN; end <= ENDPOINT_PIPE_OUT; end++) {
        endpoint_path(links[end], end, process_key(process->id), ours);
        is_linked[end] =
            symlink(process_endpoint(&process->arena, process->id, end), links[end]) == 0;
    }
    HRESULT result = COM_CALL(ICorDebug, DebugActiveProcess, process->debugger,
                              (uint32_t)process->id, false, &process->controller);
    for (Endpoint end = ENDPOINT_PIPE_IN; end <= ENDPOINT_PIPE_OUT; end++)
        if (is_linked[end])
            unlink(links[end]);
    return com_check(result, "attach to the program", error);
}

ClrProcess *clr_process_attach(uint32_t id, Error *error)
{
    ClrProcess *process = process_create();
    agent_read_library(process);
    if (process_await_runtime((pid_t)id, error) && process_connect(process, (pid_t)id, error))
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
        Span words =
            process_accepts_debugger(*id) ? process_file(arena, *id, "cmdline") : (Span){0};
        while (words.size) {
            buffer_text(&command, command.size ? " " : "");
            buffer_add(&command, span_split(&words, '\0'));
        }
        if (command.size) /* One that has died has none. */
            VECTOR_PUSH(candidates,
                        (ClrCandidate){(uint32_t)*id, arena_string(arena, buffer_span(&command))});
    }
}
