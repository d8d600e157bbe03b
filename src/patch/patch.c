#include "patch/patch.h"

#include "base/path.h"
#include "os/replacement.h"
#include "patch/apply/applying.h"
#include "patch/apply/rewriting.h"
#include "patch/apply/verdict.h"
#include "syntax/note.h"
#include "text/asm/assemble.h"

typedef struct Patcher {
    const PatchOptions *options;
    PatchFile *patch;
    PatchSection *section;
    Outline outline;
    Arena arena;
} Patcher;

static void patcher_deinit(Patcher *patcher)
{
    outline_deinit(&patcher->outline);
    arena_deinit(&patcher->arena);
}

static const char *output_of(const Patcher *patcher)
{
    return patcher->options->output ? patcher->options->output : patcher->options->input;
}

/* Choosing the section and the assembly. */

/* A patch for one assembly applies whatever that is called. */
static bool choose_section(Patcher *patcher, Error *error)
{
    const PatchOptions *options = patcher->options;
    PatchFile *patch = patcher->patch;
    Span name = path_name(span_of(options->bundled ? options->bundled : options->input));
    VECTOR_EACH (section, &patch->sections)
        if (patch->sections.count == 1 ||
            span_equal_in_any_case(patch_section_name(section), name) ||
            span_equal_in_any_case(path_stem(patch_section_name(section)), name))
            patcher->section = section;
    return patcher->section ||
           (patch->sections.count
                ? FAIL(error, "%s is for several assemblies, and %.*s is none of them", patch->path,
                       SPAN_ARGS(name))
                : FAIL(error, "%s changes nothing", patch->path));
}

static bool open_outline(Patcher *patcher, Error *error)
{
    const PatchOptions *options = patcher->options;
    Span named = patch_section_name(patcher->section);
    DisassembleOptions reading = {.input = options->input,
                                  .bundled = options->bundled,
                                  .notices = options->notices,
                                  .is_terse = true};
    if (!reading.bundled && named.size && file_is_single_file_app(options->input))
        reading.bundled = arena_string(&patcher->arena, named);
    bool is_open = outline_init(&patcher->outline, reading, error);
    patcher->outline.is_exact = patcher->patch->is_exact;
    return is_open &&
           (!module_has_native_methods(&patcher->outline.module) ||
            FAIL(error, "cannot patch %s: it is a mixed-mode image, and would lose its native code",
                 options->input));
}

/* Assembling. */

/* The user never sees the text, so the assembler's diagnostics are put at the patch's lines. Of the
 * warnings that have no such line, those about notes that no patch has, such as the PDB's, are only
 * to be expected. */
static void pass_diagnostic(void *context, const Diagnostic *diagnostic)
{
    const Patcher *patcher = context;
    Span line = span_trim(diagnostic->line_text);
    uint32_t origin = origin_of_line(line);
    if (diagnostic->severity != SEVERITY_ERROR && !origin) {
        if (!statement_is_hidden(&(IlStatement){.text = line}, true) ||
            span_starts_with(line, SPAN(NOTE_MARK "layout")))
            notice(patcher->options->notices, "%s", diagnostic->message);
        return;
    }
    CLEANUP(buffer_deinit) Buffer message = {0};
    buffer_text(&message, diagnostic->message);
    if (!origin && line.size)
        buffer_format(&message, ", in `%.*s`", SPAN_ARGS(line));
    TextPosition place = {origin, origin != 0};
    diagnostic_send(patcher->options->diagnostics,
                    &(Diagnostic){diagnostic->severity, CODE_OF_PATCH, buffer_string(&message),
                                  patcher->patch->path, place, .end = place});
}

static bool approve(void *context, const Product *product, Error *error)
{
    Patcher *patcher = context;
    PatchCheck check = {&patcher->outline, patcher->patch, patcher->options->references,
                        patcher->options->diagnostics};
    return patch_check(&check, buffer_span(&product->image), error);
}

/* Precompiled code that spans assemblies would go on running in place of the patched code. */
static bool check_bundle(const Patcher *patcher, Error *error)
{
    const InputFile *app = &patcher->outline.input;
    if (!span_starts_with(app->file.bytes, SPAN("MZ")) &&
        !span_starts_with(app->file.bytes, SPAN("\177ELF")))
        return FAIL(error, "cannot patch %s: an app for macOS would no longer start",
                    patcher->options->input);
    VECTOR_EACH (file, &app->bundled)
        if (strcmp(bundled_file_kind(file), "composite") == 0)
            return FAIL(error, "cannot patch %s: its %.*s holds precompiled code of the old build",
                        patcher->options->input, SPAN_ARGS(file->name));
    return true;
}

static bool save_in_bundle(Patcher *patcher, const Product *product, const char *assembly,
                           Error *error)
{
    const InputFile *app = &patcher->outline.input;
    CLEANUP(buffer_deinit) Buffer patched = {0};
    CLEANUP(replacement_deinit) Replacement files = {0};
    bundle_replace(app->file.bytes, app->chosen, buffer_span(&product->image), &patched);
    replacement_add(
        &files, (Destination){output_of(patcher), patcher->options->input, .may_be_input = true},
        buffer_span(&patched));
    if (product->pdb.size)
        replacement_add(&files,
                        (Destination){path_with_extension(&patcher->arena, assembly, ".pdb"),
                                      .may_be_input = true},
                        buffer_span(&product->pdb));
    return replacement_commit(&files, error);
}

/* The text has the patch's name, so that it finds the files that the patch names. */
static bool assemble_text(Patcher *patcher, Error *error)
{
    const PatchOptions *options = patcher->options;
    const InputFile *input = &patcher->outline.input;
    MemoryFiles memory = {&(MemoryFile){patcher->patch->path, buffer_span(&patcher->outline.text)},
                          1};
    AssembleOptions assembling = {.inputs = (const char *[]){patcher->patch->path, NULL},
                                  .memory = &memory,
                                  .output = input->chosen
                                                ? path_beside(&patcher->arena, output_of(patcher),
                                                              path_name(span_of(input->path)))
                                                : output_of(patcher),
                                  .key = options->key,
                                  .references = options->references,
                                  .approval = {approve, patcher},
                                  .without_runtime_config = true,
                                  .is_in_place = file_same(output_of(patcher), options->input)};
    DiagnosticSink diagnostics = {pass_diagnostic, patcher};
    if (!input->chosen && !options->is_dry_run)
        return assemble(&assembling, diagnostics, error);
    CLEANUP(product_deinit) Product product = {0};
    return (!input->chosen || check_bundle(patcher, error)) &&
           assemble_in_memory(&assembling, &product, diagnostics, error) &&
           (options->is_dry_run || save_in_bundle(patcher, &product, assembling.output, error));
}

bool patch_assembly(const PatchOptions *options, PatchFile *patch, bool *was_applied, Error *error)
{
    CLEANUP(patcher_deinit) Patcher patcher = {options, .patch = patch};
    if (!choose_section(&patcher, error) || !open_outline(&patcher, error))
        return false;
    PatchOutcome outcome = section_apply(&(Application){&patcher.outline, patch, patcher.section,
                                                        options->diagnostics, options->excerpts});
    if (outcome == PATCH_DOES_NOT_FIT)
        return FAIL_AS(ERROR_DIAGNOSED, error, "%s does not fit %s, so nothing was written",
                       patch->path, options->input);
    *was_applied = outcome == PATCH_WAS_APPLIED;
    if (*was_applied && (options->is_dry_run || file_same(output_of(&patcher), options->input)))
        return true;
    outline_update_text(&patcher.outline);
    return assemble_text(&patcher, error);
}
