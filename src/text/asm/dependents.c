#include "text/asm/dependents.h"

#include "base/path.h"
#include "format/r2r/r2r.h"
#include "os/file.h"
#include "os/real_path.h"

static bool depends_on(const char *path, Guid mvid)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(r2r_deinit) R2rImage image = {0};
    Error ignored;
    return mapped_file_peek(&file, path, &ignored) && r2r_init(&image, file.bytes, &ignored) &&
           r2r_depends_on_build(&image, mvid);
}

static const char *find_beside(Arena *arena, const char *path, Guid mvid)
{
    CLEANUP(vector_deinit) Paths neighbours = {0};
    folder_list(path_folder(arena, path), arena, &neighbours);
    VECTOR_EACH (each, &neighbours) {
        Span name = span_of(*each);
        if ((span_ends_with(name, SPAN(".dll")) || span_ends_with(name, SPAN(".exe"))) &&
            !file_same(*each, path) && depends_on(*each, mvid))
            return *each;
    }
    return NULL;
}

const char *find_dependent_image(Arena *arena, const char *path, Guid mvid)
{
    const char *found = find_beside(arena, path, mvid);
    return found || !file_is_link(path) ? found
                                        : find_beside(arena, path_absolute(arena, path), mvid);
}
