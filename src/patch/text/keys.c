#include "patch/text/keys.h"

#include "patch/text/ordinals.h"
#include "patch/text/statements.h"

#define TRAILER_KEY ".trailer"
#define MODULE_KEY ".module"
#define FORMAT_KEY ".format"

static const char *const directives[] = {
    [OUTLINE_CLASS] = ".class ", [OUTLINE_FIELD] = ".field ",       [OUTLINE_METHOD] = ".method ",
    [OUTLINE_EVENT] = ".event ", [OUTLINE_PROPERTY] = ".property ", [OUTLINE_TRAILER] = TRAILER_KEY,
};

/* Longer ones come before those that they start with. */
static const char *const manifest_directives[] = {
    ".assembly extern ", ".assembly",   ".module extern ", MODULE_KEY,
    ".class extern ",    ".mresource ", ".file ",          FORMAT_KEY,
};

static Span manifest_directive(Span text)
{
    for (size_t i = 0; i < COUNT_OF(manifest_directives); i++)
        if (span_starts_with(text, span_of(manifest_directives[i])))
            return span_of(manifest_directives[i]);
    return (Span){0};
}

OutlineKind key_kind(Span key)
{
    if (manifest_directive(key).size)
        return OUTLINE_MANIFEST;
    for (OutlineKind kind = OUTLINE_CLASS; kind < COUNT_OF(directives); kind++)
        if (span_starts_with(key, span_of(directives[kind])))
            return kind;
    return OUTLINE_ROOT;
}

Span key_directive(Span key)
{
    OutlineKind kind = key_kind(key);
    return kind > OUTLINE_MANIFEST ? span_of(directives[kind]) : manifest_directive(key);
}

/* There is one module and one assembly, so their names are no part of their keys. Of the rest, the
 * name is the last word before any `.hash`. */
static void spell_manifest_key(Buffer *text, Span declaration)
{
    Span line = span_split(&declaration, '\n'), directive = manifest_directive(line), name = {0};
    buffer_add(text, directive.size ? directive : SPAN(FORMAT_KEY));
    line = span_skip(line, directive.size);
    for (Span word; (word = text_take_word(&line)).size && !span_is(word, ".hash");)
        name = word;
    if (span_ends_with(directive, SPAN(" ")))
        buffer_add(text, name);
}

static void spell_association(Speller *speller, Buffer *text, const OutlineNode *node)
{
    const Metadata *metadata = speller->metadata;
    uint32_t row = token_row(node->token);
    bool is_event = node->kind == OUTLINE_EVENT;
    spell_token(speller, text, node->parent->token);
    buffer_text(text, "::");
    speller_name(speller, text,
                 metadata_string(metadata, is_event ? EVENT_NAME : PROPERTY_NAME, row));
    if (is_event)
        return;
    Cursor signature = cursor_over(speller_signature(speller, node->token));
    MethodHead head = signature_method_head(&signature);
    CLEANUP(buffer_deinit) Buffer result = {0};
    spell_type(speller, &result, &signature);
    spell_parameter_types(speller, text, &signature, head.parameter_count);
}

void outline_spell_key(Outline *outline, Buffer *text, const OutlineNode *node)
{
    if (node->kind == OUTLINE_MANIFEST) {
        spell_manifest_key(text, node->text);
        return;
    }
    buffer_text(text, directives[node->kind]);
    if (node->kind == OUTLINE_EVENT || node->kind == OUTLINE_PROPERTY)
        spell_association(&outline->speller, text, node);
    else if (node->kind != OUTLINE_TRAILER)
        spell_token(&outline->speller, text, node->token);
}

/* Keys are compared without regard to how they are spaced. */
static MapEntry *entry_of(Outline *outline, Span key)
{
    CLEANUP(buffer_deinit) Buffer squeezed = {0};
    text_add_squeezed(&squeezed, key);
    return map_insert(&outline->nodes_by_key, buffer_span(&squeezed));
}

/* Two nodes can print alike, as exported types that are nested in different ones do. */
void outline_give_key(Outline *outline, OutlineNode *node, Span key)
{
    node->key = arena_string(&outline->arena, key);
    for (unsigned count = 2; entry_of(outline, span_of(node->key))->pointer; count++)
        node->key = arena_format(&outline->arena, "%.*s (%u)", SPAN_ARGS(key), count);
    entry_of(outline, span_of(node->key))->pointer = node;
}

static void give_children_keys(Outline *outline, OutlineNode *parent)
{
    if (parent->has_keyed_children)
        return;
    parent->has_keyed_children = true;
    CLEANUP(buffer_deinit) Buffer spelled = {0}, key = {0};
    OUTLINE_CHILDREN (child, parent) {
        spelled.size = key.size = 0;
        outline_spell_key(outline, &spelled, child);
        ordinals_hide(outline, parent, &key, buffer_span(&spelled));
        outline_give_key(outline, child, buffer_span(&key));
    }
}

const char *outline_key(Outline *outline, OutlineNode *node)
{
    give_children_keys(outline, node->parent);
    return node->key;
}

/* The name of the class that the key's member or nested class is in; or empty. */
static Span owner_in(Span key)
{
    Span rest = span_skip(key, key_directive(key).size), word;
    if (key_kind(key) == OUTLINE_CLASS) {
        word = text_take_word(&rest);
        size_t end = 0;
        for (size_t at = 0; (at += text_find_unquoted(span_skip(word, at), "/")) < word.size; at++)
            end = at;
        return span_make(word.data, end);
    }
    while (key_kind(key) != OUTLINE_MANIFEST && (word = text_take_word(&rest)).size)
        if (text_find_unquoted(word, "::") < word.size)
            return span_make(word.data, text_find_unquoted(word, "::"));
    return (Span){0};
}

/* Empty for the root. No class is nested so deeply as to need a longer key. */
static Span key_of_parent(Buffer *storage, Span key)
{
    Span owner = owner_in(key);
    size_t depth = 0;
    for (size_t i = 0; i < owner.size; i++)
        depth += owner.data[i] == '/';
    if (owner.size && depth < DEEPEST_SPELLING)
        buffer_format(storage, "%s%.*s", directives[OUTLINE_CLASS], SPAN_ARGS(owner));
    return buffer_span(storage);
}

OutlineNode *outline_find_parent(Outline *outline, Span key)
{
    CLEANUP(buffer_deinit) Buffer storage = {0};
    key = key_of_parent(&storage, key);
    OutlineNode *parent = key.size ? outline_find(outline, key) : &outline->root;
    if (parent)
        give_children_keys(outline, parent);
    return parent;
}

OutlineNode *outline_find(Outline *outline, Span key)
{
    return outline_find_parent(outline, key) ? entry_of(outline, key)->pointer : NULL;
}

OutlineNode *outline_find_nearest(Outline *outline, Span key)
{
    CLEANUP(buffer_deinit) Buffer storage = {0};
    OutlineNode *node = key.size ? outline_find(outline, key) : &outline->root;
    return node ? node : outline_find_nearest(outline, key_of_parent(&storage, key));
}
