#include "text/dis/attachments.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/path.h"

enum {
    LONGEST_NAME = 120
};

void attachments_deinit(Attachments *attachments)
{
    map_deinit(&attachments->taken_names);
    arena_deinit(&attachments->arena);
}

/* Windows takes these names for devices, in any folder and with any extension. */
static bool is_device_name(Span name)
{
    static const char *const devices[] = {"CON", "PRN", "AUX", "NUL", "COM#", "LPT#"};
    Span stem = span_split(&name, '.');
    uint8_t pattern[4] = {span_at(stem, 0), span_at(stem, 1), span_at(stem, 2),
                          isdigit(span_at(stem, 3)) ? '#' : 0};
    for (size_t i = 0; i < COUNT_OF(devices) && stem.size <= sizeof pattern; i++)
        if (span_equal_in_any_case(span_make(pattern, stem.size), span_of(devices[i])))
            return true;
    return false;
}

/* The name comes from the input, so nothing is left in it that could lead out of the folder, on any
 * system. Windows would drop a dot at the end. */
static void make_safe(Buffer *name, Span wanted)
{
    wanted = span_skip(wanted, wanted.size - MINIMUM(wanted.size, LONGEST_NAME));
    for (size_t i = 0; i < wanted.size; i++) {
        uint8_t character = wanted.data[i];
        bool is_inner = i > 0 && (i + 1 < wanted.size || character != '.');
        bool safe = isalnum(character) || (is_inner && (character == '.' || character == '-'));
        buffer_char(name, safe ? character : '_');
    }
    if (!wanted.size || is_device_name(wanted))
        buffer_insert(name, 0, SPAN("_"));
}

/* Ignores case, since the folder may be copied to a case-insensitive file system. */
static uint64_t count_uses(Attachments *attachments, Span name)
{
    uint8_t folded[LONGEST_NAME + 1];
    for (size_t i = 0; i < name.size; i++)
        folded[i] = (uint8_t)tolower(name.data[i]);
    return ++map_insert(&attachments->taken_names, span_make(folded, name.size))->value;
}

const char *attachments_add(Attachments *attachments, Span wanted, Span bytes)
{
    CLEANUP(buffer_deinit) Buffer safe = {0}, path = {0};
    const char *text_path = attachments->text->path;
    make_safe(&safe, wanted);
    buffer_format(&path, "%.*s.d/", SPAN_ARGS(path_name(span_of(text_path))));
    uint64_t uses = count_uses(attachments, buffer_span(&safe));
    if (uses > 1)
        buffer_format(&path, "%llu+", (unsigned long long)uses);
    buffer_add(&path, buffer_span(&safe));

    const char *name = arena_string(&attachments->arena, buffer_span(&path));
    Destination file = {path_beside(&attachments->arena, text_path, span_of(name)),
                        .replaces_link = true, .is_derived = true};
    replacement_add(&attachments->text->replacement, file, bytes);
    attachments->size += bytes.size;
    return name;
}

const char *attachments_add_beside(Attachments *attachments, const char *extension, Span bytes)
{
    const char *path = path_with_extension(&attachments->arena, attachments->text->path, extension);
    if (span_equal_in_any_case(span_of(path), span_of(attachments->text->path)))
        return NULL;
    replacement_add(&attachments->text->replacement, (Destination){path, .is_derived = true},
                    bytes);
    return arena_string(&attachments->arena, path_name(span_of(path)));
}
