#include "patch/diff.h"

#include "base/alignment.h"
#include "base/digest.h"
#include "format/metadata/flags.h"
#include "patch/format/writing.h"
#include "patch/text/keys.h"
#include "patch/text/ordinals.h"

/* A line of the list of members. */
typedef struct MemberTally {
    bool is_on_side[SIDE_COUNT];
    size_t removed, added;
} MemberTally;

typedef struct Differ {
    const DiffOptions *options;
    Outline outlines[SIDE_COUNT];
    Buffer *text;
    Map tallies;   /* By key. */
    Map positions; /* From a node that needs one to its position, as patch_write_node takes it. */
    Arena arena;
} Differ;

/* A node and its counterpart, of which one may be null. */
typedef struct NodePair {
    OutlineNode *nodes[SIDE_COUNT];
} NodePair;

static void differ_deinit(Differ *differ)
{
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        outline_deinit(&differ->outlines[side]);
    map_deinit(&differ->tallies);
    map_deinit(&differ->positions);
    arena_deinit(&differ->arena);
}

static OutlineNode *counterpart(Differ *differ, PatchSide side, OutlineNode *node)
{
    return outline_find(&differ->outlines[side_opposite(side)],
                        span_of(outline_key(&differ->outlines[side], node)));
}

/* Order. */

/* That of instance fields decides layout, that of properties serialisation, and that of virtual
 * methods and an interface's their slots. */
static bool is_ordered(const Outline *outline, const OutlineNode *node, OutlineKind kind)
{
    const Metadata *metadata = &outline->module.metadata;
    uint32_t row = token_row(node->token);
    if (node->kind != kind || outline->is_exact || kind == OUTLINE_PROPERTY)
        return node->kind == kind;
    if (kind == OUTLINE_FIELD)
        return !(metadata_number(metadata, FIELD_FLAGS, row) & FIELD_STATIC);
    return kind == OUTLINE_METHOD &&
           (metadata_number(metadata, METHOD_FLAGS, row) & METHOD_VIRTUAL ||
            metadata_number(metadata, TYPE_DEF_FLAGS, token_row(node->parent->token)) &
                (TYPE_INTERFACE | TYPE_IMPORT));
}

typedef struct OrderedNodes {
    OutlineNodes nodes;
    ItemHashes hashes;
} OrderedNodes;

static void ordered_nodes_deinit(OrderedNodes *ordered)
{
    vector_deinit(&ordered->nodes);
    vector_deinit(&ordered->hashes);
}

static void list_ordered(Outline *outline, const OutlineNode *parent, OutlineKind kind,
                         OrderedNodes *ordered)
{
    OUTLINE_CHILDREN (child, parent)
        if (is_ordered(outline, child, kind)) {
            VECTOR_PUSH(&ordered->nodes, child);
            VECTOR_PUSH(&ordered->hashes, hash_bytes(0, span_of(outline_key(outline, child))));
        }
}

/* A patch adds a member at the end unless it is told otherwise. */
static void note_positions(Differ *differ, PatchSide side, const OrderedNodes *ordered,
                           const uint32_t *partners)
{
    size_t end = ordered->nodes.count;
    while (end && !counterpart(differ, side, ordered->nodes.items[end - 1]))
        end--;
    for (size_t i = 0; i < end; i++)
        if (partners[i] == NO_PARTNER)
            map_insert(&differ->positions, MAP_KEY(ordered->nodes.items[i]))->pointer =
                (void *)(i ? ordered->nodes.items[i - 1]->key : "");
}

static void compare_order(Differ *differ, NodePair parents, OutlineKind kind)
{
    CLEANUP(ordered_nodes_deinit) OrderedNodes older = {0}, newer = {0};
    list_ordered(&differ->outlines[SIDE_OLD], parents.nodes[SIDE_OLD], kind, &older);
    list_ordered(&differ->outlines[SIDE_NEW], parents.nodes[SIDE_NEW], kind, &newer);
    CLEANUP(alignment_deinit) Alignment alignment = {0};
    alignment_init(&alignment, &older.hashes, &newer.hashes);
    note_positions(differ, SIDE_OLD, &older, alignment.of_old.items);
    note_positions(differ, SIDE_NEW, &newer, alignment.of_new.items);
}

/* The list of members. */

/* A method's closures and state machine count as the method. What they share with others, such as
 * the class `<>c`, is left out. */
static void tally(Differ *differ, NodePair pair, const Comparison *comparison)
{
    PatchSide side = pair.nodes[SIDE_NEW] ? SIDE_NEW : SIDE_OLD;
    Outline *outline = &differ->outlines[side];
    OutlineNode *node = pair.nodes[side];
    OutlineNode *source = outline->is_exact ? NULL : ordinals_source_method(outline, node);
    if (!source && !outline->is_exact &&
        (node_is_generated_class(node) || node_is_generated_class(node->parent)))
        return;
    node = source ? source : node;
    MapEntry *entry = map_insert(&differ->tallies, span_of(outline_key(outline, node)));
    MemberTally *member =
        entry->pointer ? entry->pointer : ARENA_NEW(&differ->arena, MemberTally, 1);
    entry->pointer = member;
    member->is_on_side[side] = true;
    member->is_on_side[side_opposite(side)] = counterpart(differ, side, node);
    member->removed += comparison->removed;
    member->added += comparison->added;
}

static void write_tallies(const Differ *differ)
{
    for (size_t i = 0; i < differ->tallies.count; i++) {
        const MapEntry *entry = &differ->tallies.entries[i];
        const MemberTally *member = entry->pointer;
        const char *word = !member->is_on_side[SIDE_OLD]      ? "added"
                           : !member->is_on_side[SIDE_NEW]    ? "removed"
                           : member->added || member->removed ? "changed"
                                                              : "moved";
        buffer_format(differ->text, "%-8s%.*s | +%zu -%zu\n", word, (int)entry->key_size,
                      (const char *)entry->key, member->added, member->removed);
    }
}

/* Nodes. */

/* Whether it says how a member is implemented, and not how it is used. An accessor that others can
 * see is compared as a method. */
static bool is_of_implementation(const IlStatement *statement)
{
    static const char *const names[] = {"StateMachineAttribute::", ".CompilerGeneratedAttribute::",
                                        ".DebuggerStepThroughAttribute::"};
    for (size_t i = 0; i < COUNT_OF(names) && statement_is(statement, ".custom"); i++)
        if (text_find_unquoted(statement->text, names[i]) < statement->text.size)
            return true;
    return statement_is(statement, ".get") || statement_is(statement, ".set");
}

static bool is_compared(const Differ *differ, const OutlineNode *node)
{
    bool is_part_of_api = node->kind == OUTLINE_MANIFEST
                              ? span_starts_with(node->text, SPAN(".class extern "))
                              : node->kind != OUTLINE_TRAILER;
    return is_part_of_api || !differ->options->only_api;
}

static void count_lambdas(Differ *differ, NodePair pair, NodeHeading *heading)
{
    for (PatchSide side = 0; side < SIDE_COUNT && pair.nodes[SIDE_OLD] && pair.nodes[SIDE_NEW];
         side++) {
        CLEANUP(vector_deinit) OutlineNodes lambdas = {0};
        ordinals_list_lambdas(&differ->outlines[side], pair.nodes[side], &lambdas);
        heading->lambda_counts[side] = lambdas.count;
    }
}

static void compare_own_text(Differ *differ, NodePair pair)
{
    CLEANUP(node_listing_deinit) NodeListing older = {0}, newer = {0};
    NodeListing *listings[SIDE_COUNT] = {&older, &newer};
    NodeHeading heading = {0};
    for (PatchSide side = 0; side < SIDE_COUNT; side++) {
        if (!pair.nodes[side])
            continue;
        listing_init(listings[side], &differ->outlines[side], pair.nodes[side]);
        if (differ->options->only_api)
            VECTOR_REMOVE_IF(statement, &listings[side]->statements,
                             is_of_implementation(statement));
        heading.positions[side] = map_get_pointer(&differ->positions, MAP_KEY(pair.nodes[side]));
        heading.key = pair.nodes[side]->key;
    }
    CLEANUP(comparison_deinit) Comparison comparison = {0};
    comparison_init(&comparison, &older, &newer);
    if (!comparison.added && !comparison.removed && !heading.positions[SIDE_OLD] &&
        !heading.positions[SIDE_NEW])
        return;
    count_lambdas(differ, pair, &heading);
    if (differ->options->lists_members)
        tally(differ, pair, &comparison);
    else
        patch_write_node(differ->text, &heading, &comparison);
}

static void compare_children(Differ *differ, NodePair parents);

static void compare_nodes(Differ *differ, NodePair pair)
{
    if (!is_compared(differ, pair.nodes[pair.nodes[SIDE_OLD] ? SIDE_OLD : SIDE_NEW]))
        return;
    compare_own_text(differ, pair);
    compare_children(differ, pair);
}

static void compare_children(Differ *differ, NodePair parents)
{
    OutlineNode *older = parents.nodes[SIDE_OLD], *newer = parents.nodes[SIDE_NEW];
    if (older && newer && older->first_child)
        for (OutlineKind kind = OUTLINE_FIELD; kind <= OUTLINE_PROPERTY; kind++)
            compare_order(differ, parents, kind);
    if (older)
        OUTLINE_CHILDREN (child, older)
            compare_nodes(differ, (NodePair){{child, counterpart(differ, SIDE_OLD, child)}});
    if (newer)
        OUTLINE_CHILDREN (child, newer)
            if (!counterpart(differ, SIDE_NEW, child))
                compare_nodes(differ, (NodePair){{NULL, child}});
}

static bool open_outline(Outline *outline, const char *path, const DiffOptions *options,
                         Error *error)
{
    enum {
        FAMILY = 4,
        FAMILY_OR_ASSEMBLY = 5,
        PUBLIC = 6,
    };
    DisassembleOptions reading = {
        .input = path,
        .bundled = options->bundled,
        .without_pdb = true,
        .is_terse = true,
        .without_code = options->only_api,
        .layout = LAYOUT_LEFT_OUT,
        .selection.visibilities =
            options->only_api ? 1 << FAMILY | 1 << FAMILY_OR_ASSEMBLY | 1 << PUBLIC : 0};
    bool is_open = outline_init(outline, reading, error);
    outline->is_exact = options->is_exact;
    return is_open;
}

bool diff_assemblies(const char *older, const char *newer, const DiffOptions *options, Buffer *text,
                     Error *error)
{
    CLEANUP(differ_deinit) Differ differ = {options, .text = text};
    Outline *outlines = differ.outlines;
    if (!open_outline(&outlines[SIDE_OLD], older, options, error) ||
        !open_outline(&outlines[SIDE_NEW], newer, options, error))
        return false;
    size_t start = text->size;
    patch_write_files(text, outlines[SIDE_OLD].input.path, outlines[SIDE_NEW].input.path);
    size_t end_of_names = text->size;
    compare_children(&differ, (NodePair){{&outlines[SIDE_OLD].root, &outlines[SIDE_NEW].root}});
    write_tallies(&differ);
    if (text->size == end_of_names)
        text->size = start;
    return true;
}
