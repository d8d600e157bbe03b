/* Pipes and local sockets, which are both named pipes: no other kind can be waited for. */
#include <inttypes.h>

#include "os/windows/streams.h"

enum {
    PIPE_SIZE = 1 << 16,
    BUSY_MILLISECONDS = 5000,
};

/* An access list that admits only this process's user. */
typedef struct OwnerOnly {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    _Alignas(TOKEN_USER) uint8_t user[TOKEN_USER_MAX_SIZE];
    _Alignas(DWORD) uint8_t list[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
} OwnerOnly;

static bool owner_only_init(OwnerOnly *access)
{
    ACL *list = (ACL *)access->list;
    access->attributes =
        (SECURITY_ATTRIBUTES){sizeof access->attributes, &access->descriptor, false};
    return GetTokenInformation(GetCurrentProcessToken(), TokenUser, access->user,
                               sizeof access->user, &(DWORD){0}) &&
           InitializeAcl(list, sizeof access->list, ACL_REVISION) &&
           AddAccessAllowedAce(list, ACL_REVISION, GENERIC_ALL,
                               ((TOKEN_USER *)access->user)->User.Sid) &&
           InitializeSecurityDescriptor(&access->descriptor, SECURITY_DESCRIPTOR_REVISION) &&
           SetSecurityDescriptorDacl(&access->descriptor, true, list, false);
}

static const wchar_t *full_name(Arena *arena, const char *name)
{
    return wide_text(arena, arena_format(arena, PIPE_PREFIX "%s", name));
}

static void choose_name(char *name, size_t room)
{
    uint64_t number = 0;
    uv_random(NULL, NULL, &number, sizeof number, 0, NULL);
    snprintf(name, room, "ilk-%lu-%016" PRIx64, GetCurrentProcessId(), number);
}

static HANDLE create_instance(const char *name, DWORD flags)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    OwnerOnly access;
    HANDLE pipe = owner_only_init(&access)
                      ? CreateNamedPipeW(full_name(&arena, name), flags | FILE_FLAG_OVERLAPPED,
                                         PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES,
                                         PIPE_SIZE, PIPE_SIZE, 0, &access.attributes)
                      : NULL;
    return handle_is_open(pipe) ? pipe : NULL;
}

/* The server may learn who we are, but cannot act as us. */
static HANDLE open_instance(const char *name, DWORD access, DWORD flags)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const wchar_t *path = full_name(&arena, name);
    HANDLE pipe;
    do
        pipe = CreateFileW(path, access, 0, NULL, OPEN_EXISTING,
                           flags | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
    while (!handle_is_open(pipe) && GetLastError() == ERROR_PIPE_BUSY &&
           WaitNamedPipeW(path, BUSY_MILLISECONDS));
    return handle_is_open(pipe) ? pipe : NULL;
}

static bool explain(Error *error, const char *action, const char *name)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    return FAIL(error, "cannot %s the pipe %s: %s", action, name, win32_last_error(&arena));
}

bool pipe_create(HANDLE *reading, HANDLE *writing, bool writes_overlapped, Error *error)
{
    char name[64];
    choose_name(name, sizeof name);
    *reading = create_instance(name, PIPE_ACCESS_INBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE);
    *writing = *reading ? open_instance(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES,
                                        writes_overlapped ? FILE_FLAG_OVERLAPPED : 0)
                        : NULL;
    if (*writing)
        return true;
    explain(error, "create", name);
    handle_close(reading);
    return false;
}

/* A Listener's stream reads an event, which tells that the instance it writes has a client. */

static bool await_client(StreamState *state, const char *name, DWORD flags)
{
    state->probe = (OVERLAPPED){.hEvent = state->reading};
    state->writing = create_instance(name, PIPE_ACCESS_DUPLEX | flags);
    ResetEvent(state->reading);
    state->is_probing = state->writing && !ConnectNamedPipe(state->writing, &state->probe) &&
                        GetLastError() == ERROR_IO_PENDING;
    return state->writing && (state->is_probing || SetEvent(state->reading));
}

static bool start_listening(Listener *listener, DWORD flags, Error *error)
{
    listener->socket = stream_of_handles(CreateEventW(NULL, true, false, NULL), NULL, false);
    return (stream_is_open(listener->socket) &&
            await_client(stream_state(listener->socket), listener->path, flags)) ||
           explain(error, "listen on", listener->path);
}

bool listener_init(Listener *listener, Error *error)
{
    *listener = (Listener){0};
    choose_name(listener->path, sizeof listener->path);
    return start_listening(listener, FILE_FLAG_FIRST_PIPE_INSTANCE, error);
}

bool listener_init_beside(Listener *listener, const char *path, Error *error)
{
    *listener = (Listener){0};
    snprintf(listener->path, sizeof listener->path, "%s", path);
    return start_listening(listener, 0, error);
}

void listener_deinit(Listener *listener)
{
    stream_close(&listener->socket);
    *listener = (Listener){0};
}

Waitable listener_waitable(const Listener *listener)
{
    return stream_waitable(listener->socket);
}

Stream listener_accept(const Listener *listener)
{
    if (!is_ready(listener_waitable(listener)))
        return (Stream){0};
    StreamState *state = stream_state(listener->socket);
    HANDLE connection = state->writing;
    await_client(state, listener->path, 0);
    return stream_of_handles(connection, connection, true);
}

Stream stream_connect(const char *path, Error *error)
{
    HANDLE pipe = open_instance(path, GENERIC_READ | GENERIC_WRITE, FILE_FLAG_OVERLAPPED);
    if (!pipe)
        explain(error, "connect to", path);
    return stream_of_handles(pipe, pipe, true);
}
