#include "target/cordebug/attaching.h"

#include "target/cordebug/lifetime.h"
#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/readiness.h"

bool connect_through_links(ClrProcess *process, Error *error)
{
    CLEANUP(pipe_links_deinit) PipeLinks links = {0};
    if (!pipe_links_init(&links, &process->arena, process->id, error))
        return false;
    HRESULT result = COM_CALL(ICorDebug, DebugActiveProcess, process->debugger,
                              (uint32_t)process->id, false, &process->controller);
    return com_check(result, "attach to the program", error);
}

ClrProcess *clr_process_attach(uint32_t id, const Notices *notices, Error *error)
{
    ClrProcess *process = process_create();
    agent_read_library(process);
    if (process_await_runtime((ProcessId)id, error) &&
        process_connect(process, (ProcessId)id, notices, error))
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
        const char *command = process_accepts_debugger(*id) ? process_command_line(arena, *id) : "";
        if (*command)
            VECTOR_PUSH(candidates, (ClrCandidate){(uint32_t)*id, command});
    }
}
