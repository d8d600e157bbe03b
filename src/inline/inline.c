/* Weaving disassembles the module and assembles it again, parsing each block at its place. */
#include "format/pe/strong_name.h"
#include "inline/weaver.h"
#include "text/asm/saving.h"
#include "text/dis/disassemble.h"
#include "text/dis/losses.h"

/* Signing with a different key would change the assembly's identity. */
static bool key_fits(const Compiled *compiled, const char *path, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(buffer_deinit) Buffer public_key = {0};
    StrongNameKey key;
    if (!mapped_file_init_in(&file, compiled->module.memory, path, error))
        return false;
    if (!strong_name_key_read(&key, file.bytes, error))
        return FAIL_WITHIN(error, "%s", path);
    strong_name_public_key(&key, &public_key);
    Span own = metadata_blob(&compiled->module.metadata, ASSEMBLY_PUBLIC_KEY, 1);
    return !own.size || span_equal(own, buffer_span(&public_key)) ||
           FAIL(error, "%s is not the key that %s was built with", path, compiled->module.path);
}

/* Only weaving can put a sequence point inside a block, since the compiler skipped those lines. */
static bool is_woven(const Weaver *weaver)
{
    VECTOR_EACH (host, &weaver->hosts) {
        VECTOR_EACH (block, &(*host)->file.blocks) {
            const Point *point = host_point_from(*host, block->directive, 0);
            if (!point || point->start >= block->end)
                return false;
        }
    }
    return weaver->hosts.count;
}

static bool plan_blocks(Weaver *weaver, InlineOutcome *outcome)
{
    outcome->was_woven = is_woven(weaver);
    if (outcome->was_woven || !weaver->hosts.count)
        return true;
    VECTOR_EACH (host, &weaver->hosts)
        outcome->blocks += (*host)->file.blocks.count;
    return plan_splices(weaver);
}

static bool plan(Weaver *weaver, InlineOutcome *outcome, Error *error)
{
    const InlineRequest *request = weaver->request;
    if (!plan_blocks(weaver, outcome))
        return false;
    if (request->optimised && outcome->was_woven)
        return FAIL(error, "%s is woven already; compile it again", request->input);
    if (request->optimised && !(plan_graft(weaver, error) && plan_tail_calls(weaver, error)))
        return false;
    order_splices(&weaver->weave);
    return true;
}

static bool add_text_of(const InlineRequest *request, const char *assembly, Buffer *text,
                        Error *error)
{
    DisassembleOptions options = {assembly, request->memory, .sink = sink_to_buffer(text),
                                  .layout = LAYOUT_LEFT_OUT};
    return disassemble(&options, error);
}

/* The base of a graft comes first. */
static bool write_module_text(Weaver *weaver, Buffer *text, Error *error)
{
    const InlineRequest *request = weaver->request;
    if (request->optimised && !add_text_of(request, request->optimised, text, error))
        return false;
    size_t base_size = text->size;
    if (!add_text_of(request, request->input, text, error))
        return false;
    weaver->weave.module_text = buffer_span(text);
    weaver->weave.donor_text = request->optimised ? buffer_since(text, base_size) : (Span){0};
    return true;
}

/* A PDB is always built, even if none is wanted, since it gives the check's findings their
 * lines. */
static bool rebuild(Weaver *weaver, Error *error)
{
    const InlineRequest *request = weaver->request;
    CLEANUP(buffer_deinit) Buffer text = {0};
    CLEANUP(product_deinit) Product checked = {0}, bare = {0};
    if (!write_module_text(weaver, &text, error))
        return false;
    AssembleOptions options = {.inputs = (const char *[]){request->input, NULL},
                               .output = request->output ? request->output : request->input,
                               .memory = request->memory,
                               .key = request->key,
                               .debug = request->optimises ? DEBUG_RELEASE : DEBUG_AS_WRITTEN,
                               .extension = weave_extension(&weaver->weave, PDB_ALWAYS),
                               .references = request->references};
    if (!assemble_in_memory(&options, &checked, weaver_relay(weaver), error) ||
        !verify_product(weaver, &checked, error))
        return false;
    bool without_pdb = request->without_pdb || weaver->weave.without_bodies;
    options.extension = weave_extension(&weaver->weave, PDB_NEVER);
    if (without_pdb && !assemble_in_memory(&options, &bare, (DiagnosticSink){0}, error))
        return false;
    report_image_losses(&weaver->compiled.module.image, request->key ? NULL : "--key",
                        &(Notices){weaver_warn, weaver});
    report_appended_data(&weaver->compiled.module.image, &(Notices){weaver_warn, weaver});
    Product *result = without_pdb ? &bare : &checked;
    if (!request->product)
        return product_save_as(result, options.output, error);
    *request->product = *result;
    *result = (Product){0};
    return true;
}

static bool run(Weaver *weaver, InlineOutcome *outcome, Error *error)
{
    const InlineRequest *request = weaver->request;
    const Compiled *compiled = &weaver->compiled;
    if (!weaver_open(weaver, error) || (request->key && !key_fits(compiled, request->key, error)) ||
        !plan(weaver, outcome, error))
        return false;
    outcome->linked = weaver->weave.linked.count;
    outcome->was_woven |= request->linked.count && !outcome->linked;
    bool changes =
        outcome->blocks || outcome->linked || request->optimised || request->without_pdb ||
        (request->optimises && metadata_disables_optimization(&compiled->module.metadata));
    return (!changes && (!request->output || file_same(request->output, request->input))) ||
           rebuild(weaver, error);
}

bool inline_weave(const InlineRequest *request, InlineOutcome *outcome, DiagnosticSink diagnostics,
                  Error *error)
{
    CLEANUP(weaver_deinit) Weaver weaver = {.request = request, .diagnostics = diagnostics};
    *outcome = (InlineOutcome){0};
    return weaver_conclude(&weaver, run(&weaver, outcome, error), error);
}

bool inline_declare(const InlineRequest *request, const char *assembly, Buffer *needed_files,
                    DiagnosticSink diagnostics, Error *error)
{
    CLEANUP(vector_deinit) Paths inputs = {0};
    VECTOR_EACH (path, &request->linked)
        VECTOR_PUSH(&inputs, *path);
    VECTOR_PUSH(&inputs, NULL);
    DeclarationRequest declarations = {assembly, needed_files};
    return assemble(&(AssembleOptions){.inputs = inputs.items,
                                       .memory = request->memory,
                                       .output = request->output,
                                       .extension = declarations_extension(&declarations),
                                       .references = request->references},
                    diagnostics, error);
}
