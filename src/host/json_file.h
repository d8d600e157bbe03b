/* Reading the JSON files of the .NET host. */
#pragma once

#include "base/json.h"

/* Null on a failure. */
json_t *json_file_read(const char *path, Error *error);

/* Empty unless the object has a string of that name. */
const char *json_member_text(const json_t *object, const char *name);
