#include "patch/text/outline.h"

#include "base/text.h"
#include "os/pages.h"
#include "patch/text/keys.h"
#include "patch/text/ordinals.h"
#include "syntax/twins.h"

enum {
    USUAL_TEXT_PER_BYTE = 6
};

static void link_after(OutlineNode *parent, OutlineNode *node, OutlineNode *after)
{
    node->parent = parent;
    node->previous = after;
    node->next = after ? after->next : parent->first_child;
    *(after ? &after->next : &parent->first_child) = node;
    *(node->next ? &node->next->previous : &parent->last_child) = node;
}

static OutlineNode *append_node(Outline *outline, OutlineNode *parent, OutlineKind kind, Span text)
{
    OutlineNode *node = ARENA_NEW(&outline->arena, OutlineNode, 1);
    *node = (OutlineNode){kind, .text = text, .whole = text};
    link_after(parent, node, parent->last_child);
    return node;
}

static void extend_to(Span *span, Span last)
{
    span->size = (size_t)(last.data + last.size - span->data);
}

/* The manifest. */

static bool starts_declaration(Span line)
{
    static const char *const directives[] = {".assembly ", ".module ", ".class extern ",
                                             ".mresource ", ".file "};
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (span_starts_with(line, span_of(directives[i])))
            return !span_starts_with(line, SPAN(".file alignment "));
    return false;
}

/* `.module` comes last, and so has the settings of the image and of the PDB. */
static void cut_manifest(Outline *outline, Span text)
{
    for (OutlineNode *node = NULL; text.size; node->whole = node->text) {
        Span line = span_make(text.data, MINIMUM(span_find(text, '\n') + 1, text.size));
        text = span_skip(text, line.size);
        if (!node || starts_declaration(line))
            node = append_node(outline, &outline->root, OUTLINE_MANIFEST, line);
        extend_to(&node->text, line);
    }
}

/* The classes. */

static OutlineKind kind_of_token(Token token)
{
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        return OUTLINE_CLASS;
    case TABLE_FIELD:
        return OUTLINE_FIELD;
    case TABLE_METHOD:
        return OUTLINE_METHOD;
    case TABLE_EVENT:
        return OUTLINE_EVENT;
    case TABLE_PROPERTY:
        return OUTLINE_PROPERTY;
    default:
        return OUTLINE_TRAILER;
    }
}

/* Removes and returns the text up to the next mark. `@` is rare, so that is what is sought. */
static Span take_until_mark(Span *text)
{
    const Span mark = SPAN("\n" MEMBER_MARK);
    const size_t place_of_sign = span_find(mark, '@');
    size_t end = place_of_sign;
    while ((end += span_find(span_skip(*text, end), '@')) < text->size &&
           !span_starts_with(span_skip(*text, end - place_of_sign), mark))
        end++;
    Span taken = span_make(text->data, end < text->size ? end - place_of_sign + 1 : text->size);
    *text = span_skip(*text, taken.size);
    return taken;
}

static void cut_text(Outline *outline)
{
    enum {
        DIGITS = 8
    };
    Span rest = outline->root.whole = buffer_span(&outline->text);
    cut_manifest(outline, take_until_mark(&rest));
    for (OutlineNode *parent = &outline->root; rest.size;) {
        Span text = take_until_mark(&rest);
        Token token = 0;
        if (!parse_number(span_make(text.data + strlen(MEMBER_MARK), DIGITS), 16, &token) ||
            !token) {
            parent->closing = text;
            extend_to(&parent->whole, text);
            parent = parent->parent ? parent->parent : parent;
            continue;
        }
        OutlineNode *node = append_node(outline, parent, kind_of_token(token), text);
        node->token = token;
        parent = node->kind == OUTLINE_CLASS ? node : parent;
    }
}

bool outline_init(Outline *outline, DisassembleOptions options, Error *error)
{
    *outline = (Outline){0};
    InputFile *input = &outline->input;
    if (!input_file_init(input, options.memory, options.input, options.bundled, error))
        return false;
    if (input->is_whole_app)
        return FAIL(error, "%s is a single-file app; --bundled names an assembly in it",
                    options.input);
    MemoryFiles memory = {&(MemoryFile){input->path, input->bytes}, 1};
    options.memory = &memory;
    options.input = outline->module.path = input->path;
    options.bundled = NULL;
    size_t room = USUAL_TEXT_PER_BYTE * input->bytes.size;
    pages_prefer_huge(buffer_room(&outline->text, room), room);
    options.sink = sink_to_buffer(&outline->text);
    options.marks_members = options.with_verbal_attributes = true;
    if (!disassemble(&options, error) || !module_read(&outline->module, input->bytes, error))
        return false;
    twins_find(&outline->twins, &outline->module.metadata);
    speller_init(&outline->speller, &outline->module.metadata);
    outline->speller.twins = &outline->twins;
    outline->speller.makes_sound = true;
    cut_text(outline);
    return true;
}

void outline_deinit(Outline *outline)
{
    VECTOR_EACH (ordinals, &outline->all_ordinals)
        ordinals_deinit(*ordinals);
    vector_deinit(&outline->all_ordinals);
    speller_deinit(&outline->speller);
    map_deinit(&outline->twins);
    map_deinit(&outline->data);
    map_deinit(&outline->released_data);
    map_deinit(&outline->nodes_by_key);
    buffer_deinit(&outline->text);
    module_deinit(&outline->module);
    input_file_deinit(&outline->input);
    arena_deinit(&outline->arena);
}

static OutlineNode *find_token_below(const OutlineNode *parent, Token token)
{
    OUTLINE_CHILDREN (child, parent) {
        OutlineNode *found = child->token == token ? child : find_token_below(child, token);
        if (found)
            return found;
    }
    return NULL;
}

OutlineNode *outline_node_of_token(Outline *outline, Token token)
{
    return find_token_below(&outline->root, token);
}

/* Changing the tree. */

void outline_touch(OutlineNode *node)
{
    for (; node; node = node->parent)
        node->is_touched = true;
}

OutlineNode *outline_add(Outline *outline, OutlineNode *parent, Span key)
{
    OutlineNode *node = append_node(outline, parent, key_kind(key), (Span){0});
    outline_give_key(outline, node, key);
    OutlineNode *after = node->previous;
    while (after && (after->kind == OUTLINE_TRAILER ||
                     (node->kind == OUTLINE_MANIFEST && after->kind != OUTLINE_MANIFEST)))
        after = after->previous;
    outline_move(node, after);
    outline_touch(node);
    return node;
}

static void unlink_node(const OutlineNode *node)
{
    OutlineNode *parent = node->parent;
    *(node->previous ? &node->previous->next : &parent->first_child) = node->next;
    *(node->next ? &node->next->previous : &parent->last_child) = node->previous;
    parent->has_other_children = true;
    outline_touch(parent);
}

void outline_remove(OutlineNode *node)
{
    unlink_node(node);
    node->is_removed = true;
}

void outline_move(OutlineNode *node, OutlineNode *after)
{
    unlink_node(node);
    link_after(node->parent, node, after);
}
