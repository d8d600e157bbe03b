/* Resolves, on all cores, the references to what the text itself defines.
 *
 * Most references are such, and resolving one adds no row, so their order does not matter. Whatever
 * is left here gets its token, or its error, from `resolve`. */
#include "os/workers.h"
#include "text/asm/link/linker.h"

typedef struct OwnSearch {
    const Linker *linker;
    Buffer key, blob;
} OwnSearch;

static void own_search_deinit(OwnSearch *search)
{
    buffer_deinit(&search->key);
    buffer_deinit(&search->blob);
}

/* A pool lists an enclosing type before those within it. */
static Token find_own_type(OwnSearch *search, const Reference *type)
{
    const Linker *linker = search->linker;
    const Reference *parent = type->parent;
    if (parent && (parent->kind != REFERENCE_TYPE || token_table(parent->token) != TABLE_TYPE_DEF))
        return 0;
    const Class *enclosing = parent ? linker->classes.items[token_row(parent->token) - 1] : NULL;
    const Class *class = program_find_class(linker->program, enclosing, type->name, &search->key);
    return class ? class->is.token : 0;
}

/* As resolve_signature, but fails at a type that has no token yet. */
static bool encode_signature(Span signature, Buffer *blob)
{
    blob->size = 0;
    for (const Reference *type; (type = signature_take(&signature, blob));) {
        if (type->kind != REFERENCE_TYPE || !type->token)
            return false;
        buffer_compressed(blob, coded_index_encode(CODED_TYPE_DEF_OR_REF, type->token));
    }
    return true;
}

static Token find_own_member(OwnSearch *search, const Reference *member)
{
    const Reference *owner = member->parent;
    if (!owner || owner->kind != REFERENCE_TYPE || token_table(owner->token) != TABLE_TYPE_DEF ||
        !encode_signature(member->signature, &search->blob))
        return 0;
    return (Token)map_get(
        &search->linker->members,
        member_key(&search->key, owner->token, member->name, buffer_span(&search->blob)));
}

static void resolve_classes(void *context, size_t job, size_t worker)
{
    (void)worker;
    CLEANUP(own_search_deinit) OwnSearch search = {.linker = context};
    const Map *known = &search.linker->pools.items[job]->classes;
    for (size_t i = 0; i < known->count; i++) {
        Reference *reference = known->entries[i].pointer;
        if (reference->kind == REFERENCE_TYPE && !reference->token)
            reference->token = find_own_type(&search, reference);
    }
}

static void resolve_members(void *context, size_t job, size_t worker)
{
    (void)worker;
    CLEANUP(own_search_deinit) OwnSearch search = {.linker = context};
    const Map *known = &search.linker->pools.items[job]->others;
    for (size_t i = 0; i < known->count; i++) {
        Reference *reference = known->entries[i].pointer;
        if ((reference->kind == REFERENCE_FIELD || reference->kind == REFERENCE_METHOD) &&
            !reference->token)
            reference->token = find_own_member(&search, reference);
    }
}

/* The classes have a pass of their own, since a signature may name those of another pool. */
void resolve_own_references(Linker *linker)
{
    size_t count = linker->pools.count, most = most_link_workers(linker);
    workers_run_all(&(Jobs){count, linker, resolve_classes, .most_workers = most});
    workers_run_all(&(Jobs){count, linker, resolve_members, .most_workers = most});
}
