#include "dap/json.h"

#include "base/unicode.h"

static bool read_field(json_t *value, const JsonField *field)
{
    switch (field->kind) {
    case FIELD_IS_NUMBER:
        *(uint32_t *)field->place = (uint32_t)MINIMUM(json_integer_value(value), UINT32_MAX);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case FIELD_IS_FLAG:
        *(bool *)field->place = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_IS_TEXT:
        *(const char **)field->place = json_string_value(value);
        return json_is_string(value);
    case FIELD_IS_OBJECT:
        *(json_t **)field->place = value;
        return json_is_object(value);
    default:
        ((JsonList *)field->place)->items = value;
        return json_is_array(value);
    }
}

bool json_read_fields(const json_t *object, const JsonField *fields, Error *error)
{
    static const char *const kinds[] = {[FIELD_IS_NUMBER] = "a whole number, not negative",
                                        [FIELD_IS_FLAG] = "true or false",
                                        [FIELD_IS_TEXT] = "a string",
                                        [FIELD_IS_OBJECT] = "an object",
                                        [FIELD_IS_LIST] = "an array"};
    for (const JsonField *field = fields; field->name; field++) {
        json_t *value = json_object_get(object, field->name);
        bool is_absent = !value || json_is_null(value);
        if (is_absent ? field->is_required : !read_field(value, field))
            return FAIL(error, "'%s' must be %s%s", field->name, kinds[field->kind],
                        is_absent ? ", and is missing" : "");
    }
    return true;
}

json_t *json_of_text(Span text)
{
    CLEANUP(buffer_deinit) Buffer clean = {0};
    while (text.size) {
        uint32_t character;
        size_t size = utf8_decode(text, &character);
        buffer_add(&clean, size ? span_make(text.data, size) : SPAN("\xEF\xBF\xBD"));
        text = span_skip(text, MAXIMUM(size, 1));
    }
    return json_stringn(buffer_string(&clean), clean.size);
}

void json_put(json_t *object, const char *name, json_t *value)
{
    if (value)
        json_object_set_new(object, name, value);
}

void json_put_text(json_t *object, const char *name, Span text)
{
    json_put(object, name, json_of_text(text));
}

void json_put_string(json_t *object, const char *name, const char *text)
{
    json_put_text(object, name, span_of(text));
}

void json_put_number(json_t *object, const char *name, int64_t number)
{
    json_put(object, name, json_integer(number));
}

void json_put_flag(json_t *object, const char *name, bool flag)
{
    json_put(object, name, json_boolean(flag));
}

json_t *json_put_list(json_t *object, const char *name)
{
    json_put(object, name, json_array());
    return json_object_get(object, name);
}

json_t *json_add_object(json_t *list)
{
    json_array_append_new(list, json_object());
    return json_array_get(list, json_array_size(list) - 1);
}
