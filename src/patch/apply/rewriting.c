#include "patch/apply/rewriting.h"

#include "base/alignment.h"
#include "base/digest.h"
#include "base/text.h"
#include "patch/text/ordinals.h"
#include "syntax/note.h"

/* This comment ends each statement of a changed node, and gives the line of the patch. */
#define ORIGIN_MARK " //@ line "

/* The labels that a patch defines get this prefix, so that they cannot clash with the node's. */
#define NEW_LABEL_PREFIX "ilk_"
#define PLACE_LABEL_PREFIX "ilkAt"

/* What becomes of one statement of the listing, or of the place after the last. */
typedef struct StatementFate {
    bool is_removed, loses_label;
    const IlStatement *inserted; /* Before it, or in its place. */
    size_t inserted_count;
} StatementFate;

typedef struct NodeRewriter {
    NodeRewrite given;
    StatementFate *fates;
    Map new_labels;
    DeclaredLocals locals;
    Map new_slots; /* From a new local's name in the patch to its slot plus one. */
    bool has_declared_locals;
    Buffer text;
    size_t last_statement; /* Where that starts in the text. */
    uint32_t line;
    Error *error;
    Arena arena;
} NodeRewriter;

static void rewriter_deinit(NodeRewriter *rewriter)
{
    map_deinit(&rewriter->new_labels);
    map_deinit(&rewriter->new_slots);
    vector_deinit(&rewriter->locals);
    buffer_deinit(&rewriter->text);
    arena_deinit(&rewriter->arena);
}

/* Which statements go, and which come. */

static void list_hashes(const IlStatements *statements, ItemHashes *hashes)
{
    VECTOR_EACH (statement, statements) {
        uint64_t hash = hash_bytes(statement->hash, statement->label);
        for (uint32_t i = 0; i < statement->name_count; i++)
            hash = hash_bytes(hash, statement->names[i]);
        VECTOR_PUSH(hashes, hash);
    }
}

static void note_new_label(NodeRewriter *rewriter, Span label)
{
    if (!label.size)
        return;
    map_put(&rewriter->new_labels, label, true);
    uint32_t place = fitting_place_of(rewriter->given.fitting, NAMES_LABELS, label);
    if (place != NO_PARTNER)
        rewriter->fates[place].loses_label = true;
}

static bool insert(NodeRewriter *rewriter, StatementFate *fate, const IlStatement *statement)
{
    if (fate->inserted && fate->inserted + fate->inserted_count != statement)
        return false;
    fate->inserted = fate->inserted ? fate->inserted : statement;
    fate->inserted_count++;
    note_new_label(rewriter, statement->label);
    return true;
}

/* What replaces a run of statements goes in the place of the first, and so gets its source line.
 * Fails if another hunk changes the same statement. */
static bool take_hunk(NodeRewriter *rewriter, const Hunk *hunk, size_t start)
{
    CLEANUP(vector_deinit) ItemHashes old_hashes = {0}, new_hashes = {0};
    list_hashes(&hunk->sides[SIDE_OLD], &old_hashes);
    list_hashes(&hunk->sides[SIDE_NEW], &new_hashes);
    CLEANUP(alignment_deinit) Alignment alignment = {0};
    alignment_init(&alignment, &old_hashes, &new_hashes);
    StatementFate *fates = rewriter->fates + start;
    for (size_t older = 0; older < old_hashes.count; older++) {
        if (alignment.of_old.items[older] == NO_PARTNER && fates[older].is_removed)
            return false;
        fates[older].is_removed |= alignment.of_old.items[older] == NO_PARTNER;
    }
    for (size_t newer = 0, next_old = 0; newer < new_hashes.count; newer++)
        if (alignment.of_new.items[newer] != NO_PARTNER)
            next_old = alignment.of_new.items[newer] + 1;
        else if (!insert(rewriter, &fates[next_old], &hunk->sides[SIDE_NEW].items[newer]))
            return false;
    return true;
}

static bool take_hunks(NodeRewriter *rewriter)
{
    const Hunks *hunks = &rewriter->given.patch->hunks;
    rewriter->fates =
        ARENA_NEW(&rewriter->arena, StatementFate, rewriter->given.listing->statements.count + 1);
    for (size_t i = 0; i < hunks->count; i++) {
        rewriter->line = hunks->items[i].line;
        if (!take_hunk(rewriter, &hunks->items[i], rewriter->given.fitting->places.items[i].start))
            return FAIL(rewriter->error, "this hunk changes a line that an earlier one changes");
    }
    return true;
}

/* Locals. Those that exist keep their slots, so that the rest of the code and the PDB stay right.
 */

static const DeclaredLocal *local_named(const DeclaredLocals *locals, Span name)
{
    VECTOR_EACH (local, locals)
        if (span_equal(local->name, name))
            return local;
    return NULL;
}

/* A local that no context shows is taken by its number, or by the name that the node has for it. */
static uint32_t slot_of(const NodeRewriter *rewriter, Span name)
{
    uint32_t slot = (uint32_t)map_get(&rewriter->new_slots, name) - 1;
    if (slot == NO_PARTNER)
        slot = fitting_place_of(rewriter->given.fitting, NAMES_LOCALS, name);
    if (slot != NO_PARTNER || parse_number(name, 10, &slot))
        return slot;
    slot = listing_place_of(rewriter->given.listing, NAMES_LOCALS, name);
    return map_get(&rewriter->given.fitting->bindings.taken[NAMES_LOCALS], MAP_KEY(slot))
               ? NO_PARTNER
               : slot;
}

static bool uses_slot(const NodeRewriter *rewriter, const IlStatement *statement, uint32_t slot)
{
    return statement->name_kind == NAMES_LOCALS && slot_of(rewriter, statement->names[0]) == slot;
}

static bool is_slot_still_used(const NodeRewriter *rewriter, uint32_t slot)
{
    const NodeListing *listing = rewriter->given.listing;
    for (size_t i = 0; i < listing->statements.count; i++) {
        const IlStatement *statement = &listing->statements.items[i];
        if (!rewriter->fates[i].is_removed && statement->name_kind == NAMES_LOCALS &&
            listing_place_of(listing, NAMES_LOCALS, statement->names[0]) == slot)
            return true;
    }
    VECTOR_EACH (hunk, &rewriter->given.patch->hunks)
        VECTOR_EACH (statement, &hunk->sides[SIDE_NEW])
            if (uses_slot(rewriter, statement, slot) &&
                !local_named(&rewriter->given.patch->locals[SIDE_NEW], statement->names[0]))
                return true;
    return false;
}

static bool is_slot_dropped(const NodeRewriter *rewriter, uint32_t slot)
{
    const NodePatch *patch = rewriter->given.patch;
    VECTOR_EACH (local, &patch->locals[SIDE_OLD])
        if (slot_of(rewriter, local->name) == slot)
            return !local_named(&patch->locals[SIDE_NEW], local->name) &&
                   !is_slot_still_used(rewriter, slot);
    return false;
}

static void add_local(NodeRewriter *rewriter, DeclaredLocal local)
{
    size_t slot = rewriter->locals.count;
    map_put(&rewriter->new_slots, local.name, slot + 1);
    while (!local.name.size || local_named(&rewriter->locals, local.name))
        local.name = span_of(arena_format(&rewriter->arena, "N_%zu", slot++));
    VECTOR_PUSH(&rewriter->locals, local);
    rewriter->locals.items[0].is_zeroed = local.is_zeroed || rewriter->locals.items[0].is_zeroed;
}

/* A local that the patch declares on both sides may have a new type. */
static void settle_locals(NodeRewriter *rewriter)
{
    const NodePatch *patch = rewriter->given.patch;
    DeclaredLocals *locals = &rewriter->locals;
    VECTOR_EACH (local, &rewriter->given.listing->locals)
        VECTOR_PUSH(locals, *local);
    while (locals->count && is_slot_dropped(rewriter, (uint32_t)locals->count - 1))
        locals->count--;
    /* The type of a local that has to stay in its slot may be one that the patch removes. */
    for (uint32_t slot = 0; slot < locals->count; slot++)
        if (is_slot_dropped(rewriter, slot))
            locals->items[slot].type = SPAN("object");
    VECTOR_EACH (local, &patch->locals[SIDE_NEW]) {
        uint32_t slot = local_named(&patch->locals[SIDE_OLD], local->name)
                            ? slot_of(rewriter, local->name)
                            : NO_PARTNER;
        if (slot < locals->count)
            locals->items[slot].type = local->type;
        else
            add_local(rewriter, *local);
    }
}

/* Writing. */

static void end_statement(NodeRewriter *rewriter, Span statement, uint32_t line)
{
    if (!span_starts_with(statement, SPAN(NOTE_MARK)))
        buffer_format(&rewriter->text, ORIGIN_MARK "%u", line);
    buffer_char(&rewriter->text, '\n');
}

/* Where the label of a field's data ends in one of its statements; or zero. */
static size_t end_of_data_label(Span text)
{
    size_t in_field = text_find_unquoted(text, " at " DATA_LABEL);
    size_t in_data = text_find_unquoted(text, " " DATA_LABEL " =");
    return in_field < text.size  ? in_field + strlen(" at " DATA_LABEL)
           : in_data < text.size ? in_data + strlen(" " DATA_LABEL)
                                 : 0;
}

/* Each field that a patch changes gets data of its own, under a label that no other has. */
static void write_restored(NodeRewriter *rewriter, Span text, uint32_t line)
{
    const NodeRewrite *given = &rewriter->given;
    size_t split = given->node->kind == OUTLINE_FIELD ? end_of_data_label(text) : 0;
    ordinals_restore(given->outline, given->node, &rewriter->text, span_make(text.data, split));
    if (split)
        buffer_format(&rewriter->text, "_%u", given->patch->line);
    ordinals_restore(given->outline, given->node, &rewriter->text, span_skip(text, split));
    end_statement(rewriter, text, line);
}

/* They must be declared before the first instruction, and in no block. */
static void declare_locals_before(NodeRewriter *rewriter, const IlStatement *statement)
{
    if (rewriter->has_declared_locals || rewriter->given.outline->is_exact ||
        !(statement_is_instruction(statement) || statement_is(statement, ".try")))
        return;
    rewriter->has_declared_locals = true;
    CLEANUP(buffer_deinit) Buffer declaration = {0};
    locals_spell(&declaration, rewriter->locals.items, rewriter->locals.count);
    buffer_char(&rewriter->text, '\n');
    if (rewriter->locals.count)
        write_restored(rewriter, buffer_span(&declaration), rewriter->given.patch->line);
}

static bool write_local_use(NodeRewriter *rewriter, const IlStatement *statement)
{
    enum {
        SLOTS_WITH_OPCODES = 4
    };
    uint32_t slot = slot_of(rewriter, statement->names[0]);
    Span rest = statement->text, mnemonic = text_take_word(&rest);
    if (slot >= rewriter->locals.count)
        return FAIL(
            rewriter->error,
            "no line of context shows which local %.*s is, and the patch does not declare it",
            SPAN_ARGS(statement->names[0]));
    const char *form = slot < SLOTS_WITH_OPCODES && !span_is(mnemonic, "ldloca") ? "."
                       : slot <= UINT8_MAX                                       ? ".s "
                                                                                 : " ";
    buffer_format(&rewriter->text, "%.*s%s%u", SPAN_ARGS(mnemonic), form, slot);
    end_statement(rewriter, mnemonic, statement->line);
    return true;
}

/* An instruction that nothing referred to has no label, and gets one if the patch names it. */
static Span label_at(NodeRewriter *rewriter, uint32_t place)
{
    Span label = rewriter->given.listing->statements.items[place].label;
    return !label.size &&
                   map_get(&rewriter->given.fitting->bindings.taken[NAMES_LABELS], MAP_KEY(place))
               ? span_of(arena_format(&rewriter->arena, PLACE_LABEL_PREFIX "%u", place))
               : label;
}

/* A label that the patch has moved keeps its name, since the node's own branches use that. */
static Span label_in_node(NodeRewriter *rewriter, Span label)
{
    uint32_t place = fitting_place_of(rewriter->given.fitting, NAMES_LABELS, label);
    const IlStatements *statements = &rewriter->given.listing->statements;
    if (place < statements->count)
        return label_at(rewriter, place);
    return map_get(&rewriter->new_labels, label)
               ? span_of(arena_format(&rewriter->arena, NEW_LABEL_PREFIX "%.*s", SPAN_ARGS(label)))
               : (Span){0};
}

static bool write_added(NodeRewriter *rewriter, const IlStatement *statement)
{
    rewriter->line = statement->line;
    declare_locals_before(rewriter, statement);
    rewriter->last_statement = rewriter->text.size;
    if (statement->label.size)
        buffer_format(&rewriter->text,
                      "%.*s: ", SPAN_ARGS(label_in_node(rewriter, statement->label)));
    if (statement->name_kind == NAMES_LOCALS)
        return write_local_use(rewriter, statement);
    IlStatement renamed = *statement;
    renamed.names = ARENA_NEW(&rewriter->arena, Span, renamed.name_count);
    for (uint32_t i = 0; i < renamed.name_count; i++)
        if (!(renamed.names[i] = label_in_node(rewriter, statement->names[i])).size)
            return FAIL(rewriter->error,
                        "no line of the patch has the label %.*s; add a hunk of context that does",
                        SPAN_ARGS(statement->names[i]));
    CLEANUP(buffer_deinit) Buffer text = {0};
    statement_spell(&text, &renamed);
    write_restored(rewriter, buffer_span(&text), statement->line);
    return true;
}

static void write_kept(NodeRewriter *rewriter, const IlStatement *statement)
{
    uint32_t line = rewriter->given.patch->line;
    if (rewriter->given.node->kind == OUTLINE_FIELD) {
        write_restored(rewriter, statement->text, line);
        return;
    }
    buffer_add(&rewriter->text, statement->written);
    end_statement(rewriter, statement->written, line);
}

static bool write_inserted(NodeRewriter *rewriter, const StatementFate *fate)
{
    for (size_t i = 0; i < fate->inserted_count; i++)
        if (!write_added(rewriter, &fate->inserted[i]))
            return false;
    return true;
}

/* A removed statement leaves its label and its source line to whatever comes next. */
static bool write_statement(NodeRewriter *rewriter, const IlStatement *statement,
                            const StatementFate *fate)
{
    if (!fate->is_removed && !write_inserted(rewriter, fate))
        return false;
    declare_locals_before(rewriter, statement);
    buffer_add(&rewriter->text, statement->gap);
    buffer_char(&rewriter->text, '\n');
    if (!fate->is_removed)
        rewriter->last_statement = rewriter->text.size;
    Span label = label_at(rewriter, (uint32_t)(fate - rewriter->fates));
    if (label.size && !fate->loses_label)
        buffer_format(&rewriter->text, "%.*s: ", SPAN_ARGS(label));
    if (fate->is_removed)
        return write_inserted(rewriter, fate);
    write_kept(rewriter, statement);
    return true;
}

static bool write_node(NodeRewriter *rewriter)
{
    const NodeListing *listing = rewriter->given.listing;
    for (size_t i = 0; i < listing->statements.count; i++)
        if (!write_statement(rewriter, &listing->statements.items[i], &rewriter->fates[i]))
            return false;
    if (!write_inserted(rewriter, &rewriter->fates[listing->statements.count]))
        return false;
    buffer_add(&rewriter->text, listing->rest);
    buffer_char(&rewriter->text, '\n');
    return true;
}

bool node_rewrite(const NodeRewrite *rewrite, uint32_t *line, Error *error)
{
    CLEANUP(rewriter_deinit) NodeRewriter rewriter = {*rewrite, .error = error};
    bool is_sound = take_hunks(&rewriter);
    if (is_sound)
        settle_locals(&rewriter);
    is_sound = is_sound && write_node(&rewriter);
    *line = rewriter.line;
    if (!is_sound)
        return false;
    OutlineNode *node = rewrite->node;
    Span text = arena_copy(&rewrite->outline->arena, buffer_span(&rewriter.text));
    node->change = ARENA_NEW(&rewrite->outline->arena, NodeChange, 1);
    *node->change =
        (NodeChange){span_make(text.data, rewriter.last_statement),
                     span_skip(text, rewriter.last_statement), rewrite->patch->line,
                     node->kind == OUTLINE_METHOD && node->token && !rewriter.fates[0].is_removed};
    outline_touch(node);
    return true;
}

typedef VECTOR(Span) TextPieces;

/* Pieces that follow each other in memory are joined. */
static void add_piece(TextPieces *pieces, Span piece)
{
    if (pieces->count && VECTOR_LAST(pieces)->data + VECTOR_LAST(pieces)->size == piece.data)
        VECTOR_LAST(pieces)->size += piece.size;
    else if (piece.size)
        VECTOR_PUSH(pieces, piece);
}

static void list_pieces(const OutlineNode *node, TextPieces *pieces)
{
    if (!node->is_touched) {
        add_piece(pieces, node->whole);
        return;
    }
    add_piece(pieces, node->change ? node->change->head : node->text);
    OUTLINE_CHILDREN (child, node)
        list_pieces(child, pieces);
    add_piece(pieces, node->change ? node->change->tail : node->closing);
}

/* The text can have a hundred megabytes, so only what lies between the changes is copied. */
void outline_update_text(Outline *outline)
{
    Buffer *text = &outline->text;
    CLEANUP(vector_deinit) TextPieces pieces = {0};
    CLEANUP(buffer_deinit) Buffer middle = {0};
    list_pieces(&outline->root, &pieces);
    size_t head = 0, tail = 0;
    VECTOR_EACH (piece, &pieces) {
        if (piece == pieces.items && piece->data == text->data)
            head = piece->size;
        else if (piece == VECTOR_LAST(&pieces) &&
                 piece->data + piece->size == text->data + text->size)
            tail = piece->size;
        else
            buffer_add(&middle, *piece);
    }
    size_t old_size = text->size;
    buffer_room(text, middle.size);
    memmove(text->data + head + middle.size, text->data + old_size - tail, tail);
    text->size = head;
    buffer_add(text, buffer_span(&middle));
    text->size += tail;
}

uint32_t origin_of_line(Span line)
{
    uint32_t origin = 0;
    Span number = span_skip(line, text_find_unquoted(line, ORIGIN_MARK) + strlen(ORIGIN_MARK));
    return parse_number(span_trim(number), 10, &origin) ? origin : 0;
}
