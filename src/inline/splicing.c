/* Turns each block into splices: the places in compiled methods where the assembler inserts it. */
#include "inline/bindings.h"
#include "inline/weaver.h"

static const Placer *placer_of(const Host *host)
{
    static const Placer *const placers[] = {[LANGUAGE_CSHARP] = &csharp_placer,
                                            [LANGUAGE_BASIC] = &basic_placer,
                                            [LANGUAGE_FSHARP] = &fsharp_placer};
    return placers[host->file.language];
}

static bool find_anchor(Anchor *anchor, const HostMethod *method, const Block *block, uint32_t gap,
                        Error *error)
{
    return placer_of(method->host)->place(anchor, method, block, gap, error) &&
           anchor_check(anchor, method, error);
}

static Splice *add_splice(Weaver *weaver, const HostMethod *method, const Anchor *anchor,
                          uint32_t start, uint32_t end)
{
    VECTOR_PUSH(&weaver->weave.splices,
                (Splice){span_make(method->file->masked.data + start, end - start), method->row,
                         anchor->offset, .in_state_machine = method->kickoff,
                         .first_clause_around = anchor->first_clause_around,
                         .joins_scopes = !anchor->offset, .ends_scopes = anchor->ends_scopes});
    Splice *splice = VECTOR_LAST(&weaver->weave.splices);
    VECTOR_EACH (branch, &anchor->entering)
        VECTOR_PUSH(&splice->entering, branch->end);
    return splice;
}

/* The code that a block replaces stays in the method. The block jumps over it, to an empty
 * splice. */
static SpliceExit add_resumption(Weaver *weaver, const HostMethod *method, const Block *block,
                                 const Anchor *start)
{
    CLEANUP(anchor_deinit) Anchor anchor = {0};
    Error never_reached;
    if (block->gap == block->resume)
        return SPLICE_GOES_ON;
    if (!find_anchor(&anchor, method, block, block->resume, &never_reached))
        return SPLICE_STOPS;
    if (anchor.offset <= start->offset)
        return SPLICE_GOES_ON;
    add_splice(weaver, method, &anchor, block->end, block->end);
    return SPLICE_SKIPS;
}

static bool splice_into(Weaver *weaver, const Host *host, const Block *block, uint32_t row,
                        Error *error)
{
    CLEANUP(host_method_deinit) HostMethod method = {0};
    CLEANUP(anchor_deinit) Anchor anchor = {0};
    if (!host_method_init(&method, host, row, error) ||
        !find_anchor(&anchor, &method, block, block->gap, error))
        return false;
    SpliceExit exit = add_resumption(weaver, &method, block, &anchor);
    Splice *splice = add_splice(weaver, &method, &anchor, block->start, block->end);
    splice->exit = exit;
    bindings_find(&splice->bindings, &method, &anchor, &weaver->compiled.speller, &weaver->arena);
    return true;
}

/* A compiler may make several methods of one piece of source. */
static bool splice_block(Weaver *weaver, const Host *host, const Block *block, Error *error)
{
    const HostFile *file = &host->file;
    if (host_word(file, block->gap)->parent != host_word(file, block->resume)->parent)
        return FAIL(error, "the code that a block replaces must be whole statements");
    const Point *key = placer_of(host)->find_point(host, block, error);
    if (!key)
        return false;
    uint32_t last_method = 0;
    VECTOR_EACH (point, &host->points) {
        if (point->start != key->start || point->end != key->end || point->method == last_method)
            continue;
        last_method = point->method;
        if (!splice_into(weaver, host, block, point->method, error))
            return false;
    }
    return true;
}

static int compare_splices(const void *first, const void *second)
{
    const Splice *a = first, *b = second;
    return a->method != b->method   ? COMPARE(a->method, b->method)
           : a->offset != b->offset ? COMPARE(a->offset, b->offset)
                                    : COMPARE((uintptr_t)a->text.data, (uintptr_t)b->text.data);
}

void order_splices(Weave *weave)
{
    VECTOR_SORT(&weave->splices, compare_splices);
    VECTOR_EACH (splice, &weave->splices) {
        const Splice *end = weave->splices.items + weave->splices.count;
        for (const Splice *later = splice + 1; splice->exit == SPLICE_SKIPS && later < end;
             later++) {
            if (later->text.data == splice->text.data + splice->text.size) {
                splice->resume = (uint32_t)(later - splice);
                break;
            }
        }
    }
}

bool plan_splices(Weaver *weaver)
{
    Error error;
    if (!metadata_disables_optimization(&weaver->compiled.module.metadata)) {
        const HostFile *file = &weaver->hosts.items[0]->file;
        weaver_fail_at(weaver, file, file->blocks.items[0].directive, CODE_OF_BUILD,
                       "an optimised build has no places between statements; compile again with "
                       "-optimize-, and weave that build with --graft and this one");
        return false;
    }
    VECTOR_EACH (host, &weaver->hosts)
        VECTOR_EACH (block, &(*host)->file.blocks)
            if (!splice_block(weaver, *host, block, &error))
                weaver_fail_at(weaver, &(*host)->file, block->directive, CODE_OF_PLACE,
                               error.message);
    return !weaver->errors;
}
