#include "dap/json.h"

static bool read_field(json_t *value, const JsonField *field)
{
    switch (field->kind) {
    case FIELD_IS_NUMBER:
        *(uint32_t *)field->place = (uint32_t)MINIMUM(json_integer_value(value), UINT32_MAX);
        return json_is_integer(value) && json_integer_value(value) >= 0;
    case FIELD_IS_SIGNED:
        *(int32_t *)field->place = (int32_t)json_integer_value(value);
        return json_is_integer(value) && json_integer_value(value) == *(int32_t *)field->place;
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
                                        [FIELD_IS_SIGNED] = "a whole number of 32 bits",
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
