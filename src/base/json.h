/* Helpers over Jansson: building JSON from any bytes, and reading hand-written JSON. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/span.h"

/* Ignores a byte order mark, comments and trailing text, as the `dotnet` host does. Every number is
 * read as a real, so none overflows. Returns null on failure. */
json_t *json_read_lenient(Span text, Error *error);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_of_text(Span text);

/* Each sets a member of an object. json_put steals the reference to `value`, which may be null. */
void json_put(json_t *object, const char *name, json_t *value);
void json_put_text(json_t *object, const char *name, Span text);
void json_put_string(json_t *object, const char *name, const char *text);
void json_put_number(json_t *object, const char *name, int64_t number);
void json_put_flag(json_t *object, const char *name, bool flag);

/* These add an empty array or object, and return a borrowed reference to it. */
json_t *json_put_list(json_t *object, const char *name);
json_t *json_add_object(json_t *list);
