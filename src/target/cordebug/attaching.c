#include "target/cordebug/attaching.h"

#include "target/cordebug/process_private.h"
#include "target/launch/debugger_pipes.h"
#include "target/launch/readiness.h"
#include "target/lifetime.h"

bool connect_through_links(Target *target, Error *error)
{
    CLEANUP(pipe_links_deinit) PipeLinks links = {0};
    if (!pipe_links_init(&links, &target->arena, target->id, error))
        return false;
    HRESULT result = COM_CALL(ICorDebug, DebugActiveProcess, target->debugger, (uint32_t)target->id,
                              false, &target->controller);
    return com_check(result, "attach to the program", error);
}

Target *target_attach(uint32_t id, const Notices *notices, Error *error)
{
    Target *target = process_create();
    agent_read_library(target);
    if (process_claim((ProcessId)id, &target->claim, error) &&
        process_await_runtime((ProcessId)id, error) &&
        process_connect(target, (ProcessId)id, notices, error))
        return target;
    error_prefix(error, "cannot debug process %u", id);
    target_destroy(target);
    return NULL;
}

void target_list_attachable(Arena *arena, AttachableProcesses *candidates)
{
    CLEANUP(vector_deinit) ProcessIds processes = {0};
    process_list_all(&processes);
    VECTOR_EACH (id, &processes) {
        const char *command = process_accepts_debugger(*id) ? process_command_line(arena, *id) : "";
        if (*command)
            VECTOR_PUSH(candidates, (AttachableProcess){(uint32_t)*id, command});
    }
}
