#include "agent/system.h"

#include <stdio.h>
#include <windows.h>

enum {
    PIPE_SIZE = 1 << 16
};

static HANDLE connection;
static void (*serve_debugger)(void);
static SRWLOCK lock = SRWLOCK_INIT;

bool connection_receive(void *bytes, size_t size)
{
    for (DWORD done = 0, count; done < size; done += count)
        if (!ReadFile(connection, (char *)bytes + done, (DWORD)size - done, &count, NULL))
            return false;
    return true;
}

bool connection_send(const void *bytes, size_t size)
{
    DWORD count;
    return WriteFile(connection, bytes, (DWORD)size, &count, NULL) && count == size;
}

/* A debugger may have come, or come and gone, before this waits for it. */
static DWORD WINAPI serve(void *unused)
{
    (void)unused;
    while (ConnectNamedPipe(connection, NULL) || GetLastError() == ERROR_PIPE_CONNECTED ||
           GetLastError() == ERROR_NO_DATA) {
        serve_debugger();
        DisconnectNamedPipe(connection);
    }
    return CloseHandle(connection);
}

/* Its access list admits only this process's user, and only from this machine. */
static HANDLE create_private_pipe(const char *path)
{
    _Alignas(TOKEN_USER) char user[TOKEN_USER_MAX_SIZE];
    _Alignas(DWORD) char bytes[sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
    ACL *list = (ACL *)bytes;
    SECURITY_DESCRIPTOR descriptor;
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, &descriptor, FALSE};
    bool is_prepared =
        GetTokenInformation(GetCurrentProcessToken(), TokenUser, user, sizeof user, &(DWORD){0}) &&
        InitializeAcl(list, sizeof bytes, ACL_REVISION) &&
        AddAccessAllowedAce(list, ACL_REVISION, GENERIC_ALL, ((TOKEN_USER *)user)->User.Sid) &&
        InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) &&
        SetSecurityDescriptorDacl(&descriptor, TRUE, list, FALSE);
    return is_prepared ? CreateNamedPipeA(path, PIPE_ACCESS_DUPLEX | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                          PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_SIZE, PIPE_SIZE, 0,
                                          &attributes)
                       : INVALID_HANDLE_VALUE;
}

bool listener_start(const char *name, size_t name_size, void (*serve_one)(void))
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "\\\\.\\pipe\\%.*s", (int)name_size, name);
    serve_debugger = serve_one;
    connection = create_private_pipe(path);
    if (connection == INVALID_HANDLE_VALUE)
        return false;
    HANDLE thread = CreateThread(NULL, 0, serve, NULL, 0, NULL);
    CloseHandle(thread ? thread : connection);
    return thread;
}

/* A pipe has no file. */
void listener_unlink(void)
{
}

void agent_lock(void)
{
    AcquireSRWLockExclusive(&lock);
}

void agent_unlock(void)
{
    ReleaseSRWLockExclusive(&lock);
}
