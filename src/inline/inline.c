/* The assembly goes to text and back, and the assembler reads each block at its place. */
#include "asm/saving.h"
#include "dis/disassemble.h"
#include "dis/losses.h"
#include "inline/weaver.h"
#include "pe/strong_name.h"

static bool needs_pdb(const Compiled *compiled, Error *error)
{
    return pdb_is_open(&compiled->pdb) ||
           FAIL(error, "%s has %s, which tells where blocks go; compile with -debug:portable",
                compiled->module.path,
                compiled->pdb.place == PDB_MISSING ? "lost its PDB" : "no Portable PDB");
}

/* Another key would make another assembly of it. */
static bool key_fits(const Compiled *compiled, const char *path, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(buffer_deinit) Buffer public_key = {0};
    StrongNameKey key;
    if (!mapped_file_init(&file, path, error))
        return false;
    if (!strong_name_key_read(&key, file.bytes, error))
        return FAIL_WITHIN(error, "%s", path);
    strong_name_public_key(&key, &public_key);
    Span own = metadata_blob(&compiled->module.metadata, ASSEMBLY_PUBLIC_KEY, 1);
    return !own.size || span_equal(own, buffer_span(&public_key)) ||
           FAIL(error, "%s is not the key that %s was built with", path, compiled->module.path);
}

/* A compiler has no point among the lines that it passed over. */
static bool is_woven(const Weaver *weaver)
{
    VECTOR_EACH (host, &weaver->hosts) {
        VECTOR_EACH (block, &(*host)->file.blocks) {
            const Point *point = host_point_from(*host, block->directive, 0);
            if (point && point->start < block->end)
                return true;
        }
    }
    return false;
}

static bool plan_blocks(Weaver *weaver, InlineOutcome *outcome)
{
    outcome->was_woven = is_woven(weaver);
    if (outcome->was_woven || !weaver->hosts.count)
        return true;
    VECTOR_EACH (host, &weaver->hosts)
        outcome->blocks += (*host)->file.blocks.count;
    if (metadata_disables_optimization(&weaver->compiled.module.metadata))
        return plan_splices(weaver);
    const HostFile *file = &weaver->hosts.items[0]->file;
    weaver_fail_at(weaver, file, file->blocks.items[0].directive, CODE_OF_BUILD,
                   "an optimised build has no places between statements; compile with -optimize- "
                   "(-p:Optimize=false), and weave with --optimize");
    return false;
}

static void warn(void *context, const char *message)
{
    Weaver *weaver = context;
    print_like_compilers(weaver->report, weaver->request->input, 0, 0, SEVERITY_WARNING,
                         CODE_OF_BUILD, message);
}

/* The PDB is made even where none is wanted, since it has the lines of what the check finds. */
static bool rebuild(Weaver *weaver, Error *error)
{
    const InlineRequest *request = weaver->request;
    CLEANUP(buffer_deinit) Buffer text = {0}, repeated = {0};
    CLEANUP(product_deinit) Product checked = {0}, bare = {0};
    if (!disassemble(&(DisassembleOptions){.input = request->input, .in_memory = &text}, error))
        return false;
    weaver->weave.module_text = buffer_span(&text);
    AssembleOptions options = {.inputs = (const char *[]){request->input, NULL},
                               .output = request->output ? request->output : request->input,
                               .key = request->key,
                               .debug = request->optimises ? DEBUG_RELEASE : DEBUG_AS_WRITTEN,
                               .weave = &weaver->weave,
                               .references = request->references};
    if (!assemble_in_memory(&options, &checked, weaver->report, error) ||
        !verify_product(weaver, &checked, error))
        return false;
    weaver->weave.without_pdb = request->without_pdb;
    if (request->without_pdb && !assemble_in_memory(&options, &bare, &repeated, error))
        return false;
    report_image_losses(&weaver->compiled.module.image, request->key ? NULL : "--key",
                        &(Notices){warn, weaver});
    return product_save_as(request->without_pdb ? &bare : &checked, options.output, error);
}

static bool run(Weaver *weaver, InlineOutcome *outcome, Error *error)
{
    const InlineRequest *request = weaver->request;
    const Compiled *compiled = &weaver->compiled;
    if (!compiled_init(&weaver->compiled, request->input, request->references, error) ||
        !needs_pdb(compiled, error) || (request->key && !key_fits(compiled, request->key, error)) ||
        !find_sources(weaver, error) || !plan_blocks(weaver, outcome))
        return false;
    outcome->linked = weaver->weave.linked.count;
    outcome->was_woven |= request->linked.count && !outcome->linked;
    bool changes =
        outcome->blocks || outcome->linked || request->without_pdb ||
        (request->optimises && metadata_disables_optimization(&compiled->module.metadata));
    return (!changes && (!request->output || file_same(request->output, request->input))) ||
           rebuild(weaver, error);
}

bool inline_weave(const InlineRequest *request, InlineOutcome *outcome, Buffer *report,
                  Error *error)
{
    CLEANUP(weaver_deinit) Weaver weaver = {.request = request, .report = report};
    *outcome = (InlineOutcome){0};
    bool is_done = run(&weaver, outcome, error);
    if (weaver.errors)
        error_format(error, "%s has %zu error%s, so nothing was written", request->input,
                     weaver.errors, weaver.errors == 1 ? "" : "s");
    return is_done;
}

bool inline_declare(const InlineRequest *request, const char *assembly, Buffer *report,
                    Error *error)
{
    CLEANUP(vector_deinit) Paths inputs = {0};
    VECTOR_EACH (path, &request->linked)
        VECTOR_PUSH(&inputs, *path);
    VECTOR_PUSH(&inputs, NULL);
    return assemble(&(AssembleOptions){.inputs = inputs.items,
                                       .output = request->output,
                                       .declares_for = assembly,
                                       .references = request->references},
                    report, error);
}
