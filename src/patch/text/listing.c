#include "patch/text/listing.h"

#include "base/alignment.h"
#include "base/text.h"
#include "patch/text/ordinals.h"
#include "syntax/defaults.h"
#include "syntax/note.h"

/* What is left out. */

static Note note_in(Span line)
{
    return span_take(&line, SPAN(NOTE_MARK)) ? note_named(span_split(&line, ' ')) : NOTE_UNKNOWN;
}

/* notes.def lists the PDB's last. */
bool line_is_for_pdb(Span line)
{
    line = span_trim(line);
    return span_starts_with(line, SPAN(".line ")) ||
           (note_in(line) >= NOTE_PDB && note_in(line) < NOTE_UNKNOWN);
}

bool statement_is_hidden(const IlStatement *statement, bool is_exact)
{
    static const Note of_one_build[] = {
        NOTE_FORMAT,          NOTE_MVID,        NOTE_FINGERPRINT,
        NOTE_LAYOUT,          NOTE_TOKEN,       NOTE_TYPE_ORDER,
        NOTE_PROPERTY_ORDER,  NOTE_EVENT_ORDER, NOTE_NESTED_LAST,
        NOTE_WIN32_RESOURCES,
    };
    if (isalpha(span_at(statement->text, 0)))
        return false;
    for (size_t i = 0; i < COUNT_OF(of_one_build); i++)
        if (note_in(statement->text) == of_one_build[i])
            return true;
    return line_is_for_pdb(statement->text) || (!is_exact && statement_is(statement, ".maxstack"));
}

static bool is_data(const IlStatement *statement)
{
    return statement_is(statement, ".data") || note_in(statement->text) == NOTE_ALIGN;
}

/* Locals. */

/* Removes what precedes the next comma that is in no brackets. */
static Span take_item(Span *list)
{
    size_t size = 0;
    for (int depth = 0; size < list->size && (depth || list->data[size] != ','); size++) {
        uint8_t byte = list->data[size];
        depth += (byte == '(' || byte == '<' || byte == '[') -
                 (byte == ')' || byte == '>' || byte == ']');
        if (byte == '\'')
            size += text_quoted_size(span_skip(*list, size)) - 1;
    }
    Span item = span_trim(span_make(list->data, size));
    *list = span_skip(*list, size + 1);
    return item;
}

void locals_read(const IlStatement *statement, DeclaredLocals *locals)
{
    Span list = statement->text, head = span_split(&list, '(');
    list.size = span_find_last(list, ')');
    bool is_zeroed = span_search(head, SPAN("init")) < head.size;
    for (Span item; (item = take_item(&list)).size;) {
        if (span_at(item, 0) == '[' && isdigit(span_at(item, 1)))
            item = span_trim(span_skip(item, span_find(item, ']') + 1));
        Span name = {0};
        for (Span words = item; words.size;)
            name = text_take_word(&words);
        name.size = name.size == item.size ? 0 : name.size;
        Span type = span_trim(span_make(item.data, item.size - name.size));
        VECTOR_PUSH(locals, (DeclaredLocal){type, name, is_zeroed});
    }
}

void locals_spell(Buffer *text, const DeclaredLocal *locals, size_t count)
{
    buffer_text(text, count && locals->is_zeroed ? ".locals init (" : ".locals (");
    for (size_t i = 0; i < count; i++)
        buffer_format(text, "%s%.*s %.*s", i ? ", " : "", SPAN_ARGS(locals[i].type),
                      SPAN_ARGS(locals[i].name));
    buffer_char(text, ')');
}

static Span numbered_name(Arena *arena, size_t slot)
{
    return span_of(arena_format(arena, NUMBERED_LOCAL_PREFIX "%zu", slot));
}

/* The names come from the PDB, so an exact listing has numbers in their place. */
static void declare_locals(NodeListing *listing, IlStatement *statement)
{
    size_t first = listing->locals.count;
    locals_read(statement, &listing->locals);
    CLEANUP(vector_deinit) DeclaredLocals numbered = {0};
    for (size_t slot = first; slot < listing->locals.count; slot++) {
        DeclaredLocal *local = &listing->locals.items[slot];
        VECTOR_PUSH(&numbered, (DeclaredLocal){local->type, numbered_name(&listing->arena, slot),
                                               local->is_zeroed});
        local->name = local->name.size ? local->name : VECTOR_LAST(&numbered)->name;
        map_put(&listing->places[NAMES_LOCALS], local->name, slot + 1);
    }
    CLEANUP(buffer_deinit) Buffer text = {0};
    locals_spell(&text, numbered.items, numbered.count);
    statement->text = arena_copy(&listing->arena, buffer_span(&text));
}

/* An exact listing refers to a local by its slot, and any other by its name. */
static void name_local(NodeListing *listing, IlStatement *statement, bool is_exact)
{
    Span mnemonic, local;
    uint32_t slot;
    if (!statement_uses_local(statement, &mnemonic, &local))
        return;
    bool is_numbered = parse_number(local, 10, &slot);
    slot = is_numbered ? slot : listing_place_of(listing, NAMES_LOCALS, local);
    if (slot >= listing->locals.count || (is_exact && is_numbered))
        return;
    Span rest = statement->text, word = text_take_word(&rest);
    statement->text =
        span_of(is_exact ? arena_format(&listing->arena, "%.*s %u", SPAN_ARGS(word), slot)
                         : arena_format(&listing->arena, "%.*s %.*s", SPAN_ARGS(mnemonic),
                                        SPAN_ARGS(listing->locals.items[slot].name)));
    statement->written = is_exact ? statement->text : statement->written;
}

/* Data. */

/* Gives the label of `.data cil D_1 = …`; or nothing. */
static Span label_of_data(const IlStatement *statement)
{
    Span rest = statement->text, label = {0};
    for (Span word; (word = text_take_word(&rest)).size; label = word)
        if (span_is(word, "="))
            return label;
    return (Span){0};
}

static bool continues_data(const IlStatement *statement)
{
    Span count = span_skip(statement->text, span_find(statement->text, '[') + 1);
    uint32_t zeros;
    return statement_is(statement, ".data") && !label_of_data(statement).size &&
           parse_number(span_split(&count, ']'), 10, &zeros) && zeros >= LEAST_COUNTED_ZEROS;
}

static void index_data(Outline *outline)
{
    CLEANUP(vector_deinit) IlStatements trailer = {0};
    CLEANUP(arena_deinit) Arena arena = {0};
    statements_read(outline->root.last_child->text, &trailer, &arena);
    for (size_t i = 0; i < trailer.count; i++) {
        const IlStatement *item = &trailer.items[i];
        if (!statement_is(item, ".data") || !label_of_data(item).size)
            continue;
        const IlStatement *first = i && note_in(item[-1].text) == NOTE_ALIGN ? item - 1 : item;
        const IlStatement *last =
            i + 1 < trailer.count && continues_data(item + 1) ? item + 1 : item;
        Span *text = ARENA_NEW(&outline->arena, Span, 1);
        *text = span_make(first->written.data,
                          (size_t)(last->written.data - first->written.data) + last->written.size);
        map_insert(&outline->data, label_of_data(item))->pointer = text;
    }
}

static void rename_label(IlStatement *statement, Span label, Arena *arena)
{
    Span text = statement->text, before = span_make(text.data, (size_t)(label.data - text.data));
    statement->text = span_of(arena_format(arena, "%.*s" DATA_LABEL "%.*s", SPAN_ARGS(before),
                                           SPAN_ARGS(span_skip(text, before.size + label.size))));
}

/* Null if the field has no data. */
static const Span *data_of(Outline *outline, const IlStatements *field, Span *label)
{
    Span text = field->count ? field->items[0].text : (Span){0};
    Span rest = span_skip(text, text_find_unquoted(text, " at ") + strlen(" at "));
    *label = text_take_word(&rest);
    if (label->size && !outline->data.count)
        index_data(outline);
    return label->size ? map_get_pointer(&outline->data, *label) : NULL;
}

/* Data that no field names would count as more of the data before it. */
void outline_release_data(Outline *outline, const OutlineNode *field)
{
    const Metadata *metadata = &outline->module.metadata;
    CLEANUP(vector_deinit) IlStatements statements = {0};
    statements_read(field->text, &statements, &outline->arena);
    Span label;
    const Span *data = data_of(outline, &statements, &label);
    if (!data)
        return;
    uint32_t address = metadata_number(
        metadata, FIELD_RVA_ADDRESS, metadata_find_first(metadata, FIELD_RVA_FIELD, field->token));
    size_t users = 0;
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA))
        users += metadata_number(metadata, FIELD_RVA_ADDRESS, row) == address;
    if (++map_insert(&outline->released_data, label)->value == users)
        memset(buffer_own(&outline->text, data->data), ' ', data->size);
}

static void add_data(Outline *outline, IlStatements *field, Arena *arena)
{
    Span label;
    const Span *data = data_of(outline, field, &label);
    if (!data)
        return;
    rename_label(&field->items[0], label, arena);
    size_t first = field->count;
    statements_read(*data, field, arena);
    for (size_t i = first; i < field->count; i++)
        if (label_of_data(&field->items[i]).size)
            rename_label(&field->items[i], label_of_data(&field->items[i]), arena);
}

/* The listing. */

void statement_hide_ordinals(IlStatement *statement, Outline *outline, OutlineNode *node,
                             Arena *arena)
{
    Span text = statement->text;
    if (span_find(text, '\'') == text.size && span_find(text, '$') == text.size)
        return;
    CLEANUP(buffer_deinit) Buffer tagged = {0};
    ordinals_hide(outline, node, &tagged, text);
    statement->text = arena_copy(arena, buffer_span(&tagged));
}

/* Adds the statements that a patch sees. The text of the others joins the gap before the next. */
static void add_text(NodeListing *listing, Outline *outline, OutlineNode *node, Span text)
{
    Arena *arena = &listing->arena;
    CLEANUP(vector_deinit) IlStatements all = {0};
    CLEANUP(buffer_deinit) Buffer gap = {0};
    buffer_add(&gap, listing->rest);
    Span rest = statements_read(text, &all, arena);
    if (node->kind == OUTLINE_FIELD)
        add_data(outline, &all, arena);
    VECTOR_EACH (statement, &all) {
        buffer_add(&gap, statement->gap);
        if (statement_is_hidden(statement, outline->is_exact) ||
            (node->kind == OUTLINE_TRAILER && is_data(statement))) {
            buffer_add(&gap, statement->written);
            continue;
        }
        statement_hide_ordinals(statement, outline, node, arena);
        if (statement_is(statement, ".locals")) {
            declare_locals(listing, statement);
            if (!outline->is_exact)
                continue;
        }
        statement->gap = arena_copy(arena, buffer_span(&gap));
        gap.size = 0;
        VECTOR_PUSH(&listing->statements, *statement);
    }
    buffer_add(&gap, rest);
    listing->rest = arena_copy(arena, buffer_span(&gap));
}

static void finish_listing(NodeListing *listing, bool is_exact)
{
    VECTOR_EACH (statement, &listing->statements) {
        name_local(listing, statement, is_exact);
        statement_abstract(statement, is_exact, &listing->arena);
        if (statement->label.size)
            map_put(&listing->places[NAMES_LABELS], statement->label,
                    (size_t)(statement - listing->statements.items) + 1);
    }
}

void listing_init(NodeListing *listing, Outline *outline, OutlineNode *node)
{
    *listing = (NodeListing){0};
    add_text(listing, outline, node, node->text);
    add_text(listing, outline, node, node->closing);
    finish_listing(listing, outline->is_exact);
}

void listing_init_edited(NodeListing *listing, Outline *outline, OutlineNode *node, Span text)
{
    *listing = (NodeListing){0};
    add_text(listing, outline, node, text);
    finish_listing(listing, outline->is_exact);
}

void node_listing_deinit(NodeListing *listing)
{
    vector_deinit(&listing->statements);
    vector_deinit(&listing->locals);
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++)
        map_deinit(&listing->places[kind]);
    arena_deinit(&listing->arena);
}

uint32_t listing_place_of(const NodeListing *listing, NameKind kind, Span name)
{
    return (uint32_t)map_get(&listing->places[kind], name) - 1;
}
