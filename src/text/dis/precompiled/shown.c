#include "text/dis/precompiled/shown.h"

#include "base/path.h"
#include "syntax/literal.h"

bool shown_init(DisplayedImage *shown, InputFile *input, const DisplayOptions *options,
                Error *error)
{
    *shown = (DisplayedImage){.input = input, .options = options, .code = &shown->image};
    return r2r_init(&shown->image, input->bytes, error);
}

void shown_deinit(DisplayedImage *shown)
{
    for (size_t i = 0; i < shown->assemblies.count; i++) {
        SourceModule *source = shown->assemblies.entries[i].pointer;
        if (source)
            module_deinit(&source->opened);
    }
    map_deinit(&shown->assemblies);
    vector_deinit(&shown->files);
    module_deinit(&shown->module);
    r2r_deinit(&shown->image);
    r2r_deinit(&shown->owner);
    buffer_deinit(&shown->scratch);
    arena_deinit(&shown->arena);
}

const char *shown_printable(DisplayedImage *shown, Span text)
{
    shown->scratch.size = 0;
    spell_printable(&shown->scratch, text);
    return buffer_string(&shown->scratch);
}

static bool is_named(const Module *module, Span assembly)
{
    return assembly.size &&
           span_equal(assembly, metadata_string(&module->metadata, ASSEMBLY_NAME, 1));
}

static bool open_bundled(DisplayedImage *shown, Module *module, Span assembly)
{
    Span name = span_of(arena_format(&shown->arena, "%.*s.dll", SPAN_ARGS(assembly))), bytes;
    Error ignored;
    return bundle_find(&shown->input->bundled, name) &&
           input_file_read_neighbour(shown->input, name, &bytes) &&
           module_read(module, bytes, &ignored);
}

static bool open_file(const DisplayedImage *shown, Module *module, Span assembly)
{
    VECTOR_EACH (path, &shown->files) {
        if (!span_equal(path_stem(span_of(*path)), assembly))
            continue;
        module_deinit(module);
        Error ignored;
        if (mapped_file_init(&module->file, *path, &ignored) &&
            module_read(module, module->file.bytes, &ignored) && is_named(module, assembly))
            return true;
    }
    return false;
}

static const Module *find_module(DisplayedImage *shown, Module *opened, Span assembly)
{
    if (is_named(&shown->module, assembly))
        return &shown->module;
    return open_bundled(shown, opened, assembly) || open_file(shown, opened, assembly) ? opened
                                                                                       : NULL;
}

/* An assembly's index among the composite's components; or their count, if it is not among them. */
static uint32_t find_component(R2rImage *composite, Span assembly)
{
    uint32_t index = 0;
    while (index < r2r_component_count(composite) &&
           !span_equal(r2r_module_name(composite, r2r_component_module(index)), assembly))
        index++;
    return index;
}

const SourceModule *shown_source(DisplayedImage *shown, Span assembly)
{
    SourceModule *source = map_get_pointer(&shown->assemblies, assembly);
    if (source)
        return source;
    source = ARENA_NEW(&shown->arena, SourceModule, 1);
    map_insert(&shown->assemblies, assembly)->pointer = source;
    const Module *module = find_module(shown, &source->opened, assembly);
    uint32_t component = find_component(shown->code, assembly);
    source->is_other_build = module && component < r2r_component_count(shown->code) &&
                             !r2r_component_matches(shown->code, component, &module->metadata);
    source->module = source->is_other_build ? NULL : module;
    return source;
}

static const Metadata *find_metadata(void *context, Span assembly)
{
    const Module *module = shown_source(context, assembly)->module;
    return module ? &module->metadata : NULL;
}

static bool open_owner(DisplayedImage *shown, Error *error)
{
    const char *name =
        arena_string(&shown->arena, span_of(shown_printable(shown, shown->image.owner)));
    Span bytes, assembly = metadata_string(&shown->module.metadata, ASSEMBLY_NAME, 1);
    if (!input_file_read_neighbour(shown->input, shown->image.owner, &bytes))
        return FAIL(error, "its code is in the composite image %s, which is not beside it", name);
    if (!r2r_init(&shown->owner, bytes, error) || !r2r_check(&shown->owner, error))
        return FAIL_WITHIN(error, "its composite image, %s", name);
    shown->code = &shown->owner;
    if (find_component(&shown->owner, assembly) == r2r_component_count(&shown->owner))
        return FAIL(error, "it is no component of the %s that is beside it", name);
    return !shown_source(shown, assembly)->is_other_build ||
           FAIL(error, "%s was made from another build of it", name);
}

bool shown_find_code(DisplayedImage *shown, Error *error)
{
    if (!r2r_check(&shown->image, error) ||
        (!r2r_component_count(&shown->image) &&
         !module_read(&shown->module, shown->input->bytes, error)))
        return false;
    references_add_input(shown->options->references, shown->input->path);
    references_list_files(shown->options->references, &shown->files);
    shown->image.finder = (R2rFinder){find_metadata, shown};
    bool is_found = !shown->image.owner.size || open_owner(shown, error);
    shown->owner.finder = shown->image.finder;
    return is_found;
}
