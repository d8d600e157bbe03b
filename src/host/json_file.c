#include "host/json_file.h"

#include "os/file.h"

json_t *json_file_read(const char *path, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (!mapped_file_init(&file, path, error))
        return NULL;
    json_t *root = json_read_lenient(file.bytes, error);
    if (!root)
        error_prefix(error, "%s", path);
    return root;
}

const char *json_member_text(const json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}
