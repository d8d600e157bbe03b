#include "target/cordebug/agent.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "agent/protocol.h"
#include "base/path.h"
#include "base/unicode.h"
#include "os/file.h"
#include "os/real_path.h"
#include "target/cordebug/process_private.h"
#include "target/launch/diagnostics.h"

enum {
    LOAD_MILLISECONDS = 5000
};

/* Beside the executable in a build folder, or where it is installed. */
static const char *find_library(Arena *arena)
{
    const char *executable = path_of_own_executable(arena);
    const char *path = path_beside(arena, executable, SPAN(AGENT_NAME));
    return file_exists(path) ? path
                             : path_beside(arena, executable, SPAN(AGENT_FOLDER "/" AGENT_NAME));
}

/* Any process could have taken the name. */
static int connect_to_agent(pid_t id, Span name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path + 1, name.data, name.size);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (connect(connection, (struct sockaddr *)&address,
                (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + name.size)) != 0 ||
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid != id ||
        fcntl(connection, F_SETFL, 0) != 0)
        stream_close(&connection);
    return connection;
}

static bool await_bytes(int connection, const ClrWaiter *waiter, void *bytes, size_t size)
{
    return waiter->await(waiter->context, connection) &&
           recv(connection, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

/* The agent answers to any class's GUID. */
static bool write_load_command(Buffer *command, const char *library, Span socket_name)
{
    CLEANUP(buffer_deinit) Buffer payload = {0}, path = {0};
    bool is_text = utf8_to_utf16(&path, span_make(library, strlen(library) + 1));
    buffer_u32(&payload, LOAD_MILLISECONDS);
    buffer_fill(&payload, 1, sizeof(Guid));
    buffer_u32(&payload, (uint32_t)(path.size / sizeof(uint16_t)));
    buffer_add(&payload, buffer_span(&path));
    buffer_u32(&payload, (uint32_t)socket_name.size);
    buffer_add(&payload, socket_name);
    diagnostics_write_command(command, DIAGNOSTICS_ATTACH_PROFILER, buffer_span(&payload));
    return is_text;
}

static bool load_agent(ClrProcess *process, Span name, const ClrWaiter *waiter, Error *error)
{
    const char *library = find_library(&process->arena);
    CLEANUP(buffer_deinit) Buffer command = {0};
    if (!file_exists(library) || !write_load_command(&command, library, name))
        return FAIL(error, "ilk's agent is missing: it should be %s", library);
    char path[PATH_MAX];
    endpoint_path(path, ENDPOINT_DIAGNOSTICS, process_key(process->id),
                  process_temporary_folder(&process->arena, process->id));
    CLEANUP(stream_close) int connection = stream_connect(path, error);
    if (connection < 0)
        return FAIL(error,
                    "the runtime has no diagnostics socket, through which to load ilk's agent");
    uint8_t answer[DIAGNOSTICS_HEADER_SIZE + sizeof(HRESULT)];
    if (!stream_write(connection, buffer_span(&command)) ||
        !await_bytes(connection, waiter, answer, sizeof answer))
        return FAIL(error, "the runtime did not load ilk's agent in time");
    return com_check((HRESULT)load_u32(answer + DIAGNOSTICS_HEADER_SIZE), "load ilk's agent",
                     error);
}

bool clr_agent_connect(ClrProcess *process, const ClrWaiter *waiter, Error *error)
{
    if (process->agent > 0)
        return true;
    ProcessKey key = process_key(process->id);
    Span name =
        span_of(arena_format(&process->arena, AGENT_SOCKET_FORMAT, (int)key.id, key.start_time));
    process->agent = connect_to_agent(key.id, name);
    if (process->agent > 0)
        return true;
    if (!load_agent(process, name, waiter, error))
        return false;
    process->agent = connect_to_agent(key.id, name);
    return process->agent > 0 || FAIL(error, "ilk cannot reach its agent in the program");
}

void clr_bodies_init(ClrBodies *bodies, ClrModule *module)
{
    *bodies = (ClrBodies){0};
    COM_CALL(ICorDebugModule, GetBaseAddress, module, &bodies->module_address);
}

void clr_bodies_deinit(ClrBodies *bodies)
{
    buffer_deinit(&bodies->bytes);
}

void clr_bodies_add(ClrBodies *bodies, Token method, Span body, Span locals,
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

static bool take_answer(ClrProcess *process, const ClrWaiter *waiter, HRESULT *answer)
{
    process->agent_owes_answer = !await_bytes(process->agent, waiter, answer, sizeof *answer);
    return !process->agent_owes_answer;
}

bool clr_agent_replace(ClrProcess *process, const ClrBodies *bodies, const ClrWaiter *waiter,
                       Error *error)
{
    HRESULT answer = S_OK;
    AgentRequest request = {bodies->module_address, bodies->count, (uint32_t)bodies->bytes.size};
    if ((process->agent_owes_answer && !take_answer(process, waiter, &answer)) ||
        !stream_write(process->agent, span_make(&request, sizeof request)) ||
        !stream_write(process->agent, buffer_span(&bodies->bytes)))
        return FAIL(error, "ilk's agent in the program does not answer");
    if (!take_answer(process, waiter, &answer))
        return true;
    if (answer == AGENT_COLLECTIBLE)
        return FAIL(error, "its module can be unloaded, and the runtime rewrites no such module");
    if (answer == CORPROF_E_MODULE_IS_ENC)
        return FAIL(error,
                    "its module is open to hot reload, and the runtime rewrites no such module");
    return com_check(answer, "rewrite it", error);
}
