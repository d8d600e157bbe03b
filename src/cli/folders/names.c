#include "cli/folders/names.h"

#include "base/path.h"
#include "text/dis/input_file.h"

/* A backslash may be part of a name here, so path_name will not do. */
static Span own_name(const char *path)
{
    return span_of(path + path_folder_size(span_of(path)));
}

static Span extension_of(Span name)
{
    return span_skip(name, span_find_last(name, '.'));
}

static Span stem_of(Span name)
{
    return span_make(name.data, name.size - extension_of(name).size);
}

static bool is_named_like_an_assembly(Span name)
{
    static const char *const extensions[] = {".dll", ".exe", ".netmodule", ".winmd"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (span_equal_in_any_case(extension_of(name), span_of(extensions[i])))
            return true;
    return false;
}

const char *name_of_text(Arena *arena, const char *assembly)
{
    Span name = own_name(assembly);
    if (!is_named_like_an_assembly(name) || file_holds_no_il(assembly))
        return NULL;
    if (span_is(extension_of(name), ".dll") && !is_named_like_an_assembly(stem_of(name)))
        name = stem_of(name);
    return arena_format(arena, "%.*s.il", SPAN_ARGS(name));
}

const char *name_of_assembly(Arena *arena, const char *text)
{
    Span name = own_name(text), stem = stem_of(name);
    if (!span_equal_in_any_case(extension_of(name), SPAN(".il")))
        return NULL;
    return arena_format(arena, "%.*s%s", SPAN_ARGS(stem),
                        is_named_like_an_assembly(stem) ? "" : ".dll");
}

const char *name_if_it_holds_il(Arena *arena, const char *path)
{
    bool may_be_app = file_is_executable(path) || span_is(extension_of(own_name(path)), ".exe");
    return may_be_app && file_is_single_file_app(path) ? arena_string(arena, own_name(path))
                                                       : name_of_text(arena, path);
}
