/* Reading a request's arguments. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef enum FieldKind {
    FIELD_IS_NUMBER, /* Not negative. */
    FIELD_IS_SIGNED,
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

/* A `json_t *` field receives an object, and a JsonList receives an array. Both are borrowed, as
 * strings are. */
typedef struct JsonList {
    json_t *items;
} JsonList;

#define FIELD_KIND_OF(place) \
    _Generic(place, uint32_t *         \
             : FIELD_IS_NUMBER, int32_t * \
             : FIELD_IS_SIGNED, bool * \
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
