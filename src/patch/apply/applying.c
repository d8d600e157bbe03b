#include "patch/apply/applying.h"

#include "patch/apply/rewriting.h"
#include "patch/format/writing.h"
#include "patch/text/keys.h"
#include "patch/text/ordinals.h"

enum {
    EXCERPT_MARGIN = 3,
    LONGEST_EXCERPT = 40,
    MOST_COMPLAINTS = 20,
};

typedef enum NodeState {
    STATE_FITS,
    STATE_WAS_APPLIED,
    STATE_MAY_BE_APPLIED, /* It is as the patch would leave it, as it might also be by chance. */
    STATE_EITHER,         /* It only moves, or has only context. */
    STATE_AMBIGUOUS,
    STATE_UNFIT,
} NodeState;

/* What a patch says of a node, and how that fits. */
typedef struct NodeTrial {
    NodePatch *patch;
    OutlineNode *node; /* Null if the outline lacks it. */
    NodeListing listing;
    Fitting fittings[SIDE_COUNT];
    NodeState state;
} NodeTrial;

typedef VECTOR(NodeTrial) NodeTrials;

static void trials_deinit(NodeTrials *trials)
{
    VECTOR_EACH (trial, trials) {
        node_listing_deinit(&trial->listing);
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            fitting_deinit(&trial->fittings[side]);
    }
    vector_deinit(trials);
}

#define COMPLAIN(application, line, ...)                                                       \
    (patch_file_diagnose((application)->patch, line, (application)->diagnostics, __VA_ARGS__), \
     false)

/* Trying. */

/* Whether that side has the whole of a node, and the other nothing. */
static bool is_only_on_side(const NodePatch *patch, PatchSide side)
{
    const Hunk *hunk = patch->hunks.items;
    return patch->hunks.count == 1 && !hunk->sides[side_opposite(side)].count &&
           span_starts_with(hunk->sides[side].items[0].text, span_trim(key_directive(patch->key)));
}

static Span with_tags(const Application *application, OutlineNode *node, Span text)
{
    CLEANUP(buffer_deinit) Buffer tagged = {0};
    ordinals_hide(application->outline, node, &tagged, text);
    return arena_copy(&application->patch->arena, buffer_span(&tagged));
}

/* A patch that was written by hand may have the ordinals of this very build. Those of a class
 * within another are found through the outer one. */
static OutlineNode *find_node(const Application *application, Span *key)
{
    Outline *outline = application->outline;
    OutlineNode *node = outline_find(outline, *key);
    OutlineNode *scope = node ? NULL : outline_find_nearest(outline, *key);
    if (scope)
        *key = with_tags(application, scope, *key);
    return node ? node : outline_find(outline, *key);
}

static void prepare_statements(const Application *application, NodePatch *patch)
{
    OutlineNode *scope = outline_find_nearest(application->outline, patch->key);
    VECTOR_EACH (hunk, &patch->hunks)
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            VECTOR_EACH (statement, &hunk->sides[side]) {
                statement_hide_ordinals(statement, application->outline, scope,
                                        &application->patch->arena);
                statement_abstract(statement, application->patch->is_exact,
                                   &application->patch->arena);
            }
}

static bool fits(const NodeTrial *trial, PatchSide side)
{
    if (is_only_on_side(trial->patch, side_opposite(side)))
        return !trial->node;
    return trial->node && trial->fittings[side].all_fit &&
           (!is_only_on_side(trial->patch, side) ||
            trial->patch->hunks.items[0].sides[side].count == trial->listing.statements.count);
}

/* A hunk with context on one side only still fits after it has added its lines. */
static bool has_added_its_lines(const NodeTrial *trial)
{
    bool has_added = false;
    for (size_t i = 0; i < trial->patch->hunks.count; i++) {
        const IlStatements *sides = trial->patch->hunks.items[i].sides;
        size_t older = trial->fittings[SIDE_OLD].places.items[i].start;
        size_t newer = trial->fittings[SIDE_NEW].places.items[i].start;
        if (older < newer || older + sides[SIDE_OLD].count > newer + sides[SIDE_NEW].count)
            return false;
        has_added |= sides[SIDE_NEW].count > sides[SIDE_OLD].count;
    }
    return has_added;
}

/* That something is absent proves nothing, and nor does a line without its context. */
static bool is_proof_of_change(const Hunk *hunk, bool fits_old)
{
    const IlStatements *older = &hunk->sides[SIDE_OLD], *newer = &hunk->sides[SIDE_NEW];
    if (!older->count || !newer->count)
        return newer->count;
    bool has_start = older->items[0].line == newer->items[0].line;
    bool has_end = VECTOR_LAST(older)->line == VECTOR_LAST(newer)->line;
    size_t added = newer->count;
    for (size_t i = 0, at = 0; i < newer->count; i++) {
        while (at + 1 < older->count && older->items[at].line < newer->items[i].line)
            at++;
        added -= older->items[at].line == newer->items[i].line;
    }
    bool has_change = added || older->count > newer->count;
    return has_change && ((has_start && has_end) || (!fits_old && added && added < newer->count));
}

static NodeState state_of(const NodeTrial *trial)
{
    bool fits_old = fits(trial, SIDE_OLD), fits_new = fits(trial, SIDE_NEW);
    if (fits_old && !trial->patch->hunks.count)
        return STATE_EITHER;
    if (!fits_new || (fits_old && !has_added_its_lines(trial)))
        return fits_old ? STATE_FITS : STATE_UNFIT;
    VECTOR_EACH (hunk, &trial->patch->hunks)
        if (is_proof_of_change(hunk, fits_old))
            return STATE_WAS_APPLIED;
    return STATE_MAY_BE_APPLIED;
}

/* Lambdas are named by their order. Once their method has gained or lost one, the name may have
 * passed to another, so the hunks must tell them apart. */
static bool fits_another_lambda(const Application *application, const NodeTrial *trial)
{
    CLEANUP(vector_deinit) OutlineNodes lambdas = {0};
    ordinals_list_lambdas(application->outline, trial->node, &lambdas);
    uint32_t expected = trial->patch->lambda_counts[SIDE_OLD];
    bool is_found = false;
    for (size_t i = 0; i < lambdas.count && expected && expected != lambdas.count; i++) {
        CLEANUP(node_listing_deinit) NodeListing listing = {0};
        CLEANUP(fitting_deinit) Fitting fitting = {0};
        listing_init(&listing, application->outline, lambdas.items[i]);
        if (listing.statements.count &&
            trial->listing.statements.count) /* Its head has its name. */
            listing.statements.items[0].hash = trial->listing.statements.items[0].hash;
        fitting_init(&fitting, &trial->patch->hunks, SIDE_OLD, &listing);
        is_found |= lambdas.items[i] != trial->node && fitting.all_fit;
    }
    return is_found;
}

static void try_node(const Application *application, NodeTrial *trial)
{
    NodePatch *patch = trial->patch;
    trial->node = find_node(application, &patch->key);
    prepare_statements(application, patch);
    if (trial->node)
        listing_init(&trial->listing, application->outline, trial->node);
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        fitting_init(&trial->fittings[side], &patch->hunks, side, &trial->listing);
    trial->state = state_of(trial);
    if (trial->state == STATE_FITS && trial->node && fits_another_lambda(application, trial))
        trial->state = STATE_AMBIGUOUS;
}

/* Complaining. */

static void show_statements(const Application *application, const NodeTrial *trial, size_t start,
                            size_t count)
{
    const IlStatements *statements = &trial->listing.statements;
    size_t end =
        MINIMUM(start + MINIMUM(count, LONGEST_EXCERPT) + EXCERPT_MARGIN, statements->count);
    buffer_format(application->excerpts, "%s now has:\n", trial->node->key);
    for (size_t i = start - MINIMUM(start, EXCERPT_MARGIN); i < end; i++)
        patch_write_statement(application->excerpts, &statements->items[i], 2);
}

/* The text of a key up to its parameters, without its result's type. */
static Span name_in_key(Span key)
{
    Span name = span_skip(key, text_find_unquoted(key, "::"));
    return span_make(name.data, text_find_unquoted(name, "("));
}

static void complain_of_absence(const Application *application, const NodePatch *patch)
{
    patch_file_diagnose(application->patch, patch->line, application->diagnostics,
                        "the assembly has no %.*s", SPAN_ARGS(patch->key));
    const OutlineNode *parent = outline_find_parent(application->outline, patch->key);
    if (parent && name_in_key(patch->key).size)
        OUTLINE_CHILDREN (sibling, parent)
            if (span_equal(name_in_key(span_of(sibling->key)), name_in_key(patch->key)))
                buffer_format(application->excerpts, "It has %s\n", sibling->key);
}

static void complain_of_hunks(const Application *application, const NodeTrial *trial)
{
    static const char *const reasons[] = {
        [FITS_NOWHERE] = "this hunk does not fit",
        [FITS_OFTEN] = "this hunk needs more context, since it fits more than once in",
        [FITS_WITH_OTHER_NAMES] = "this hunk's labels or locals are not the earlier hunks' in",
    };
    for (size_t i = 0; i < trial->patch->hunks.count; i++) {
        const Hunk *hunk = &trial->patch->hunks.items[i];
        HunkFit fit = trial->fittings[SIDE_OLD].places.items[i].fit;
        if (fit == FITS_ONCE)
            continue;
        patch_file_diagnose(application->patch, hunk->line, application->diagnostics, "%s %s",
                            reasons[fit], trial->node->key);
        show_statements(application, trial,
                        statements_nearest_place(&hunk->sides[SIDE_OLD], &trial->listing),
                        hunk->sides[SIDE_OLD].count);
    }
}

/* Null if the hunks themselves are at fault. */
static const char *reason_against(const NodeTrial *trial)
{
    if (trial->state == STATE_WAS_APPLIED)
        return "the patch is applied to this member, but not to all the others:";
    if (trial->state == STATE_AMBIGUOUS)
        return "its method now has other lambdas, and the hunks fit one of those as well as";
    if (is_only_on_side(trial->patch, SIDE_NEW))
        return "the assembly already has another";
    if (!trial->fittings[SIDE_OLD].all_fit)
        return NULL;
    return trial->state == STATE_UNFIT ? "the patch removes only a part of"
                                       : "the lines that the patch adds already stand there in";
}

static void complain(const Application *application, const NodeTrial *trial)
{
    const NodePatch *patch = trial->patch;
    if (!trial->node) {
        complain_of_absence(application, patch);
    } else if (reason_against(trial)) {
        patch_file_diagnose(application->patch, patch->line, application->diagnostics, "%s %.*s",
                            reason_against(trial), SPAN_ARGS(patch->key));
        if (trial->state != STATE_WAS_APPLIED)
            show_statements(application, trial, 0, LONGEST_EXCERPT);
    } else {
        complain_of_hunks(application, trial);
    }
}

/* Changing. */

static bool change_node(const Application *application, NodeTrial *trial)
{
    Outline *outline = application->outline;
    const NodePatch *patch = trial->patch;
    if (is_only_on_side(patch, SIDE_OLD)) {
        outline_remove(trial->node);
        return true;
    }
    OutlineNode *parent = outline_find_parent(outline, patch->key);
    if (!parent)
        return COMPLAIN(application, patch->line, "the assembly has no class for %.*s",
                        SPAN_ARGS(patch->key));
    trial->node = trial->node ? trial->node : outline_add(outline, parent, patch->key);
    NodeRewrite rewrite = {outline, trial->node, &trial->listing, patch,
                           &trial->fittings[SIDE_OLD]};
    uint32_t line;
    Error error;
    return node_rewrite(&rewrite, &line, &error) ||
           COMPLAIN(application, line, "%s", error.message);
}

static bool check_emptied(const Application *application, const NodeTrial *trial)
{
    OutlineNode *left = is_only_on_side(trial->patch, SIDE_OLD) ? trial->node->first_child : NULL;
    return !left ||
           COMPLAIN(application, trial->patch->line, "the patch removes this class, but not its %s",
                    outline_key(application->outline, left));
}

/* A member can take its place once the one that it is to follow has taken its own. */
static bool try_move(const Application *application, const NodeTrial *trial, Map *waiting)
{
    Span key = trial->patch->positions[SIDE_NEW];
    OutlineNode *after = key.size ? find_node(application, &key) : NULL;
    if (key.size && (!after || after->is_removed || after->parent != trial->node->parent ||
                     map_get(waiting, MAP_KEY(after))))
        return false;
    outline_move(trial->node, after);
    map_put(waiting, MAP_KEY(trial->node), false);
    return true;
}

static bool move_nodes(const Application *application, const NodeTrials *trials)
{
    CLEANUP(map_deinit) Map waiting = {0};
    CLEANUP(vector_deinit) VECTOR(const NodeTrial *) pending = {0};
    VECTOR_EACH (trial, trials)
        if (trial->patch->has_position[SIDE_NEW] && !is_only_on_side(trial->patch, SIDE_OLD)) {
            map_put(&waiting, MAP_KEY(trial->node), true);
            VECTOR_PUSH(&pending, trial);
        }
    for (size_t before = 0; pending.count != before;) {
        before = pending.count;
        VECTOR_REMOVE_IF(trial, &pending, try_move(application, *trial, &waiting));
    }
    return !pending.count || COMPLAIN(application, pending.items[0]->patch->line,
                                      "the class has no %.*s for this member to follow",
                                      SPAN_ARGS(pending.items[0]->patch->positions[SIDE_NEW]));
}

static bool change_all(const Application *application, NodeTrials *trials)
{
    VECTOR_EACH (trial, trials)
        if (!change_node(application, trial))
            return false;
    VECTOR_EACH (trial, trials)
        if (!check_emptied(application, trial))
            return false;
    VECTOR_EACH (trial, trials)
        if (trial->node->kind == OUTLINE_FIELD && trial->node->token)
            outline_release_data(application->outline, trial->node);
    return move_nodes(application, trials);
}

PatchOutcome section_apply(const Application *application)
{
    CLEANUP(trials_deinit) NodeTrials trials = {0};
    size_t counts[STATE_UNFIT + 1] = {0}, complaints = 0;
    VECTOR_EACH (patch, &application->section->nodes) {
        VECTOR_PUSH(&trials, (NodeTrial){.patch = patch});
        try_node(application, VECTOR_LAST(&trials));
        counts[VECTOR_LAST(&trials)->state]++;
    }
    size_t unfit = counts[STATE_UNFIT] + counts[STATE_AMBIGUOUS];
    if (counts[STATE_WAS_APPLIED] && !counts[STATE_FITS] && !unfit)
        return PATCH_WAS_APPLIED;
    if (counts[STATE_FITS] + counts[STATE_EITHER] == trials.count)
        return change_all(application, &trials) ? PATCH_APPLIED : PATCH_DOES_NOT_FIT;
    VECTOR_EACH (trial, &trials)
        if ((unfit ? trial->state >= STATE_AMBIGUOUS
                   : trial->state == STATE_WAS_APPLIED || trial->state == STATE_MAY_BE_APPLIED) &&
            complaints++ < MOST_COMPLAINTS)
            complain(application, trial);
    if (!unfit && !counts[STATE_FITS])
        buffer_text(application->excerpts,
                    "The patch may be already applied, but it has too little context to tell.\n");
    return PATCH_DOES_NOT_FIT;
}
