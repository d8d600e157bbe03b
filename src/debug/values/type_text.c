#include "debug/values/type_text.h"

#include "format/pdb/names.h"

static void spell_tuple(Buffer *text, const Type *tuple, bool brief)
{
    for (uint32_t i = 0, size = type_tuple_size(tuple); i < size; i++) {
        buffer_text(text, i ? ", " : "(");
        type_spell(text, type_tuple_element(tuple, i), brief);
        if (tuple->names && tuple->names[i].size)
            buffer_format(text, " %.*s", SPAN_ARGS(tuple->names[i]));
    }
    buffer_char(text, ')');
}

/* C# puts the outermost array's brackets first. */
static void spell_array(Buffer *text, const Type *array, bool brief)
{
    const Type *element = array;
    while (type_is_array(element))
        element = type_inner(element);
    type_spell(text, element, brief);
    for (; array != element; array = type_inner(array)) {
        buffer_char(text, '[');
        buffer_fill(text, ',', MAXIMUM(array->number, 1) - 1);
        buffer_char(text, ']');
    }
}

static void spell_named(Buffer *text, const Type *type, bool brief)
{
    const Metadata *metadata = debug_module_metadata(type->module);
    if (token_table(type->token) == TABLE_GENERIC_PARAM) {
        buffer_add(text, metadata_string(metadata, GENERIC_PARAM_NAME, token_row(type->token)));
        return;
    }
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) VECTOR(Span) spelled = {0};
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        CLEANUP(buffer_deinit) Buffer argument = {0};
        type_spell(&argument, type->arguments.items[i], brief);
        VECTOR_PUSH(&spelled, arena_copy(&arena, buffer_span(&argument)));
    }
    name_type_instance(text, metadata, type->token,
                       (SpelledArguments){spelled.items, spelled.count}, brief);
}

void type_spell(Buffer *text, const Type *type, bool brief)
{
    if (!type) {
        buffer_text(text, "null");
    } else if (type_keyword(type)) {
        buffer_text(text, type_keyword(type));
    } else if (type_is_array(type)) {
        spell_array(text, type, brief);
    } else if (type->element == ELEMENT_BY_REF) {
        buffer_text(text, "ref ");
        type_spell(text, type_inner(type), brief);
    } else if (type->element == ELEMENT_POINTER || type_nullable_of(type)) {
        type_spell(text, type_inner(type), brief);
        buffer_char(text, type->element == ELEMENT_POINTER ? '*' : '?');
    } else if (type_tuple_size(type) > 1) {
        spell_tuple(text, type, brief);
    } else if (type->module) {
        spell_named(text, type, brief);
    } else {
        buffer_char(text, '?');
    }
}

const char *type_text(Arena *arena, const Type *type)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    type_spell(&text, type, true);
    return arena_string(arena, buffer_span(&text));
}

static Span without_spaces(Buffer *storage, Span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!isspace(text.data[i]))
            buffer_char(storage, text.data[i]);
    return buffer_span(storage);
}

static bool has_tail(Buffer *spelling, Span wanted)
{
    CLEANUP(buffer_deinit) Buffer bare = {0};
    bool matches = name_has_tail(without_spaces(&bare, buffer_span(spelling)), wanted);
    spelling->size = 0;
    return matches;
}

bool type_is_spelled(const Type *type, Span text)
{
    CLEANUP(buffer_deinit) Buffer storage = {0}, spelling = {0};
    Span wanted = without_spaces(&storage, text);
    for (int brief = 0; brief <= 1; brief++) {
        type_spell(&spelling, type, brief);
        if (has_tail(&spelling, wanted))
            return true;
    }
    if (type_system_name(type))
        buffer_format(&spelling, "System.%s", type_system_name(type));
    return wanted.size && has_tail(&spelling, wanted);
}
