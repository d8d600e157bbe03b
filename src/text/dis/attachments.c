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

/* The name comes from the input, so nothing is left in it that could lead out of the folder. */
static void make_safe(Buffer *name, Span wanted)
{
    wanted = span_skip(wanted, wanted.size - MINIMUM(wanted.size, LONGEST_NAME));
    for (size_t i = 0; i < wanted.size; i++) {
        uint8_t character = wanted.data[i];
        bool safe = isalnum(character) || (i > 0 && (character == '.' || character == '-'));
        buffer_char(name, safe ? character : '_');
    }
    if (!wanted.size)
        buffer_char(name, '_');
}

/* Ignores case, since the folder may be copied to a case-insensitive file system. */
static uint64_t count_uses(Attachments *attachments, Span name)
{
    uint8_t folded[LONGEST_NAME];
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
