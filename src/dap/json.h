/* Reading a request's arguments, and putting any bytes into a reply. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/span.h"

typedef enum FieldKind {
    FIELD_IS_NUMBER, /* Not negative. */
    FIELD_IS_FLAG,
    FIELD_IS_TEXT,
    FIELD_IS_OBJECT,
    FIELD_IS_LIST,
} FieldKind;

typedef struct JsonField {
    const char *name;
    FieldKind kind;
    void *place;
    bool is_required;
} JsonField;

/* A `json_t *` receives an object, and one in this a list. Both are borrowed, as a text is. */
typedef struct JsonList {
    json_t *items;
} JsonList;

#define FIELD_KIND_OF(place) \
    _Generic(place, uint32_t *         \
             : FIELD_IS_NUMBER, bool * \
             : FIELD_IS_FLAG, const char ** \
             : FIELD_IS_TEXT, json_t ** \
             : FIELD_IS_OBJECT, JsonList * \
             : FIELD_IS_LIST)

/* An optional field that is absent or null leaves its place as it is. */
#define REQUIRED(name, place) ((JsonField){name, FIELD_KIND_OF(place), place, true})
#define OPTIONAL(name, place) ((JsonField){name, FIELD_KIND_OF(place), place, false})

/* READ_FIELDS(arguments, error, REQUIRED("threadId", &thread), OPTIONAL("levels", &levels)) */
#define READ_FIELDS(object, error, ...) \
    json_read_fields(object, (const JsonField[]){__VA_ARGS__, {0}}, error)
MUST_CHECK bool json_read_fields(const json_t *object, const JsonField *fields, Error *error);

#define JSON_EACH(item, list)                                              \
    for (size_t item##_index = 0, item##_go = 1; item##_go; item##_go = 0) \
        for (json_t * (item); ((item) = json_array_get(list, item##_index)); item##_index++)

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
