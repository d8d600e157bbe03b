#include "debug/rewriting/exact.h"

#include "base/path.h"

enum {
    /* The debugging library takes a larger one for damaged, and leaves its frames out of the stack.
     */
    LARGEST_REWRITTEN_BODY = 100000
};

void exact_reset(Exact *exact)
{
    VECTOR_EACH (rewrite, &exact->rewrites) {
        typing_deinit(&(*rewrite)->typing);
        spill_deinit(&(*rewrite)->spill);
    }
    if (exact->references)
        references_destroy(exact->references);
    thread_stacks_deinit(&exact->stacks);
    vector_deinit(&exact->rewrites);
    vector_deinit(&exact->queue);
    vector_deinit(&exact->sent);
    map_deinit(&exact->by_method);
    arena_deinit(&exact->arena);
    *exact = (Exact){.mode = exact->mode, .modules = exact->modules};
}

static Span folder_of(const DebugModule *module)
{
    Span path = span_of(module->module.path);
    return span_make(path.data, path.size - path_name(path).size);
}

static bool is_first_in_folder(const Exact *exact, const DebugModule *module)
{
    DebugModule *const *first = exact->modules->items;
    while ((*first)->origin != MODULE_FROM_FILE ||
           !span_equal(folder_of(*first), folder_of(module)))
        first++;
    return *first == module;
}

/* A type may be in an assembly that is not loaded yet: beside a user's module, or in the framework,
 * whose core library comes first. */
References *exact_references(Exact *exact)
{
    if (!exact->references)
        exact->references = references_create();
    VECTOR_EACH (each, exact->modules) {
        const DebugModule *module = *each;
        if (module->id <= exact->last_lent || module->origin == MODULE_EMITTED)
            continue;
        exact->last_lent = module->id;
        references_lend(exact->references, debug_module_metadata(module));
        if (module->origin == MODULE_FROM_FILE && is_first_in_folder(exact, module))
            references_add_folder_of(exact->references, module->module.path);
        if (module->origin == MODULE_FROM_FILE && module->module.image.entry_point)
            references_add_input(exact->references, module->module.path);
    }
    return exact->references;
}

static void renew_references(Exact *exact)
{
    references_destroy(exact->references);
    exact->references = NULL;
    exact->last_lent = 0;
    exact->has_run_on = false;
    VECTOR_EACH (rewrite, &exact->rewrites)
        (*rewrite)->typing.types.references = exact_references(exact);
}

Typing exact_typing(Exact *exact, const DebugModule *module)
{
    if (exact->has_run_on)
        renew_references(exact);
    return (Typing){
        .types = {debug_module_metadata(module), .references = exact_references(exact)}};
}

bool exact_spill(Typing *typing, Place place, Spill *spill, Error *error)
{
    if (place_why_no_breakpoint(place))
        return FAIL(error, "%s", place_why_no_breakpoint(place));
    Span body = module_body_bytes(&place.module->module, place.method);
    if (!body.size)
        return FAIL(error, "it has no IL");
    return spill_method(spill, typing, place.method, body, error) &&
           (spill->body.size <= LARGEST_REWRITTEN_BODY ||
            FAIL(error, "it would grow past %d bytes of IL", LARGEST_REWRITTEN_BODY));
}

static Rewrite **entry_of(Exact *exact, const DebugModule *module, uint32_t method)
{
    uint32_t key[] = {module->id, method};
    return (Rewrite **)&map_insert(&exact->by_method, MAP_KEY(key))->pointer;
}

Rewrite *exact_rewrite(Exact *exact, Place place)
{
    Rewrite **entry = entry_of(exact, place.module, place.method);
    if (*entry)
        return *entry;
    Rewrite *rewrite = *entry = ARENA_NEW(&exact->arena, Rewrite, 1);
    VECTOR_PUSH(&exact->rewrites, rewrite);
    Error error;
    if (place.module->origin == MODULE_EMITTED) {
        rewrite->refusal = "the runtime rewrites no module that is emitted";
    } else if (place.method) {
        rewrite->typing = exact_typing(exact, place.module);
        if (!exact_spill(&rewrite->typing, place, &rewrite->spill, &error))
            rewrite->refusal = arena_string(&exact->arena, span_of(error.message));
    }
    return rewrite;
}

static Rewrite *whole_module(Exact *exact, DebugModule *module)
{
    return exact_rewrite(exact, (Place){module, 0, 0});
}

const char *exact_obstacle(Exact *exact, Place place)
{
    if (*exact->mode == EXACT_OFF)
        return "exact debugging is off";
    const char *refusal =
        exact->refusal ? exact->refusal : whole_module(exact, place.module)->refusal;
    return refusal ? refusal : exact_rewrite(exact, place)->refusal;
}

bool exact_is_wanted(Exact *exact, Place place)
{
    return whole_module(exact, place.module)->is_wanted || exact_rewrite(exact, place)->is_wanted;
}

void exact_want(Exact *exact, Place place)
{
    if (exact_obstacle(exact, place) || exact_is_wanted(exact, place))
        return;
    exact_rewrite(exact, place)->is_wanted = true;
    VECTOR_PUSH(&exact->queue, place);
}

void exact_want_again(Exact *exact, Place place)
{
    if (!places_have_method(&exact->queue, place))
        VECTOR_PUSH(&exact->queue, place);
}

static bool has_il_for_source(const DebugModule *module)
{
    const Metadata *pdb = &module->pdb.metadata;
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT))
        if (known_guid_of(metadata_guid(pdb, DOCUMENT_LANGUAGE, document)) != GUID_IL)
            return false;
    return pdb->rows[TABLE_DOCUMENT];
}

void exact_enter_module(Exact *exact, DebugModule *module, bool counts_as_users)
{
    if (has_il_for_source(module) || (*exact->mode == EXACT_ALL && counts_as_users))
        exact_want(exact, (Place){module, 0, 0});
}

/* `references` borrows the module's metadata, so it is renewed. */
void exact_leave_module(Exact *exact, const DebugModule *module)
{
    VECTOR_REMOVE_IF(place, &exact->queue, place->module == module);
    VECTOR_REMOVE_IF(place, &exact->sent, place->module == module);
    if (module->id <= exact->last_lent)
        renew_references(exact);
}

void exact_refuse_module(Exact *exact, DebugModule *module, const char *reason)
{
    whole_module(exact, module)->refusal = arena_string(&exact->arena, span_of(reason));
}
