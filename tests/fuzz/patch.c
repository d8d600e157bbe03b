/* The target `patch`: reading a patch, and applying it to a fixture, forwards or in reverse. The
 * target `find`: each kind of search in an image, or for a name in that fixture. */
#include "patch/patch.h"

#include "cli/output/diagnostics.h"
#include "cli/output/hits.h"
#include "harness.h"
#include "sandbox.h"

void fuzz_patch(Span input)
{
    VARIANTS_EACH (reverses, 2) {
        CLEANUP(references_release) References *references = fixture_references();
        CLEANUP(buffer_deinit) Buffer report = {0};
        CLEANUP(patch_file_deinit) PatchFile patch = {0};
        PatchOptions options = {.input =
                                    fixture_path(reverses ? "patched/New.dll" : "patched/Old.dll"),
                                .output = scratch_path("App.dll"),
                                .references = references,
                                .diagnostics = worded_with_excerpts(&report),
                                .excerpts = &report};
        const char *path = scratch_path("Fix.ilpatch");
        Error error = {0};
        if (!explained(patch_file_init(&patch, path, input, options.diagnostics, &error), &error))
            continue;
        if (reverses)
            patch_file_reverse(&patch);
        bool was_applied;
        explained(patch_assembly(&options, &patch, &was_applied, &error), &error);
    }
}

void fuzz_find(Span input)
{
    CLEANUP(module_deinit) Module module = {.path = scratch_path("App.dll")};
    bool is_image = span_starts_with(input, SPAN("MZ"));
    SearchQuery query = {.text = SPAN("e")};
    Error error = {0};
    if (!explained(is_image ? module_read(&module, input, &error)
                            : module_init(&module, fixture_path("patched/New.dll"), &error),
                   &error) ||
        !explained(
            pattern_parse(&query.pattern, is_image ? SPAN("*e*") : input, sandbox_arena(), &error),
            &error))
        return;
    VARIANTS_EACH (kind, QUERY_KIND_COUNT) {
        CLEANUP(references_release) References *references = fixture_references();
        CLEANUP(search_result_deinit) SearchResult result = {0};
        CLEANUP(buffer_deinit) Buffer lines = {0};
        query.kind = (QueryKind)kind;
        search_module(&module, &query, references, &result);
        hits_write(&result, &module, module.path, &lines, NULL);
    }
}
