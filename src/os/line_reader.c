#include "os/line_reader.h"

#include <errno.h>

#include "base/text.h"
#include "os/inputs.h"
#include "os/system.h"

bool line_reader_init(LineReader *reader, const char *path, Error *error)
{
    bool is_standard = strcmp(path, STANDARD_STREAM) == 0;
    *reader = (LineReader){.path = path};
    reader->descriptor = is_standard ? system_duplicate(STANDARD_INPUT)
                                     : file_open(path, UV_FS_O_RDONLY | UV_FS_O_NOCTTY);
    if (reader->descriptor < 0)
        return file_failure(error, "read", path);
    inputs_add(is_standard ? STANDARD_INPUT_PATH : path);
    return true;
}

void line_reader_deinit(LineReader *reader)
{
    descriptor_release(&reader->descriptor);
    buffer_deinit(&reader->bytes);
    buffer_deinit(&reader->converted);
}

/* A read may end within a character, so all is decoded anew. For UTF-8 that costs nothing. */
static bool read_more(LineReader *reader, Error *error)
{
    if (!descriptor_read(reader->descriptor, &reader->bytes)) {
        if (errno)
            return file_failure(error, "read", reader->path);
        descriptor_release(&reader->descriptor);
    }
    reader->text = text_decode(buffer_span(&reader->bytes), &reader->converted);
    return text_check_not_binary(reader->text, error) ||
           FAIL_WITHIN(error, "cannot read %s", reader->path);
}

bool line_reader_next(LineReader *reader, Span *line, Error *error)
{
    while (!reader->has_failed) {
        Span rest = span_skip(reader->text, reader->offset);
        if (reader->number)
            rest = span_skip(rest, text_ending_size(rest, ENDINGS_USUAL));
        size_t size = rest.size;
        *line = text_take_line(&rest, ENDINGS_USUAL);
        bool has_ended = reader->descriptor < 0;
        if (has_ended && !size)
            return false;
        if (has_ended || line->size < size) {
            reader->offset = reader->text.size - size + line->size;
            reader->number++;
            return true;
        }
        reader->has_failed = !read_more(reader, error);
    }
    return false;
}
