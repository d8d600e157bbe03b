#include "base/json.h"

#include "base/text.h"
#include "base/unicode.h"

/* The size of the comment that starts `text`, or zero. An unterminated comment takes the rest of
 * the text; otherwise many such comments would take quadratic time. */
static size_t comment_size(Span text)
{
    if (span_starts_with(text, SPAN("//")))
        return span_find(text, '\n');
    if (!span_starts_with(text, SPAN("/*")))
        return 0;
    size_t inside = span_search(span_skip(text, strlen("/*")), SPAN("*/"));
    return MINIMUM(inside + strlen("/**/"), text.size);
}

/* The size of the string literal that starts `text`, including its quotes. */
static size_t string_size(Span text)
{
    size_t size = 1;
    while (size < text.size && span_at(text, size) != '"')
        size += span_at(text, size) == '\\' ? 2 : 1;
    return MINIMUM(size + 1, text.size);
}

/* Comments become white space, so that lines keep their numbers. */
static void add_without_comments(Buffer *plain, Span text)
{
    while (text.size) {
        size_t comment = comment_size(text);
        size_t size = span_at(text, 0) == '"' ? string_size(text) : MAXIMUM(comment, 1);
        for (size_t i = 0; i < size; i++)
            buffer_char(plain, comment && span_at(text, i) != '\n' ? ' ' : span_at(text, i));
        text = span_skip(text, size);
    }
}

json_t *json_read_lenient(Span text, Error *error)
{
    CLEANUP(buffer_deinit) Buffer converted = {0}, plain = {0};
    if (!text_decode_strictly(text, &converted, &text, error))
        return NULL;
    add_without_comments(&plain, text);
    json_error_t failure;
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL;
    json_t *value = json_loads(buffer_string(&plain), flags, &failure);
    if (!value)
        error_format(error, "line %d is not JSON: %s", failure.line, failure.text);
    return value;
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
