/* Blocks are placed in an unoptimised build, which has the locals and the gaps between statements.
 * The methods that hold them are then grafted into an optimised build of the same sources. */
#include "inline/weaver.h"

static bool is_marker(const Metadata *metadata, const Instruction *instruction)
{
    const Span text = SPAN(MARKER_TEXT);
    Span units;
    if (instruction->opcode != OP_LDSTR ||
        !metadata_user_string(metadata, (Token)instruction->operand, &units) ||
        units.size != text.size * sizeof(uint16_t))
        return false;
    for (size_t i = 0; i < text.size; i++)
        if (load_u16(units.data + i * sizeof(uint16_t)) != text.data[i])
            return false;
    return true;
}

static bool holds_marker(const Module *module, uint32_t method)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Instruction instruction;
    Error ignored;
    if (method_body_read(&body, module_body_bytes(module, method), &ignored))
        for (Cursor code = cursor_over(body.code);
             cursor_remaining(&code) && instruction_decode(&code, &instruction, &ignored);)
            if (is_marker(&module->metadata, &instruction))
                return true;
    return false;
}

/* F# moves code between methods when it optimises. The markers show where each block ended up. */
static bool want_marked(MemberList *wanted, const GraftMembers *members, Error *error)
{
    const Module *base = members->modules[BUILD_BASE];
    size_t with_blocks = wanted->count;
    ROWS_EACH (method, metadata_all(&base->metadata, TABLE_METHOD))
        if (holds_marker(base, method))
            VECTOR_PUSH(wanted,
                        members_find(members, BUILD_BASE, token_make(TABLE_METHOD, method)));
    if (wanted->count > with_blocks)
        return true;
    VECTOR_EACH (member, wanted)
        if (member_is_paired(*member))
            return FAIL(error,
                        "F# may have copied `%.*s` into its callers in %s, without its block; "
                        "compile that build with the arguments that --prepare gives",
                        SPAN_ARGS((*member)->name), base->path);
    return true;
}

/* Compares the hashes of the source files, which only the PDBs have. A generator's files are
 * embedded, and may differ from one run to the next, as by a date. */
static bool check_same_sources(const Weaver *weaver, Error *error)
{
    const Metadata *own = &weaver->compiled.pdb.metadata, *other = &weaver->optimised.pdb.metadata;
    if (!pdb_is_open(&weaver->optimised.pdb))
        return FAIL(error, "%s has no PDB, which tells what it was built from",
                    weaver->request->optimised);
    CLEANUP(map_deinit) Map hashes = {0};
    ROWS_EACH (document, metadata_all(other, TABLE_DOCUMENT))
        map_put(&hashes, metadata_blob(other, DOCUMENT_HASH, document), true);
    ROWS_EACH (document, metadata_all(own, TABLE_DOCUMENT))
        if (!map_get(&hashes, metadata_blob(own, DOCUMENT_HASH, document)) &&
            !document_is_embedded(&weaver->compiled.pdb, document))
            return FAIL(error, "%s and %s were not built from the same source files",
                        weaver->request->optimised, weaver->request->input);
    return true;
}

bool plan_graft(Weaver *weaver, Error *error)
{
    const InlineRequest *request = weaver->request;
    CLEANUP(members_deinit) GraftMembers members = {0};
    CLEANUP(vector_deinit) MemberList wanted = {0};
    if (!compiled_init(&weaver->optimised, request->memory, request->optimised, request->references,
                       error) ||
        !members_init(&members, &weaver->optimised.module, &weaver->compiled.module, error) ||
        !members_compare_sources(&members, &weaver->optimised.pdb, &weaver->compiled.pdb, error))
        return false;
    VECTOR_EACH (splice, &weaver->weave.splices)
        VECTOR_PUSH(&wanted,
                    members_find(&members, BUILD_DONOR, token_make(TABLE_METHOD, splice->method)));
    if (!(weaver_has_fsharp(weaver) ? want_marked(&wanted, &members, error)
                                    : check_same_sources(weaver, error)))
        return false;
    graft_plan(&weaver->graft, &members, &wanted);
    weaver->weave.graft = &weaver->graft;
    return true;
}
