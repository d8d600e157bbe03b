/* The target `text`: the assembler, in each of its modes. */
#include "cli/output/diagnostics.h"
#include "harness.h"
#include "inputs.h"
#include "sandbox.h"
#include "text/asm/assemble.h"

static const AssembleOptions *const modes[] = {
    &(AssembleOptions){0},
    &(AssembleOptions){.debug = DEBUG_EXPLICIT},
    &(AssembleOptions){.conventions = &ilasm_conventions,
                       .with_pdb = true,
                       .shortens_instructions = true,
                       .folds_bodies = true},
    &(AssembleOptions){.conventions = &ilasm_conventions,
                       .without_corrections = true,
                       .without_implied_base = true,
                       .image = {.kind = IMAGE_PROGRAM, .is_64_bit = true}},
};

void fuzz_text(Span input)
{
    const char *inputs[] = {scratch_write(TEXT_NAME, input), NULL};
    VARIANTS_EACH (mode, COUNT_OF(modes)) {
        CLEANUP(references_release) References *references = fixture_references();
        CLEANUP(check_report_deinit) CheckReport check = {0};
        CLEANUP(buffer_deinit) Buffer report = {0};
        AssembleOptions options = *modes[mode];
        options.inputs = inputs;
        options.output = scratch_path(IMAGE_NAME);
        options.references = references;
        options.check = options.debug ? &check : NULL;
        Error error = {0};
        explained(assemble(&options, worded_with_excerpts(&report), &error), &error);
    }
}
