#include "host/nuget_config.h"

#include "base/path.h"
#include "host/variables.h"
#include "os/file.h"

enum {
    LONGEST_SETTING = 4096 /* No path is longer, and variables could expand without bound. */
};

/* Removes and returns what lies between the next < and >, passing over comments. */
static Span take_tag(Span *xml)
{
    span_split(xml, '<');
    while (span_take(xml, SPAN("!--"))) {
        *xml = span_skip(*xml, span_search(*xml, SPAN("-->")));
        span_split(xml, '<');
    }
    return span_split(xml, '>');
}

static bool tag_is(Span tag, const char *name)
{
    return span_take(&tag, span_of(name)) &&
           (!tag.size || isspace(span_at(tag, 0)) || span_at(tag, 0) == '/');
}

/* Empty if the tag has no such attribute. */
static Span attribute_of(Span tag, const char *name)
{
    while (tag.size) {
        Span before = span_trim(span_split(&tag, '='));
        tag = span_trim(tag);
        uint8_t quote = span_at(tag, 0);
        tag = span_skip(tag, 1);
        Span value = span_split(&tag, quote);
        if (span_ends_with(before, span_of(name)))
            return value;
    }
    return (Span){0};
}

static bool take_entity(Span *text, Buffer *value)
{
    static const char *const entities[][2] = {
        {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}};
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (span_take(text, span_of(entities[i][0]))) {
            buffer_text(value, entities[i][1]);
            return true;
        }
    }
    return false;
}

/* NuGet expands %NAME% on every system, and leaves it alone if there is no such variable. */
static bool take_variable(Span *text, Buffer *value, Arena *arena)
{
    Span rest = *text;
    if (!span_take(&rest, SPAN("%")) || span_find(rest, '%') == rest.size)
        return false;
    const char *expansion =
        host_variable(OWN_VARIABLES, arena_string(arena, span_split(&rest, '%')));
    if (*expansion)
        *text = rest;
    buffer_text(value, expansion);
    return *expansion;
}

/* A relative path starts at the file's folder. A backslash is no separator to NuGet on Linux. */
static const char *folder_named(const char *config, Span text, Arena *arena)
{
    CLEANUP(buffer_deinit) Buffer value = {0};
    while (text.size && value.size < LONGEST_SETTING) {
        if (take_entity(&text, &value) || take_variable(&text, &value, arena))
            continue;
        buffer_char(&value, span_at(text, 0));
        text = span_skip(text, 1);
    }
    return value.size && !text.size ? path_beside(arena, config, buffer_span(&value)) : NULL;
}

bool nuget_config_sets_packages_folder(const char *path, Arena *arena, const char **folder)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    if (!mapped_file_peek(&file, path, &ignored))
        return false;
    bool is_in_section = false, decides = false;
    Span setting = {0};
    for (Span xml = file.bytes; xml.size;) {
        Span tag = take_tag(&xml);
        if (tag_is(tag, "config") || tag_is(tag, "/config")) {
            is_in_section = span_find(tag, '/') == tag.size;
        } else if (is_in_section && (tag_is(tag, "clear") ||
                                     (tag_is(tag, "add") &&
                                      span_is(attribute_of(tag, "key"), "globalPackagesFolder")))) {
            decides = true;
            setting = attribute_of(tag, "value");
        }
    }
    *folder = folder_named(path, setting, arena);
    return decides;
}
