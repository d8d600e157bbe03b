#include "debug/breakpoints/location_parts.h"

#include "base/text.h"
#include "base/unicode.h"
#include "os/real_path.h"

enum {
    LONGEST_LOCATION = 1 << 14
};

static Span without_quotes(Span text)
{
    bool quoted = text.size >= 2 && (text.data[0] == '"' || text.data[0] == '\'') &&
                  text.data[text.size - 1] == text.data[0];
    return quoted ? span_make(text.data + 1, text.size - 2) : text;
}

static bool parse_line(Location *location, Span file, Span line, Arena *arena, Error *error)
{
    file = without_quotes(file);
    while (span_at(file, 0) == '.' && path_is_separator(span_at(file, 1)))
        file = span_skip(file, 2);
    *location = (Location){.kind = LOCATION_LINE, .name = arena_copy(arena, file)};
    if (span_starts_with(file, SPAN("..")) && path_is_separator(span_at(file, 2)))
        location->name = span_of(path_absolute(arena, (const char *)location->name.data));
    return (parse_number(line, 10, &location->number) && location->number) ||
           FAIL(error, "expected a line number from 1 on, not '%.*s'", SPAN_ARGS(line));
}

static bool parse_method(Location *location, Span text, Arena *arena, Error *error)
{
    *location = (Location){.kind = LOCATION_METHOD};
    size_t plus = span_find_last(text, '+');
    Span label = span_skip(text, plus + 1);
    if (span_starts_with(label, SPAN("IL_")) || isdigit(span_at(label, 0))) {
        if (!span_starts_with(label, SPAN("IL_")) ||
            !parse_number(span_skip(label, 3), 16, &location->number))
            return FAIL(error, "expected an offset such as IL_001f, not '%.*s'", SPAN_ARGS(label));
        location->kind = LOCATION_OFFSET;
        text.size = plus;
    }
    Error ignored;
    if (!pattern_parse(&location->pattern, text, arena, &ignored) ||
        (span_find(text, '\'') == text.size &&
         strpbrk((const char *)location->pattern.name.data, "( ")))
        return FAIL(error, "expected FILE:LINE, METHOD or METHOD+IL_OFFSET, not '%.*s'",
                    SPAN_ARGS(text));
    location->name = location->pattern.name;
    return true;
}

bool location_parse(Location *location, Span text, Arena *arena, Error *error)
{
    if (text.size > LONGEST_LOCATION)
        return FAIL(error, "the location is too long");
    Span bare = without_quotes(text);
    size_t colon = span_find_last(bare, ':');
    Span before = span_make(bare.data, colon);
    size_t line_colon = span_find_last(before, ':');
    uint32_t line;
    if (parse_number(span_skip(before, line_colon + 1), 10, &line))
        return parse_line(location, span_make(bare.data, line_colon),
                          span_skip(before, line_colon + 1), arena, error) &&
               (parse_number(span_skip(bare, colon + 1), 10, &location->column) ||
                FAIL(error, "expected a column's number after the line's"));
    if (colon < bare.size && !(colon && bare.data[colon - 1] == ':'))
        return parse_line(location, before, span_skip(bare, colon + 1), arena, error);
    if (isdigit(span_at(text, 0)) && !span_starts_with(text, SPAN("0x")))
        return parse_line(location, (Span){0}, text, arena, error);
    return parse_method(location, span_at(text, 0) == '"' ? bare : text, arena, error);
}

Location location_of_place(Place place)
{
    return (Location){.kind = LOCATION_PLACE,
                      .number = place.offset,
                      .build = debug_module_build(place.module),
                      .method = place.method};
}

Location location_copy(const Location *location, Arena *arena)
{
    Location copy = *location;
    copy.name = arena_copy(arena, location->name);
    copy.pattern.name = arena_copy(arena, location->pattern.name);
    copy.pattern.parameters = arena_copy(arena, location->pattern.parameters);
    return copy;
}

bool location_is_sought_in(const Location *location, const DebugModule *module)
{
    if (location->pattern.token)
        return module->module.image.entry_point;
    if (location->pattern.has_wildcards && strchr("*?", location->name.data[0]))
        return module->is_user_code;
    bool includes_type = span_find(span_skip(location->name, 1), '.') + 1 < location->name.size;
    return !location_names_method(location) || includes_type || module->is_user_code ||
           !debug_module_is_precompiled(module);
}

bool location_resolve(const Location *location, DebugModule *module, Places *places, Error *error)
{
    switch (location->kind) {
    case LOCATION_LINE:
        return resolve_line(location, module, places, error);
    case LOCATION_PLACE:
        if (location->method && guid_equal(location->build, debug_module_build(module)))
            VECTOR_PUSH(places, (Place){module, location->method, location->number});
        return true;
    case LOCATION_ENTRY:
        if (module->module.image.entry_point)
            VECTOR_PUSH(places, place_of_main(module));
        return true;
    default:
        return resolve_method(location, module, places, error);
    }
}
