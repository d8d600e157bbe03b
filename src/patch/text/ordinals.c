#include "patch/text/ordinals.h"

#include "base/digest.h"
#include "base/text.h"
#include "base/unicode.h"
#include "patch/text/keys.h"
#include "patch/text/statements.h"

enum {
    TAG_DIGITS = 6,
    TAG_MASK = 0xFFFFFF,
};

typedef enum Numbering {
    OF_METHODS,          /* Within a class. */
    OF_CACHED_DELEGATES, /* Likewise. */
    OF_ANONYMOUS_TYPES,  /* Within the assembly. */
} Numbering;

/* What stands before and after an ordinal. */
static const struct {
    const char *before, *after;
    Numbering numbering;
} patterns[] = {
    {">b__", "_", OF_METHODS},
    {"<>9__", "_", OF_METHODS},
    {"<>c__DisplayClass", "_", OF_METHODS},
    {">d__", "", OF_METHODS},
    {"<>c__", "", OF_METHODS},
    {"<>o__", "", OF_METHODS},
    {"<>O__", "_", OF_METHODS},
    {"|", "_", OF_METHODS}, /* A local function: <Outer>g__Inner|10_0. */
    {"_Closure$__", "-", OF_METHODS},
    {"_Lambda$__", "-", OF_METHODS},
    {"$I", "-", OF_METHODS},
    {"VB$StateMachine_", "_", OF_METHODS},
    {"'<", ">__", OF_CACHED_DELEGATES},
    {"<>f__AnonymousType", "", OF_ANONYMOUS_TYPES},
    {"<>f__AnonymousDelegate", "", OF_ANONYMOUS_TYPES},
    {"VB$AnonymousType_", "", OF_ANONYMOUS_TYPES},
};

/* An ordinal or a tag. It is a map's key, so it has no padding. */
typedef struct Ordinal {
    uint32_t numbering, is_tag, value;
} Ordinal;

struct Ordinals {
    Map counterparts; /* From an ordinal to its tag, and back. Each has one added. */
    Map methods;      /* From an ordinal to its method's node. */
    uint32_t unused;  /* Zero until it is needed. */
};

void ordinals_deinit(Ordinals *ordinals)
{
    map_deinit(&ordinals->counterparts);
    map_deinit(&ordinals->methods);
}

/* Finding them in text. */

static bool fits_pattern(Span before, Span after, Ordinal *ordinal)
{
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (span_ends_with(before, span_of(patterns[i].before)) &&
            span_starts_with(after, span_of(patterns[i].after))) {
            ordinal->numbering = patterns[i].numbering;
            return true;
        }
    return false;
}

/* The size of the number or the tag that starts the text. */
static size_t read_ordinal(Span text, Ordinal *ordinal)
{
    ordinal->is_tag = span_at(text, 0) == '#';
    size_t size = ordinal->is_tag ? MINIMUM(1 + TAG_DIGITS, text.size) : 0;
    while (!ordinal->is_tag && isdigit(span_at(text, size)))
        size++;
    Span digits = span_skip(span_make(text.data, size), ordinal->is_tag);
    return parse_number(digits, ordinal->is_tag ? 16 : 10, &ordinal->value) ? size : 0;
}

/* Removes the text up to the end of the next ordinal or tag outside a string, and gives in `before`
 * what preceded that. At the end of the text it fails, and `before` is all the rest. */
static bool take_ordinal(Span *text, Span *before, Ordinal *ordinal)
{
    bool is_in_name = false;
    for (size_t at = 0; at < text->size; at++) {
        uint8_t byte = span_at(*text, at);
        is_in_name ^= byte == '\'';
        if (byte == '"' && !is_in_name)
            at += text_quoted_size(span_skip(*text, at)) - 1;
        size_t size =
            isdigit(byte) || byte == '#' ? read_ordinal(span_skip(*text, at), ordinal) : 0;
        *before = span_make(text->data, at);
        if (size && fits_pattern(*before, span_skip(*text, at + size), ordinal)) {
            *text = span_skip(*text, at + size);
            return true;
        }
        at += size - (size > 0);
    }
    *before = *text;
    return false;
}

/* Giving them tags. */

static Span first_statement(const OutlineNode *node)
{
    Span text = node->text;
    if (span_starts_with(text, SPAN(MEMBER_MARK)))
        span_split(&text, '\n');
    return span_split(&text, '\n');
}

static uint32_t hash_without_ordinals(Span text)
{
    uint64_t hash = 0;
    Span before;
    for (Ordinal ordinal; take_ordinal(&text, &before, &ordinal);)
        hash = hash_bytes(hash, before);
    return hash_bytes(hash, before) & TAG_MASK;
}

static void pair(Ordinals *ordinals, Ordinal a, Ordinal b)
{
    map_put(&ordinals->counterparts, MAP_KEY(a), b.value + UINT64_C(1));
    map_put(&ordinals->counterparts, MAP_KEY(b), a.value + UINT64_C(1));
}

/* Each ordinal of one numbering that `text` is the first to have gets a tag from `identity`. */
static void tag_ordinals(Ordinals *ordinals, Numbering numbering, Span text, Span identity,
                         OutlineNode *node)
{
    Span before;
    for (Ordinal ordinal; take_ordinal(&text, &before, &ordinal);) {
        if (ordinal.is_tag || ordinal.numbering != numbering ||
            map_get(&ordinals->counterparts, MAP_KEY(ordinal)))
            continue;
        Ordinal tag = {numbering, true, hash_without_ordinals(identity)};
        while (map_get(&ordinals->counterparts, MAP_KEY(tag)))
            tag.value = (tag.value + 1) & TAG_MASK;
        pair(ordinals, ordinal, tag);
        map_insert(&ordinals->methods, MAP_KEY(ordinal))->pointer = node;
    }
}

static bool has_method_ordinal(Span text)
{
    Span before;
    for (Ordinal ordinal; take_ordinal(&text, &before, &ordinal);)
        if (ordinal.numbering == OF_METHODS)
            return true;
    return false;
}

/* A method's ordinal is in the names of the closures and the state machine that it uses. */
static void tag_method(Outline *outline, Ordinals *ordinals, OutlineNode *method)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    outline_spell_key(outline, &key, method);
    if (!has_method_ordinal(buffer_span(&key)))
        tag_ordinals(ordinals, OF_METHODS, method->text, buffer_span(&key), method);
}

static void tag_declaration(Ordinals *ordinals, Numbering numbering, OutlineNode *node)
{
    Span declaration = span_trim(first_statement(node));
    tag_ordinals(ordinals, numbering, declaration, declaration, NULL);
}

static void tag_scope(Outline *outline, OutlineNode *scope)
{
    OUTLINE_CHILDREN (child, scope) {
        if (!child->token)
            continue;
        if (child->kind == OUTLINE_METHOD)
            tag_method(outline, scope->ordinals, child);
        if (child->kind == OUTLINE_CLASS && !scope->parent)
            tag_declaration(scope->ordinals, OF_ANONYMOUS_TYPES, child);
        if (node_is_generated_class(child))
            OUTLINE_CHILDREN (member, child)
                if (member->kind == OUTLINE_FIELD)
                    tag_declaration(scope->ordinals, OF_CACHED_DELEGATES, member);
    }
}

bool node_is_generated_class(const OutlineNode *node)
{
    if (node->kind != OUTLINE_CLASS || !node->parent->parent)
        return false;
    Span name = node->token ? first_statement(node) : span_of(node->key);
    name = node->token ? name : span_skip(name, span_find_last(name, '/'));
    static const char *const marks[] = {" '<", "/'<", "_Closure$__", "VB$StateMachine_"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_search(name, span_of(marks[i])) < name.size)
            return true;
    return false;
}

/* The class in the source that the node is part of; or the root. */
static OutlineNode *scope_of(OutlineNode *node, Numbering numbering)
{
    while (node->parent && (numbering == OF_ANONYMOUS_TYPES || node->kind != OUTLINE_CLASS ||
                            node_is_generated_class(node)))
        node = node->parent;
    return node;
}

static Ordinals *ordinals_of(Outline *outline, OutlineNode *scope)
{
    if (!scope->ordinals) {
        scope->ordinals = ARENA_NEW(&outline->arena, Ordinals, 1);
        VECTOR_PUSH(&outline->all_ordinals, scope->ordinals);
        tag_scope(outline, scope);
    }
    return scope->ordinals;
}

/* Replacing them. */

static void append_ordinal(Buffer *result, Ordinal ordinal)
{
    buffer_format(result, ordinal.is_tag ? "#%06x" : "%u", ordinal.value);
}

static Ordinal take_unused(Ordinals *ordinals, const OutlineNode *scope, Ordinal tag)
{
    Span text = ordinals->unused ? (Span){0} : scope->whole, before;
    for (Ordinal ordinal; take_ordinal(&text, &before, &ordinal);)
        ordinals->unused = MAXIMUM(ordinals->unused, ordinal.value + 1);
    Ordinal fresh = {tag.numbering, false, ordinals->unused++};
    pair(ordinals, tag, fresh);
    return fresh;
}

static void replace(Outline *outline, OutlineNode *node, Buffer *result, Span text, bool hides)
{
    Span before = text;
    for (Ordinal found; !outline->is_exact && take_ordinal(&text, &before, &found);) {
        buffer_add(result, before);
        OutlineNode *scope = scope_of(node, found.numbering);
        Ordinals *ordinals = ordinals_of(outline, scope);
        uint64_t other = map_get(&ordinals->counterparts, MAP_KEY(found));
        if (found.is_tag != hides && other)
            found = (Ordinal){found.numbering, hides, (uint32_t)(other - 1)};
        else if (found.is_tag && !hides)
            found = take_unused(ordinals, scope, found);
        append_ordinal(result, found);
    }
    buffer_add(result, before);
}

void ordinals_hide(Outline *outline, OutlineNode *node, Buffer *result, Span text)
{
    replace(outline, node, result, text, true);
}

void ordinals_restore(Outline *outline, OutlineNode *node, Buffer *result, Span text)
{
    replace(outline, node, result, text, false);
}

OutlineNode *ordinals_source_method(Outline *outline, OutlineNode *node)
{
    if (node->kind <= OUTLINE_MANIFEST || !node->token)
        return NULL;
    CLEANUP(buffer_deinit) Buffer key = {0};
    outline_spell_key(outline, &key, node);
    Ordinals *ordinals = ordinals_of(outline, scope_of(node, OF_METHODS));
    Span text = buffer_span(&key), before;
    for (Ordinal ordinal; take_ordinal(&text, &before, &ordinal);)
        if (ordinal.numbering == OF_METHODS)
            return map_get_pointer(&ordinals->methods, MAP_KEY(ordinal));
    return NULL;
}

/* Whether the method is a lambda, or belongs to the state machine of one. */
static bool is_of_lambda(Outline *outline, const OutlineNode *node)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    if (node->kind == OUTLINE_METHOD && node->token)
        outline_spell_key(outline, &key, node);
    Span text = buffer_span(&key);
    return span_search(text, SPAN(">b__")) < text.size ||
           span_search(text, SPAN("_Lambda$__")) < text.size;
}

static void add_lambdas(Outline *outline, const OutlineNode *parent, const OutlineNode *source,
                        OutlineNodes *lambdas)
{
    OUTLINE_CHILDREN (child, parent) {
        if (node_is_generated_class(child))
            add_lambdas(outline, child, source, lambdas);
        else if (is_of_lambda(outline, child) && ordinals_source_method(outline, child) == source)
            VECTOR_PUSH(lambdas, child);
    }
}

void ordinals_list_lambdas(Outline *outline, OutlineNode *lambda, OutlineNodes *lambdas)
{
    if (!outline->is_exact && is_of_lambda(outline, lambda))
        add_lambdas(outline, scope_of(lambda, OF_METHODS), ordinals_source_method(outline, lambda),
                    lambdas);
}
