#include "os/inputs.h"

#include <pthread.h>
#include <sys/stat.h>

#include "base/map.h"
#include "os/file.h"

typedef struct FileIdentity {
    uint64_t device, inode;
} FileIdentity;

static Map path_by_identity;
static Arena paths;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool identify(const char *path, FileIdentity *identity)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *identity = (FileIdentity){status.st_dev, status.st_ino};
    return true;
}

void inputs_add(const char *path)
{
    FileIdentity identity;
    if (!identify(path, &identity))
        return;
    pthread_mutex_lock(&lock);
    MapEntry *entry = map_insert(&path_by_identity, MAP_KEY(identity));
    if (!entry->pointer || strcmp(entry->pointer, path) != 0)
        entry->pointer = (void *)arena_string(&paths, span_of(path));
    pthread_mutex_unlock(&lock);
}

/* Once an input is deleted, a new file may get its inode. So its path must still lead there. */
const char *inputs_find(const char *path)
{
    FileIdentity identity;
    if (!identify(path, &identity))
        return NULL;
    pthread_mutex_lock(&lock);
    const char *input = map_get_pointer(&path_by_identity, MAP_KEY(identity));
    pthread_mutex_unlock(&lock);
    return input && file_same(input, path) ? input : NULL;
}

bool inputs_check_output(const char *output, Error *error)
{
    const char *input = inputs_find(output);
    return !input || FAIL(error, "cannot write %s: that would replace the input %s", output, input);
}
