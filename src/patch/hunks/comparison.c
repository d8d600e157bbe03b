#include "patch/hunks/comparison.h"

#include "base/alignment.h"
#include "base/digest.h"

/* What is known of each label or each local of one listing. A label is known by the index of its
 * statement, and a local by its slot. */
typedef struct NameState {
    uint32_t partner; /* On the other side; or NO_PARTNER. */
    bool is_used, is_declared;
    Span name; /* In the comparison. */
} NameState;

typedef struct Comparer {
    Comparison *comparison;
    Alignment alignment;
    NameState *names[SIDE_COUNT][NAME_KIND_COUNT];
    size_t counts[SIDE_COUNT][NAME_KIND_COUNT];
} Comparer;

static const IlStatements *statements_of(const Comparer *comparer, PatchSide side)
{
    return &comparer->comparison->listings[side]->statements;
}

/* NO_PARTNER for a name that nothing defines. */
static uint32_t place_used(const Comparer *comparer, PatchSide side, const IlStatement *statement,
                           uint32_t index)
{
    return listing_place_of(comparer->comparison->listings[side], statement->name_kind,
                            statement->names[index]);
}

static void find_names(Comparer *comparer, PatchSide side)
{
    const NodeListing *listing = comparer->comparison->listings[side];
    comparer->counts[side][NAMES_LABELS] = listing->statements.count;
    comparer->counts[side][NAMES_LOCALS] = listing->locals.count;
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        size_t count = comparer->counts[side][kind];
        comparer->names[side][kind] = ARENA_NEW(&comparer->comparison->arena, NameState, count + 1);
        for (size_t i = 0; i < count; i++)
            comparer->names[side][kind][i].partner = NO_PARTNER;
    }
    VECTOR_EACH (statement, &listing->statements)
        for (uint32_t i = 0; i < statement->name_count; i++)
            if (place_used(comparer, side, statement, i) != NO_PARTNER)
                comparer
                    ->names[side][statement->name_kind][place_used(comparer, side, statement, i)]
                    .is_used = true;
}

/* Locals of different types never correspond. A name that nothing defines is like any other text.
 */
static void list_hashes(const Comparer *comparer, PatchSide side, ItemHashes *hashes)
{
    const DeclaredLocal *locals = comparer->comparison->listings[side]->locals.items;
    VECTOR_EACH (statement, statements_of(comparer, side)) {
        uint64_t hash = statement->hash;
        for (uint32_t i = 0; i < statement->name_count; i++) {
            uint32_t place = place_used(comparer, side, statement, i);
            if (place == NO_PARTNER)
                hash = hash_bytes(hash, statement->names[i]);
            else if (statement->name_kind == NAMES_LOCALS)
                hash = hash_bytes(hash + locals[place].is_zeroed, locals[place].type);
        }
        VECTOR_PUSH(hashes, hash);
    }
}

/* Pairing the names. Each pair of aligned statements votes for pairing those that it uses. */

typedef struct NamePair {
    uint32_t kind, places[SIDE_COUNT];
} NamePair;

typedef struct NameVote {
    NamePair pair;
    uint64_t weight;
} NameVote;

static NamePair pair_used(const Comparer *comparer, uint32_t older, uint32_t index)
{
    const IlStatement *before = &statements_of(comparer, SIDE_OLD)->items[older];
    const IlStatement *after =
        &statements_of(comparer, SIDE_NEW)->items[comparer->alignment.of_old.items[older]];
    return (NamePair){before->name_kind,
                      {place_used(comparer, SIDE_OLD, before, index),
                       place_used(comparer, SIDE_NEW, after, index)}};
}

static uint32_t aligned_name_count(const Comparer *comparer, uint32_t older)
{
    return comparer->alignment.of_old.items[older] == NO_PARTNER
               ? 0
               : statements_of(comparer, SIDE_OLD)->items[older].name_count;
}

static NameState *state_of(const Comparer *comparer, NamePair pair, PatchSide side)
{
    return &comparer->names[side][pair.kind][pair.places[side]];
}

static bool are_labels_aligned(const Comparer *comparer, NamePair pair)
{
    return comparer->alignment.of_old.items[pair.places[SIDE_OLD]] == pair.places[SIDE_NEW];
}

static int compare_votes(const void *a, const void *b)
{
    return COMPARE(((const NameVote *)b)->weight, ((const NameVote *)a)->weight);
}

static void pair_if_free(const Comparer *comparer, NamePair pair)
{
    NameState *older = state_of(comparer, pair, SIDE_OLD),
              *newer = state_of(comparer, pair, SIDE_NEW);
    if (older->partner != NO_PARTNER || newer->partner != NO_PARTNER)
        return;
    older->partner = pair.places[SIDE_NEW];
    newer->partner = pair.places[SIDE_OLD];
}

/* Labels that stand on aligned statements outweigh any others. */
static void pair_by_votes(const Comparer *comparer)
{
    CLEANUP(map_deinit) Map tally = {0};
    for (uint32_t older = 0; older < comparer->alignment.of_old.count; older++)
        for (uint32_t i = 0; i < aligned_name_count(comparer, older); i++) {
            NamePair pair = pair_used(comparer, older, i);
            if (pair.places[SIDE_OLD] != NO_PARTNER && pair.places[SIDE_NEW] != NO_PARTNER)
                map_insert(&tally, MAP_KEY(pair))->value +=
                    pair.kind == NAMES_LABELS && are_labels_aligned(comparer, pair) ? UINT32_MAX
                                                                                    : 1;
        }
    CLEANUP(vector_deinit) VECTOR(NameVote) votes = {0};
    for (size_t i = 0; i < tally.count; i++) {
        VECTOR_PUSH(&votes, (NameVote){.weight = tally.entries[i].value});
        memcpy(&VECTOR_LAST(&votes)->pair, tally.entries[i].key, sizeof(NamePair));
    }
    VECTOR_SORT(&votes, compare_votes);
    VECTOR_EACH (vote, &votes)
        pair_if_free(comparer, vote->pair);
}

/* A statement has changed if it uses a name that is paired otherwise, or if its label has moved. */
static void part_unlike(Comparer *comparer)
{
    Alignment *alignment = &comparer->alignment;
    for (uint32_t older = 0; older < alignment->of_old.count; older++)
        for (uint32_t i = 0; i < aligned_name_count(comparer, older); i++) {
            NamePair pair = pair_used(comparer, older, i);
            if (pair.places[SIDE_OLD] != NO_PARTNER &&
                state_of(comparer, pair, SIDE_OLD)->partner != pair.places[SIDE_NEW])
                alignment_part_old(alignment, older);
        }
    for (uint32_t older = 0; older < alignment->of_old.count; older++) {
        uint32_t newer = comparer->names[SIDE_OLD][NAMES_LABELS][older].partner;
        if (newer != NO_PARTNER && newer != alignment->of_old.items[older]) {
            alignment_part_old(alignment, older);
            alignment_part_new(alignment, newer);
        }
    }
}

/* A statement that is kept has one label for both sides, even if only one of them refers to it. */
static void pair_kept_labels(const Comparer *comparer)
{
    for (uint32_t older = 0; older < comparer->alignment.of_old.count; older++) {
        NamePair pair = {NAMES_LABELS, {older, comparer->alignment.of_old.items[older]}};
        if (pair.places[SIDE_NEW] == NO_PARTNER)
            continue;
        pair_if_free(comparer, pair);
        state_of(comparer, pair, SIDE_OLD)->is_used |= state_of(comparer, pair, SIDE_NEW)->is_used;
    }
}

/* Naming them. */

static Span free_local_name(const Comparer *comparer, Span name, size_t slot)
{
    const NodeListing *const *listings = comparer->comparison->listings;
    for (size_t number = slot;
         listing_place_of(listings[SIDE_OLD], NAMES_LOCALS, name) != NO_PARTNER;
         number += listings[SIDE_NEW]->locals.count)
        name = span_of(arena_format(&comparer->comparison->arena, "N_%zu", number));
    return name;
}

static void give_names(const Comparer *comparer, NameKind kind)
{
    unsigned labels = 0;
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < comparer->counts[side][kind]; i++) {
            NameState *state = &comparer->names[side][kind][i];
            const DeclaredLocal *locals = comparer->comparison->listings[side]->locals.items;
            if (side == SIDE_NEW && state->partner != NO_PARTNER)
                state->name = comparer->names[SIDE_OLD][kind][state->partner].name;
            else if (kind == NAMES_LABELS && state->is_used)
                state->name = span_of(arena_format(&comparer->comparison->arena, "L%u", ++labels));
            else if (kind == NAMES_LOCALS)
                state->name = side == SIDE_OLD ? locals[i].name
                                               : free_local_name(comparer, locals[i].name, i);
        }
}

/* Merging. */

static void add_line(Comparison *comparison, ComparedLine line)
{
    VECTOR_PUSH(&comparison->lines, line);
    comparison->removed += line.sign == SIGN_REMOVED;
    comparison->added += line.sign == SIGN_ADDED;
}

static void declare_if_unpaired(const Comparer *comparer, PatchSide side, uint32_t slot,
                                LineSign sign)
{
    Comparison *comparison = comparer->comparison;
    NameState *state = &comparer->names[side][NAMES_LOCALS][slot];
    if (state->partner != NO_PARTNER || state->is_declared)
        return;
    state->is_declared = true;
    DeclaredLocal local = comparison->listings[side]->locals.items[slot];
    local.name = state->name;
    CLEANUP(buffer_deinit) Buffer text = {0};
    locals_spell(&text, &local, 1);
    IlStatement declaration = {.text = arena_copy(&comparison->arena, buffer_span(&text))};
    add_line(comparison, (ComparedLine){sign, declaration, .declares_local = true});
}

static void add_statement(const Comparer *comparer, PatchSide side, size_t index, LineSign sign)
{
    const IlStatement *original = &statements_of(comparer, side)->items[index];
    IlStatement renamed = *original;
    renamed.label = comparer->names[side][NAMES_LABELS][index].name;
    renamed.names = ARENA_NEW(&comparer->comparison->arena, Span, renamed.name_count);
    for (uint32_t i = 0; i < renamed.name_count; i++) {
        uint32_t place = place_used(comparer, side, original, i);
        renamed.names[i] = place == NO_PARTNER
                               ? original->names[i]
                               : comparer->names[side][renamed.name_kind][place].name;
        if (place != NO_PARTNER && renamed.name_kind == NAMES_LOCALS)
            declare_if_unpaired(comparer, side, place, sign);
    }
    add_line(comparer->comparison, (ComparedLine){sign, renamed, false});
}

static void merge(const Comparer *comparer)
{
    const Alignment *alignment = &comparer->alignment;
    for (size_t older = 0, newer = 0;
         older < alignment->of_old.count || newer < alignment->of_new.count;) {
        if (older < alignment->of_old.count && alignment->of_old.items[older] == NO_PARTNER) {
            add_statement(comparer, SIDE_OLD, older++, SIGN_REMOVED);
        } else if (alignment->of_new.items[newer] == NO_PARTNER) {
            add_statement(comparer, SIDE_NEW, newer++, SIGN_ADDED);
        } else {
            add_statement(comparer, SIDE_OLD, older++, SIGN_KEPT);
            newer++;
        }
    }
}

void comparison_init(Comparison *comparison, const NodeListing *older, const NodeListing *newer)
{
    *comparison = (Comparison){.listings = {older, newer}};
    Comparer comparer = {.comparison = comparison};
    CLEANUP(vector_deinit) ItemHashes old_hashes = {0}, new_hashes = {0};
    find_names(&comparer, SIDE_OLD);
    find_names(&comparer, SIDE_NEW);
    list_hashes(&comparer, SIDE_OLD, &old_hashes);
    list_hashes(&comparer, SIDE_NEW, &new_hashes);
    alignment_init(&comparer.alignment, &old_hashes, &new_hashes);
    pair_by_votes(&comparer);
    part_unlike(&comparer);
    pair_kept_labels(&comparer);
    give_names(&comparer, NAMES_LABELS);
    give_names(&comparer, NAMES_LOCALS);
    merge(&comparer);
    alignment_deinit(&comparer.alignment);
}

void comparison_deinit(Comparison *comparison)
{
    vector_deinit(&comparison->lines);
    arena_deinit(&comparison->arena);
}
