#include "os/linux/user.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/file.h"
#include "os/system.h"

enum {
    CAPABILITY_VERSION_3 = 0x20080522
};

typedef VECTOR(uint64_t) StatusNumbers;

typedef struct Credentials {
    StatusNumbers user_ids, group_ids; /* Real, effective, saved, and that for files. */
    StatusNumbers groups;
    uint64_t capabilities; /* The permitted ones. */
} Credentials;

static void credentials_deinit(Credentials *credentials)
{
    vector_deinit(&credentials->user_ids);
    vector_deinit(&credentials->group_ids);
    vector_deinit(&credentials->groups);
}

/* `label` starts with a newline, which cannot occur in the process's name: the kernel escapes
 * it. */
static StatusNumbers numbers_after(const char *status, const char *label, int base)
{
    StatusNumbers numbers = {0};
    const char *line = strstr(status, label);
    for (char *next = line ? (char *)line + strlen(label) : NULL; next;) {
        next += strspn(next, " \t");
        if (!isxdigit((unsigned char)*next))
            break;
        VECTOR_PUSH(&numbers, strtoull(next, &next, base));
    }
    return numbers;
}

static bool credentials_init(Credentials *credentials, uint32_t id)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(descriptor_release)
    int file = open(arena_format(&arena, "/proc/%u/status", id), O_RDONLY | O_CLOEXEC);
    CLEANUP(buffer_deinit) Buffer text = {0};
    while (descriptor_read(file, &text))
        continue;
    const char *status = buffer_string(&text);
    CLEANUP(vector_deinit) StatusNumbers permitted = numbers_after(status, "\nCapPrm:", 16);
    *credentials = (Credentials){
        numbers_after(status, "\nUid:", 10), numbers_after(status, "\nGid:", 10),
        numbers_after(status, "\nGroups:", 10), permitted.count ? permitted.items[0] : 0};
    /* Capabilities in another user namespace count for nothing in ours. */
    if (file_exists("/proc/self/ns/user") &&
        !file_same("/proc/self/ns/user", arena_format(&arena, "/proc/%u/ns/user", id)))
        credentials->capabilities = 0;
    return credentials->user_ids.count > 1 && credentials->group_ids.count > 1;
}

static bool are_all(const StatusNumbers *numbers, uint64_t value)
{
    VECTOR_EACH (number, numbers)
        if (*number != value)
            return false;
    return true;
}

/* The kernel shows a process's maps and files only to one that has all its capabilities. */
static bool set_capabilities(uint64_t capabilities)
{
    uint32_t header[] = {CAPABILITY_VERSION_3, 0};
    uint32_t low = (uint32_t)capabilities, high = (uint32_t)(capabilities >> 32);
    uint32_t sets[2][3] = {{low, low, 0}, {high, high, 0}}; /* Effective, permitted, inheritable. */
    return syscall(SYS_capset, header, sets) == 0;
}

static bool assume(const Credentials *theirs, uint64_t capabilities)
{
    CLEANUP(vector_deinit) VECTOR(gid_t) groups = {0};
    VECTOR_EACH (group, &theirs->groups)
        VECTOR_PUSH(&groups, (gid_t)*group);
    uid_t user = (uid_t)theirs->user_ids.items[1];
    gid_t group = (gid_t)theirs->group_ids.items[1];
    return setgroups(groups.count, groups.items) == 0 && setresgid(group, group, group) == 0 &&
           prctl(PR_SET_KEEPCAPS, 1L, 0L, 0L, 0L) == 0 && setresuid(user, user, user) == 0 &&
           prctl(PR_SET_KEEPCAPS, 0L, 0L, 0L, 0L) == 0 && set_capabilities(capabilities) &&
           prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0;
}

bool process_take_user(uint32_t id, Error *error)
{
    CLEANUP(credentials_deinit) Credentials theirs = {0}, ours = {0};
    if (!credentials_init(&theirs, id) || !credentials_init(&ours, (uint32_t)getpid()))
        return FAIL(error, "there is no such process");
    if (are_all(&theirs.user_ids, geteuid()))
        return true;
    if (!are_all(&theirs.user_ids, theirs.user_ids.items[0]))
        return FAIL(error, "it runs as more than one user, as a set-user-ID program does");
    return assume(&theirs, theirs.capabilities & ours.capabilities) ||
           FAIL(error, "it is another user's, and ilk cannot become that user: %s",
                strerror(errno));
}

bool process_is_confined(uint32_t id)
{
    CLEANUP(credentials_deinit) Credentials theirs = {0}, ours = {0};
    return !credentials_init(&theirs, id) || !credentials_init(&ours, (uint32_t)getpid()) ||
           (are_all(&theirs.user_ids, geteuid()) && ours.capabilities & ~theirs.capabilities);
}
