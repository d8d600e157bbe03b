#include "debug/downloads/cache.h"

#include "base/digest.h"
#include "base/path.h"
#include "host/variables.h"
#include "os/file.h"
#include "os/replacement.h"

static const char *cache_folder(Arena *arena)
{
    static const char *const places[][2] = {
        {"XDG_CACHE_HOME", "ilk"}, {"LOCALAPPDATA", "ilk/cache"}, {"HOME", ".cache/ilk"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *root = host_variable(OWN_VARIABLES, places[i][0]);
        if (path_root_size(span_of(root)))
            return path_in(arena, root, places[i][1]);
    }
    return NULL;
}

const char *cache_path(Arena *arena, const char *kind, Span key)
{
    const char *folder = cache_folder(arena);
    CLEANUP(buffer_deinit) Buffer name = {0};
    Digest digest = digest_of(DIGEST_SHA256, key);
    for (size_t i = 0; i < digest.size; i++)
        buffer_hex(&name, digest.bytes[i], 2);
    return folder ? path_in(arena, path_in(arena, folder, kind), buffer_string(&name)) : NULL;
}

/* A file that is there already was read, and found to be damaged. */
bool cache_write(const char *path, Span bytes, Error *error)
{
    if (!path)
        return FAIL(error, "there is no home folder for the cache");
    CLEANUP(replacement_deinit) Replacement replacement = {0};
    if (!folder_create_all(path_folder(&replacement.arena, path), error))
        return false;
    replacement_add(&replacement, (Destination){path, .may_be_input = true, .is_derived = true},
                    bytes);
    return replacement_commit(&replacement, error);
}
