/* Putting any bytes into JSON, and reading the JSON that people write. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/span.h"

/* Passes over a byte order mark, comments, and whatever follows the value, as the `dotnet` host
 * does. Every number is a real, so that none is too big. Gives null on a failure. */
json_t *json_read_lenient(Span text, Error *error);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *json_of_text(Span text);

/* Each sets a member of an object. The first takes over the reference, and accepts null. */
void json_put(json_t *object, const char *name, json_t *value);
void json_put_text(json_t *object, const char *name, Span text);
void json_put_string(json_t *object, const char *name, const char *text);
void json_put_number(json_t *object, const char *name, int64_t number);
void json_put_flag(json_t *object, const char *name, bool flag);

/* These add an empty one, and lend it. */
json_t *json_put_list(json_t *object, const char *name);
json_t *json_add_object(json_t *list);
