/* The target `precompiled`: ReadyToRun images, and single-file apps with the files in them. */
#include "format/r2r/r2r.h"
#include "harness.h"
#include "sandbox.h"
#include "syntax/precompiled/identity.h"
#include "text/dis/precompiled/display.h"

#define COMPOSITE_NAME "App.r2r.dll"

enum {
    MOST_BUNDLED_FILES_SHOWN = 3
};

/* Between them, these methods have every kind of import, a cold part and instantiations. */
static const char *const methods[] = {NULL, "Main", "Digit", "Put"};

static void show(InputFile *input, const char *method)
{
    CLEANUP(references_release) References *references = fixture_references();
    CLEANUP(buffer_deinit) Buffer text = {0};
    references_add_folder_of(references, fixture_path("composite/" COMPOSITE_NAME));
    DisplayOptions options = {method, references};
    json_auto_t *report = json_object();
    Error error = {0};
    explained(display_describe(report, input, &options, &error), &error);
    if (input->is_whole_app)
        input_file_list_bundled(input, &text);
    else if (json_object_size(report))
        display_as_text(&text, report, &options);
}

static void show_file(const char *path, const char *bundled, const char *method, Paths *names)
{
    CLEANUP(input_file_deinit) InputFile input = {0};
    Error error = {0};
    if (!explained(input_file_init(&input, NULL, path, bundled, &error), &error))
        return;
    show(&input, method);
    bundle_main_stem(&input.bundled);
    VECTOR_EACH (file, &input.bundled)
        if (names && names->count < MOST_BUNDLED_FILES_SHOWN)
            VECTOR_PUSH(names, arena_string(sandbox_arena(), file->name));
}

static void ask_as_debugger(Span input)
{
    CLEANUP(r2r_deinit) R2rImage image = {0};
    CLEANUP(vector_deinit) R2rCodes codes = {0};
    CLEANUP(vector_deinit) R2rInlinings inlinings = {0};
    CLEANUP(vector_deinit) R2rBounds bounds = {0};
    Error ignored;
    const Metadata *own = r2r_init(&image, input, &ignored) ? r2r_module_metadata(&image, 0) : NULL;
    if (!own)
        return;
    uint32_t row = own->rows[TABLE_METHOD] / 2;
    r2r_codes_of(&image, own, row, &codes);
    r2r_inlinings_of(&image, own, row, &inlinings);
    VECTOR_EACH (code, &codes)
        r2r_bounds(&image, code, &bounds);
    VECTOR_EACH (inlining, &inlinings)
        r2r_method_row(&image, inlining->inliner, own);
}

/* The input may be one of its components. */
static void write_composite(void)
{
    CLEANUP(mapped_file_deinit) MappedFile composite = {0};
    Error ignored;
    if (mapped_file_init(&composite, fixture_path("composite/" COMPOSITE_NAME), &ignored))
        scratch_write(COMPOSITE_NAME, composite.bytes);
}

void fuzz_precompiled(Span input)
{
    const char *path = scratch_write("Input.dll", input);
    write_composite();
    VARIANTS_EACH (variant, COUNT_OF(methods)) {
        CLEANUP(vector_deinit) Paths names = {0};
        show_file(path, NULL, methods[variant], &names);
        VECTOR_EACH (name, &names)
            show_file(path, *name, methods[variant], NULL);
    }
    ask_as_debugger(input);
}
