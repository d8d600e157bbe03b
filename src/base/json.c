#include "base/json.h"

#include "base/unicode.h"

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
