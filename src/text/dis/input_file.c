#include "text/dis/input_file.h"

#include <inttypes.h>

#include "base/path.h"
#include "format/r2r/r2r.h"
#include "syntax/literal.h"

/* An assembly may contain the bundle signature too, as the SDK's builder of apphosts does. */
static bool is_assembly(Span bytes)
{
    Image image;
    Error ignored;
    return image_init(&image, bytes, &ignored);
}

static bool read_bundled(InputFile *input, const BundledFile *file, Span *bytes, Error *error)
{
    *bytes = file->stored;
    if (!file->is_deflated)
        return true;
    VECTOR_PUSH(&input->others, (MappedFile){0});
    Buffer *contents = &VECTOR_LAST(&input->others)->copy;
    bool is_read = bundled_file_read(file, contents, error);
    *bytes = buffer_span(contents);
    return is_read;
}

static bool choose_bundled(InputFile *input, const char *name, Error *error)
{
    const BundledFile *file = bundle_find(&input->bundled, span_of(name));
    if (!file)
        file = bundle_find(&input->bundled, span_of(arena_format(&input->arena, "%s.dll", name)));
    if (!file)
        return FAIL(error, "it holds no file named %s; without --bundled, its files are listed",
                    name);
    input->chosen = file;
    input->path = path_beside(&input->arena, input->path, file->name);
    return read_bundled(input, file, &input->bytes, error);
}

static bool look_inside(InputFile *input, const char *bundled, Error *error)
{
    if (is_assembly(input->bytes) || !is_apphost(input->bytes))
        return !bundled || FAIL(error, "--bundled needs a single-file app, and this is none");
    if (!bundle_read(input->bytes, &input->bundled, error))
        return false;
    if (!input->bundled.count)
        return FAIL_AS(ERROR_NOT_AN_ASSEMBLY, error,
                       "not an assembly: it is an apphost, which starts the .dll beside it");
    input->is_whole_app = !bundled;
    return !bundled || choose_bundled(input, bundled, error);
}

bool input_file_init(InputFile *input, const MemoryFiles *memory, const char *path,
                     const char *bundled, Error *error)
{
    *input = (InputFile){.path = path};
    if (!mapped_file_init_input_in(&input->file, memory, path, error))
        return false;
    input->bytes = input->file.bytes;
    return look_inside(input, bundled, error) || FAIL_WITHIN(error, "%s", path);
}

void input_file_deinit(InputFile *input)
{
    VECTOR_EACH (other, &input->others)
        mapped_file_deinit(other);
    vector_deinit(&input->others);
    vector_deinit(&input->bundled);
    mapped_file_deinit(&input->file);
    arena_deinit(&input->arena);
}

bool input_file_read_neighbour(InputFile *input, Span name, Span *bytes)
{
    Error ignored;
    const BundledFile *file = bundle_find(&input->bundled, name);
    if (file)
        return read_bundled(input, file, bytes, &ignored);
    VECTOR_PUSH(&input->others, (MappedFile){0});
    MappedFile *other = VECTOR_LAST(&input->others);
    bool is_read =
        mapped_file_init(other, path_beside(&input->arena, input->path, path_name(name)), &ignored);
    *bytes = other->bytes;
    return is_read;
}

static const char *kind_of_assembly(Span bytes)
{
    CLEANUP(r2r_deinit) R2rImage image = {0};
    Error ignored;
    if (!r2r_init(&image, bytes, &ignored))
        return image.pe.ready_to_run_header.size ? "damaged" : "IL";
    return r2r_kind(&image);
}

bool file_holds_no_il(const char *path)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(r2r_deinit) R2rImage precompiled = {0};
    Image image;
    Error error;
    if (!mapped_file_init(&file, path, &error))
        return false;
    if (!image_init(&image, file.bytes, &error))
        return error.code == ERROR_NOT_AN_ASSEMBLY;
    return r2r_init(&precompiled, file.bytes, &error) && r2r_component_count(&precompiled);
}

const char *bundled_file_kind(const BundledFile *file)
{
    CLEANUP(buffer_deinit) Buffer contents = {0};
    Error ignored;
    if (file->is_deflated && !bundled_file_read(file, &contents, &ignored))
        return "damaged";
    Span bytes = file->is_deflated ? buffer_span(&contents) : file->stored;
    return is_assembly(bytes) ? kind_of_assembly(bytes) : "other";
}

void input_file_list_bundled(const InputFile *input, Buffer *text)
{
    buffer_format(text, "%s is a single-file app. Read one of its files with --bundled NAME.\n\n",
                  input->path);
    buffer_format(text, "%10s  %10s  %-11s  %s\n", "Size", "Compressed", "Kind", "Name");
    VECTOR_EACH (file, &input->bundled) {
        buffer_format(text, "%10" PRIu64 "  ", file->size);
        if (file->is_deflated)
            buffer_format(text, "%10zu", file->stored.size);
        else
            buffer_format(text, "%10s", "-");
        buffer_format(text, "  %-11s  ", bundled_file_kind(file));
        spell_printable(text, file->name);
        buffer_char(text, '\n');
    }
}

bool file_is_single_file_app(const char *path)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(vector_deinit) BundledFiles files = {0};
    Error ignored;
    return file_is_regular(path) && mapped_file_peek(&file, path, &ignored) &&
           is_apphost(file.bytes) && (!bundle_read(file.bytes, &files, &ignored) || files.count);
}

void list_bundled_assemblies(const char *path, Arena *arena, Paths *names)
{
    CLEANUP(input_file_deinit) InputFile input = {0};
    Error ignored;
    if (!file_is_single_file_app(path) || !input_file_init(&input, NULL, path, NULL, &ignored))
        return;
    VECTOR_EACH (file, &input.bundled) {
        const char *kind = bundled_file_kind(file);
        if (strcmp(kind, "other") != 0 && strcmp(kind, "composite") != 0)
            VECTOR_PUSH(names, arena_string(arena, file->name));
    }
}
