/* Prints any token, and caches the text. */
#include "os/pages.h"
#include "syntax/soundness.h"
#include "syntax/spell_member.h"

static void spell_failure(Speller *speller, Buffer *text)
{
    buffer_char(text, '?');
    speller->failed = true;
}

static void spell_assembly_ref(const Speller *speller, Buffer *text, uint32_t row)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    buffer_add(&name, metadata_string(speller->metadata, ASSEMBLY_REF_NAME, row));
    if (speller_has_twin(speller, token_make(TABLE_ASSEMBLY_REF, row)))
        buffer_format(&name, "#%u", row);
    speller_name(speller, text, buffer_span(&name));
}

static void spell_module(const Speller *speller, Buffer *text, Span name)
{
    buffer_text(text, "[.module ");
    speller_name(speller, text, name);
    buffer_char(text, ']');
}

static void spell_type_ref(Speller *speller, Buffer *text, uint32_t row)
{
    const Metadata *metadata = speller->metadata;
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, row);
    if (!scope) {
        buffer_text(text, "[*]");
    } else if (token_table(scope) == TABLE_ASSEMBLY_REF) {
        buffer_char(text, '[');
        spell_token(speller, text, scope);
        buffer_char(text, ']');
    } else {
        spell_token(speller, text, scope);
        if (token_table(scope) == TABLE_TYPE_REF)
            buffer_char(text, '/');
    }
    spell_declared_name(speller, text, token_make(TABLE_TYPE_REF, row));
}

static void spell_type_def(Speller *speller, Buffer *text, uint32_t row)
{
    uint32_t enclosing = metadata_enclosing_type(speller->metadata, row);
    if (enclosing) {
        spell_token(speller, text, token_make(TABLE_TYPE_DEF, enclosing));
        buffer_char(text, '/');
    }
    spell_declared_name(speller, text, token_make(TABLE_TYPE_DEF, row));
}

static void spell_afresh(Speller *speller, Buffer *text, Token token)
{
    const Metadata *metadata = speller->metadata;
    uint32_t row = token_row(token);
    Cursor signature;
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        spell_type_def(speller, text, row);
        break;
    case TABLE_TYPE_REF:
        spell_type_ref(speller, text, row);
        break;
    case TABLE_TYPE_SPEC:
        signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, row));
        spell_type(speller, text, &signature);
        break;
    case TABLE_FIELD:
    case TABLE_METHOD:
    case TABLE_MEMBER_REF:
    case TABLE_METHOD_SPEC:
        (member_is_field(metadata, token) ? spell_field : spell_method)(speller, text, token);
        break;
    case TABLE_STAND_ALONE_SIG:
        spell_call_site(speller, text, token);
        break;
    case TABLE_ASSEMBLY_REF:
        spell_assembly_ref(speller, text, row);
        break;
    case TABLE_MODULE_REF:
        spell_module(speller, text, metadata_string(metadata, MODULE_REF_NAME, row));
        break;
    case TABLE_MODULE:
        spell_module(speller, text, metadata_string(metadata, MODULE_NAME, row));
        break;
    default:
        spell_failure(speller, text);
    }
}

/* What has been worked out about a token. */
typedef struct TokenCacheEntry {
    const uint8_t *text; /* Null unless the token's text is cached. */
    uint32_t arguments;
    uint32_t size : 24;
    bool needs_no_context : 1; /* The text is right only outside generic types and methods. */
    bool says_all : 1;
    bool is_sound : 1, is_field : 1, was_spelled : 1, has_shape : 1, has_this : 1, returns : 1;
} TokenCacheEntry;

static TokenCacheEntry *new_table(Speller *speller, Table table)
{
    size_t count = speller->metadata->rows[table];
    TokenCacheEntry *rows = ARENA_NEW(&speller->arena, TokenCacheEntry, count);
    pages_claim(rows, count * sizeof *rows);
    return rows;
}

/* Null for a token that cannot be spelled. */
ALWAYS_INLINE TokenCacheEntry *cache_entry_of(Speller *speller, Token token)
{
    if (!metadata_has(speller->metadata, token))
        return NULL;
    TokenCacheEntry **table = &speller->known[token_table(token)];
    if (!*table)
        *table = new_table(speller, token_table(token));
    TokenCacheEntry *known = &(*table)[token_row(token) - 1];
    if (!known->is_sound) {
        known->is_sound = !speller->makes_sound || reference_is_sound(speller->metadata, token);
        known->is_field = member_is_field(speller->metadata, token);
    }
    return known->is_sound ? known : NULL;
}

bool speller_can_spell(Speller *speller, Token token)
{
    return cache_entry_of(speller, token);
}

bool speller_is_field(Speller *speller, Token member)
{
    const TokenCacheEntry *known = cache_entry_of(speller, member);
    return known ? known->is_field : member_is_field(speller->metadata, member);
}

bool speller_says_all(Speller *speller, Token definition)
{
    TokenCacheEntry *known = cache_entry_of(speller, definition);
    if (known && !known->says_all)
        known->says_all = declaration_says_all(speller->metadata, definition);
    return known && known->says_all;
}

static const TokenCacheEntry *place_in_cache(const Speller *speller, Token token)
{
    bool is_placed = metadata_has(speller->metadata, token) && speller->known[token_table(token)];
    return is_placed ? &speller->known[token_table(token)][token_row(token) - 1] : NULL;
}

void speller_prefetch(const Speller *speller, Token token)
{
    prefetch(place_in_cache(speller, token));
}

void speller_prefetch_text(const Speller *speller, Token token)
{
    const TokenCacheEntry *known = place_in_cache(speller, token);
    if (!known || !known->text) {
        metadata_prefetch(speller->metadata, token);
        return;
    }
    prefetch(known->text);
    prefetch(known->text + known->size / 2);
    prefetch(known->text + known->size);
}

bool speller_has_spelled(const Speller *speller, Token token)
{
    const TokenCacheEntry *known = place_in_cache(speller, token);
    return known && known->was_spelled;
}

CallShape speller_call_shape(Speller *speller, Token token)
{
    TokenCacheEntry *known = cache_entry_of(speller, token);
    if (!known)
        return (CallShape){0};
    if (!known->has_shape) {
        CallShape shape = signature_call_shape(speller_signature(speller, token));
        known->arguments = shape.arguments;
        known->has_this = shape.has_this;
        known->returns = shape.returns;
        known->has_shape = true;
    }
    return (CallShape){known->arguments, known->has_this, known->returns};
}

static void forget_spellings(Speller *speller)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        for (uint32_t i = 0; speller->known[table] && i < speller->metadata->rows[table]; i++)
            if (speller->known[table][i].text)
                speller->known[table][i].text = NULL;
    arena_deinit(&speller->kept);
    speller->kept_size = 0;
}

static void keep(Speller *speller, TokenCacheEntry *known, Span spelling)
{
    if (speller->most_kept && speller->kept_size > speller->most_kept)
        forget_spellings(speller);
    known->text = arena_copy(&speller->kept, spelling).data;
    known->size = (uint32_t)spelling.size;
    known->needs_no_context = speller->used_context;
    speller->kept_size += spelling.size;
}

static bool has_context(const Speller *speller)
{
    return rows_count(speller->type_parameters) || rows_count(speller->method_parameters);
}

/* Text that holds a placeholder for an unsound reference is not cached, so that each use is
 * counted. */
static void spell_and_keep(Speller *speller, Buffer *text, Token token, TokenCacheEntry *known)
{
    size_t start = text->size, unsound = speller->unsound_references;
    bool outer_used_context = speller->used_context;
    speller->used_context = false;
    speller->depth++;
    spell_afresh(speller, text, token);
    speller_token_comment(speller, text, token);
    speller->depth--;
    speller->failed |= text->size - start > LONGEST_SPELLING;
    known->was_spelled = true;
    if (!(speller->used_context && has_context(speller)) && !speller->failed &&
        speller->unsound_references == unsound)
        keep(speller, known, buffer_since(text, start));
    speller->used_context |= outer_used_context;
}

void spell_token(Speller *speller, Buffer *text, Token token)
{
    TokenCacheEntry *known = cache_entry_of(speller, token);
    if (!known && speller->makes_sound) {
        buffer_text(text, "mdtoken(0)");
        speller->unsound_references++;
    } else if (!known || speller->depth >= DEEPEST_SPELLING ||
               (speller->failed && speller->depth) || speller_is_full(speller, text)) {
        spell_failure(speller, text);
    } else if (known->text && !(known->needs_no_context && has_context(speller))) {
        speller->used_context |= known->needs_no_context;
        buffer_add(text, span_make(known->text, known->size));
    } else {
        spell_and_keep(speller, text, token, known);
    }
}

void spell_tagged_token(Speller *speller, Buffer *text, Token token)
{
    Table table = token_table(token);
    if (!coded_index_allows(CODED_TYPE_DEF_OR_REF, table))
        buffer_text(text, member_is_field(speller->metadata, token) ? "field " : "method ");
    spell_token(speller, text, token);
}
