/* The report on an image: its header, then its methods. */
#include "format/metadata/flags.h"
#include "host/platform.h"
#include "host/runtime.h"
#include "syntax/precompiled/identity.h"
#include "syntax/precompiled/names.h"
#include "text/dis/precompiled/shown.h"

static void put_printable(DisplayedImage *shown, json_t *object, const char *name, Span text)
{
    json_put_string(object, name, shown_printable(shown, text));
}

static void add_warning(json_t *report, const char *warning)
{
    json_array_append_new(json_object_get(report, "warnings"), json_of_text(span_of(warning)));
}

static void put_flags(json_t *list, uint32_t flags)
{
    static const struct {
        uint32_t value;
        const char *name;
    } known[] = {
#define R2R_FLAG(id, value, name) {value, name},
#include "format/r2r/r2r.def"
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (flags & known[i].value)
            json_array_append_new(list, json_string(known[i].name));
        flags &= ~known[i].value;
    }
    if (flags)
        json_array_append_new(list, json_sprintf("0x%x", flags));
}

static void warn_of_other_runtime(DisplayedImage *shown, json_t *report)
{
    uint32_t wanted, made_for = r2r_runtime_version(&shown->image);
    Error ignored;
    if (made_for && runtime_major_version(shown->input->path, &wanted, &ignored) &&
        wanted != made_for)
        add_warning(report, arena_format(&shown->arena,
                                         "the code is for .NET %u, and the app runs on .NET %u, "
                                         "which does not use it",
                                         made_for, wanted));
}

static void put_header(DisplayedImage *shown, json_t *report)
{
    const R2rImage *image = &shown->image;
    const char *target =
        arena_format(&shown->arena, "%s-%s", image->target.system, image->target.cpu);
    json_put_string(report, "kind", r2r_kind(image));
    json_put(report, "version", json_sprintf("%u.%u", image->major, image->minor));
    if (r2r_runtime_version(image))
        json_put_number(report, "runtime", r2r_runtime_version(image));
    json_put_string(report, "target", target);
    put_flags(json_put_list(report, "flags"), image->flags);
    if (image->owner.size)
        put_printable(shown, report, "composite", image->owner);
    if (image->compiler.size)
        put_printable(shown, report, "compiler", image->compiler);
    json_put_list(report, "warnings");
    if (!platform_equal(platform_own(),
                        (Platform){image->target.system, span_of(image->target.cpu)}))
        add_warning(report,
                    arena_format(&shown->arena,
                                 "the code is for %s, so it cannot run on " ILK_PLATFORM, target));
    warn_of_other_runtime(shown, report);
}

/* Selecting. */

static bool has_tail(Span name, Span tail)
{
    return span_ends_with(name, tail) &&
           (name.size == tail.size || span_at(name, name.size - tail.size - 1) == '.');
}

/* Spaces do not count, and `::` and `/` stand for dots. */
static Span normalise(Buffer *text, Span name)
{
    while (name.size) {
        uint8_t next = span_at(name, 0);
        if (!span_take(&name, SPAN("::")))
            name = span_skip(name, 1);
        if (next != ' ')
            buffer_char(text, next == ':' || next == '/' ? '.' : next);
    }
    return buffer_span(text);
}

static Span spell(DisplayedImage *shown, const R2rCode *code, R2rNameStyle style)
{
    shown->scratch.size = 0;
    r2r_name_code(shown->code, &shown->scratch, code, style);
    return buffer_span(&shown->scratch);
}

static bool has_wanted_name(DisplayedImage *shown, const R2rCode *code)
{
    if (!shown->options->method)
        return true;
    CLEANUP(buffer_deinit) Buffer wanted = {0};
    CLEANUP(buffer_deinit) Buffer name = {0};
    normalise(&wanted, span_of(shown->options->method));
    for (R2rNameStyle style = R2R_BARE_NAME; style <= R2R_FULL_NAME; style++, name.size = 0)
        if (has_tail(normalise(&name, spell(shown, code, style)), buffer_span(&wanted)))
            return true;
    return false;
}

static Span own_name(const DisplayedImage *shown)
{
    return metadata_string(&shown->module.metadata, ASSEMBLY_NAME, 1);
}

/* A component shows only its own part of the composite. */
static bool is_in_view(DisplayedImage *shown, Span assembly)
{
    return !shown->image.owner.size || span_equal(assembly, own_name(shown));
}

static bool is_selected(DisplayedImage *shown, const R2rCode *code)
{
    return is_in_view(shown, r2r_method_assembly(shown->code, code->method)) &&
           has_wanted_name(shown, code);
}

/* Methods. */

static json_t *add_method(DisplayedImage *shown, json_t *list, const R2rCode *code)
{
    json_t *object = json_add_object(list);
    json_put_text(object, "name", spell(shown, code, R2R_FULL_NAME));
    put_printable(shown, object, "assembly", r2r_method_assembly(shown->code, code->method));
    if (token_table(code->method.token) == TABLE_METHOD)
        json_put_number(object, "token", code->method.token);
    return object;
}

static void put_extent(json_t *object, uint32_t rva, uint32_t size)
{
    json_put_number(object, "rva", rva);
    if (size)
        json_put_number(object, "size", size);
}

static bool put_codes(DisplayedImage *shown, json_t *report, Error *error)
{
    json_t *methods = json_put_list(report, "methods");
    json_t *instantiations = json_put_list(report, "instantiations");
    const R2rCodes *codes = r2r_codes(shown->code);
    VECTOR_EACH (code, codes) {
        if (!is_selected(shown, code))
            continue;
        json_t *object = add_method(shown, code->instance.size ? instantiations : methods, code);
        put_extent(object, code->rva, code->size);
        if (code->cold_rva) {
            json_put(object, "cold", json_object());
            put_extent(json_object_get(object, "cold"), code->cold_rva, code->cold_size);
        }
        if (shown->options->method && !put_listing(shown, object, code, error))
            return false;
    }
    return true;
}

/* The image does not record why a method was not compiled. The metadata shows these two reasons. */
static const char *why_not_compiled(const Metadata *metadata, uint32_t row)
{
    Token method = token_make(TABLE_METHOD, row);
    if (metadata_number(metadata, METHOD_IMPL_FLAGS, row) & IMPL_AGGRESSIVE_OPTIMIZATION)
        return "marked AggressiveOptimization";
    if (metadata_find_first(metadata, GENERIC_PARAM_OWNER, method) ||
        metadata_find_first(metadata, GENERIC_PARAM_OWNER, metadata_method_owner(metadata, method)))
        return "generic, with no instantiation";
    return NULL;
}

static void add_left_to_jit(DisplayedImage *shown, json_t *list, uint32_t module,
                            const Map *compiled)
{
    const Metadata *metadata = r2r_module_metadata(shown->code, module);
    if (!metadata || !is_in_view(shown, r2r_module_name(shown->code, module)))
        return;
    ROWS_EACH (row, metadata_all(metadata, TABLE_METHOD)) {
        R2rCode none = {.method = {module, token_make(TABLE_METHOD, row)}};
        if (!metadata_number(metadata, METHOD_RVA, row) ||
            map_get(compiled, MAP_KEY(none.method)) || !has_wanted_name(shown, &none))
            continue;
        json_t *object = add_method(shown, list, &none);
        if (why_not_compiled(metadata, row))
            json_put_string(object, "reason", why_not_compiled(metadata, row));
    }
}

static void put_left_to_jit(DisplayedImage *shown, json_t *report)
{
    json_t *list = json_put_list(report, "leftToJit");
    CLEANUP(map_deinit) Map compiled = {0};
    const R2rCodes *codes = r2r_codes(shown->code);
    VECTOR_EACH (code, codes)
        map_put(&compiled, MAP_KEY(code->method), true);
    if (!r2r_component_count(shown->code))
        add_left_to_jit(shown, list, 0, &compiled);
    for (uint32_t i = 0; i < r2r_component_count(shown->code); i++)
        add_left_to_jit(shown, list, r2r_component_module(i), &compiled);
}

static int compare_methods(R2rMethod a, R2rMethod b)
{
    return a.module != b.module ? COMPARE(a.module, b.module) : COMPARE(a.token, b.token);
}

static int compare_inlinings(const void *a, const void *b)
{
    const R2rInlining *first = a, *second = b;
    int order = compare_methods(first->inlinee, second->inlinee);
    return order ? order : compare_methods(first->inliner, second->inliner);
}

static void put_inlined(DisplayedImage *shown, json_t *report)
{
    CLEANUP(vector_deinit) R2rInlinings selected = {0};
    const R2rInlinings *all = r2r_inlinings(shown->code);
    VECTOR_EACH (each, all)
        if (is_selected(shown, &(R2rCode){.method = each->inlinee}) ||
            is_selected(shown, &(R2rCode){.method = each->inliner}))
            VECTOR_PUSH(&selected, *each);
    VECTOR_SORT(&selected, compare_inlinings);
    json_t *list = json_put_list(report, "inlined"), *inliners = NULL;
    VECTOR_EACH (each, &selected) {
        if (each == selected.items || compare_methods(each->inlinee, each[-1].inlinee))
            inliners =
                json_put_list(add_method(shown, list, &(R2rCode){.method = each->inlinee}), "into");
        add_method(shown, inliners, &(R2rCode){.method = each->inliner});
    }
}

static void put_components(DisplayedImage *shown, json_t *report)
{
    json_t *list = json_put_list(report, "components");
    for (uint32_t i = 0; i < r2r_component_count(&shown->image); i++) {
        Span name = r2r_module_name(&shown->image, r2r_component_module(i));
        const SourceModule *source = shown_source(shown, name);
        const char *printable = shown_printable(shown, name);
        json_array_append_new(list, json_of_text(span_of(printable)));
        if (!source->module)
            add_warning(
                report,
                arena_format(&shown->arena,
                             "the assembly %s %s, so its methods go by their tokens, and "
                             "those left to the JIT are not listed",
                             printable,
                             source->is_other_build ? "is from another build" : "was not found"));
    }
}

static bool put_contents(DisplayedImage *shown, json_t *report, Error *error)
{
    static const char *const qualities[] = {[R2R_QUALITY_UNKNOWN] = "unknown",
                                            [R2R_OPTIMISED] = "optimised",
                                            [R2R_DEBUGGABLE] = "debuggable"};
    if (shown->owner.compiler.size)
        put_printable(shown, report, "compiler", shown->owner.compiler);
    json_put_string(report, "code", qualities[r2r_quality(shown->code)]);
    if (r2r_component_count(&shown->image))
        put_components(shown, report);
    else
        put_printable(shown, report, "assembly", own_name(shown));
    if (!put_codes(shown, report, error))
        return false;
    put_left_to_jit(shown, report);
    put_inlined(shown, report);
    return r2r_check(shown->code, error);
}

static bool lists_any_method(const json_t *report)
{
    static const char *const lists[] = {"methods", "instantiations", "leftToJit", "inlined"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (json_array_size(json_object_get(report, lists[i])))
            return true;
    return false;
}

static bool describe_image(json_t *report, InputFile *input, const DisplayOptions *options,
                           Error *error)
{
    CLEANUP(shown_deinit) DisplayedImage shown = {0};
    if (!shown_init(&shown, input, options, error))
        return false;
    json_put_string(report, "file", input->path);
    put_header(&shown, report);
    json_auto_t *whole = json_deep_copy(report);
    if (!shown_find_code(&shown, error) || !put_contents(&shown, whole, error))
        return false;
    if (options->method && !lists_any_method(whole)) {
        json_object_clear(report);
        return FAIL(error, "no method with code or IL has the name %s", options->method);
    }
    json_object_update(report, whole);
    return true;
}

static void describe_app(json_t *report, const InputFile *input)
{
    json_put_string(report, "file", input->path);
    json_put_string(report, "kind", "single-file app");
    json_t *list = json_put_list(report, "files");
    VECTOR_EACH (file, &input->bundled) {
        json_t *object = json_add_object(list);
        json_put_text(object, "name", file->name);
        json_put_string(object, "kind", bundled_file_kind(file));
        json_put_number(object, "size", (int64_t)file->size);
        if (file->is_deflated)
            json_put_number(object, "compressedSize", (int64_t)file->stored.size);
    }
}

bool display_describe(json_t *report, InputFile *input, const DisplayOptions *options, Error *error)
{
    if (input->is_whole_app && options->method)
        return FAIL(error, "it is a single-file app: name one of its files with --bundled");
    if (input->is_whole_app) {
        describe_app(report, input);
        return true;
    }
    Image image;
    if (!image_init(&image, input->bytes, error))
        return false;
    if (image.ready_to_run_header.size || options->method)
        return describe_image(report, input, options, error);
    json_put_string(report, "file", input->path);
    json_put_string(report, "kind", "IL");
    return true;
}
