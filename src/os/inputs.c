#include "os/inputs.h"

#include "base/map.h"
#include "os/file.h"
#include "os/global_lock.h"
#include "os/system.h"

typedef struct FileIdentity {
    uint64_t device, inode;
} FileIdentity;

static Map path_by_identity;
static Arena paths;

static bool identify(const char *path, FileIdentity *identity)
{
    uv_stat_t status;
    if (!file_status(path, &status) || !status_is(&status, S_IFREG))
        return false;
    *identity = (FileIdentity){status.st_dev, status.st_ino};
    return true;
}

void inputs_add(const char *path)
{
    FileIdentity identity;
    if (!identify(path, &identity))
        return;
    global_lock();
    MapEntry *entry = map_insert(&path_by_identity, MAP_KEY(identity));
    if (!entry->pointer || strcmp(entry->pointer, path) != 0)
        entry->pointer = (void *)arena_string(&paths, span_of(path));
    global_unlock();
}

/* Once an input is deleted, a new file may get its inode. So its path must still lead there. */
const char *inputs_find(const char *path)
{
    FileIdentity identity;
    if (!identify(path, &identity))
        return NULL;
    global_lock();
    const char *input = map_get_pointer(&path_by_identity, MAP_KEY(identity));
    global_unlock();
    return input && file_same(input, path) ? input : NULL;
}

bool inputs_check_output(const char *output, Error *error)
{
    const char *input = inputs_find(output);
    return !input || FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                             "cannot write %s: that would replace the input %s", output, input);
}
