#include "target/agent.h"

#include <stdio.h>

#include "agent/protocol.h"
#include "base/unicode.h"
#include "os/file.h"
#include "os/real_path.h"
#include "target/cordebug/process_private.h"
#include "target/launch/agent_socket.h"
#include "target/launch/diagnostics.h"
#include "target/launch/namespaces.h"

enum {
    LOAD_MILLISECONDS = 5000
};

void agent_read_library(Target *target)
{
    if (target->agent_path)
        return;
    target->agent_path = path_of_own_library(&target->arena, AGENT_NAME);
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    if (mapped_file_peek(&file, target->agent_path, &ignored))
        target->agent_library = arena_copy(&target->arena, file.bytes);
}

static bool await_bytes(Stream connection, const AgentWaiter *waiter, void *bytes, size_t size)
{
    return waiter->await(waiter->context, stream_waitable(connection)) &&
           stream_read_exactly(connection, bytes, size);
}

/* The agent answers to any class's GUID. */
static bool write_load_command(Buffer *command, const char *library, Span name)
{
    CLEANUP(buffer_deinit) Buffer payload = {0}, path = {0};
    bool is_text = utf8_to_utf16(&path, span_make(library, strlen(library) + 1));
    buffer_u32(&payload, LOAD_MILLISECONDS);
    buffer_fill(&payload, 1, sizeof(Guid));
    buffer_u32(&payload, (uint32_t)(path.size / sizeof(uint16_t)));
    buffer_add(&payload, buffer_span(&path));
    buffer_u32(&payload, (uint32_t)name.size);
    buffer_add(&payload, name);
    diagnostics_write_command(command, DIAGNOSTICS_ATTACH_PROFILER, buffer_span(&payload));
    return is_text;
}

/* `library` is the agent's path as the debugged process sees it. */
static bool ask_to_load(Target *target, const char *library, const char *name,
                        const AgentWaiter *waiter, Error *error)
{
    CLEANUP(buffer_deinit) Buffer command = {0};
    if (!write_load_command(&command, library, span_of(name)))
        return FAIL(error, "the path of ilk's agent is not UTF-8: %s", library);
    CLEANUP(stream_close)
    Stream connection =
        stream_connect(process_diagnostics_socket(&target->arena, target->id), error);
    if (!stream_is_open(connection))
        return FAIL(error,
                    "the runtime has no diagnostics socket, through which to load ilk's agent");
    uint8_t answer[DIAGNOSTICS_HEADER_SIZE + sizeof(HRESULT)];
    if (!stream_write(connection, buffer_span(&command)) ||
        !await_bytes(connection, waiter, answer, sizeof answer))
        return FAIL(error, "the runtime did not load ilk's agent in time");
    return com_check((HRESULT)load_u32(answer + DIAGNOSTICS_HEADER_SIZE), "load ilk's agent",
                     error);
}

/* A process that cannot read the library where it is installed gets a copy, for as long as it takes
 * to load that. */
static bool load_agent(Target *target, const char *name, const AgentWaiter *waiter, Error *error)
{
    agent_read_library(target);
    if (!target->agent_library.size)
        return FAIL(error, "ilk's agent is missing: it should be %s", target->agent_path);
    if (process_can_read(target->id, target->agent_path))
        return ask_to_load(target, target->agent_path, name, waiter, error);
    const char *copy =
        process_lend_file(&target->arena, target->id, AGENT_NAME, target->agent_library, error);
    if (!copy)
        return false;
    bool is_loaded = ask_to_load(target, copy, name, waiter, error);
    remove(process_path(&target->arena, target->id, copy));
    return is_loaded;
}

bool target_agent_connect(Target *target, const AgentWaiter *waiter, Error *error)
{
    if (stream_is_open(target->agent))
        return true;
    const char *name = agent_socket_name(&target->arena, target->id);
    target->agent = agent_socket_connect(&target->arena, target->id, name);
    if (stream_is_open(target->agent))
        return true;
    if (!load_agent(target, name, waiter, error))
        return false;
    target->agent = agent_socket_connect(&target->arena, target->id, name);
    return stream_is_open(target->agent) ||
           FAIL(error, "ilk cannot reach its agent in the program");
}

void target_bodies_init(TargetBodies *bodies, TargetModule *module)
{
    *bodies = (TargetBodies){0};
    COM_CALL(ICorDebugModule, GetBaseAddress, module, &bodies->module_address);
}

void target_bodies_deinit(TargetBodies *bodies)
{
    buffer_deinit(&bodies->bytes);
}

void target_bodies_add(TargetBodies *bodies, Token method, Span body, Span locals,
                       const uint32_t *offsets, uint32_t point_count)
{
    AgentMethod head = {method, point_count, (uint32_t)body.size, (uint32_t)locals.size};
    buffer_add(&bodies->bytes, span_make(&head, sizeof head));
    for (size_t i = 0; i < point_count; i++) {
        AgentPoint point = {offsets[2 * i], offsets[2 * i + 1], true};
        buffer_add(&bodies->bytes, span_make(&point, sizeof point));
    }
    buffer_add(&bodies->bytes, body);
    buffer_add(&bodies->bytes, locals);
    buffer_align(&bodies->bytes, sizeof(uint32_t));
    bodies->count++;
}

static bool take_answer(Target *target, const AgentWaiter *waiter, HRESULT *answer)
{
    target->agent_owes_answer = !await_bytes(target->agent, waiter, answer, sizeof *answer);
    return !target->agent_owes_answer;
}

bool target_agent_replace(Target *target, const TargetBodies *bodies, const AgentWaiter *waiter,
                          Error *error)
{
    HRESULT answer = S_OK;
    AgentRequest request = {bodies->module_address, bodies->count, (uint32_t)bodies->bytes.size};
    if ((target->agent_owes_answer && !take_answer(target, waiter, &answer)) ||
        !stream_write(target->agent, span_make(&request, sizeof request)) ||
        !stream_write(target->agent, buffer_span(&bodies->bytes)))
        return FAIL(error, "ilk's agent in the program does not answer");
    if (!take_answer(target, waiter, &answer))
        return true;
    if (answer == AGENT_COLLECTIBLE)
        return FAIL(error, "its module can be unloaded, and the runtime rewrites no such module");
    if (answer == CORPROF_E_MODULE_IS_ENC)
        return FAIL(error,
                    "its module is open to hot reload, and the runtime rewrites no such module");
    return com_check(answer, "rewrite it", error);
}
