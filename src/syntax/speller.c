#include "syntax/speller.h"

#include "format/metadata/module.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/spell_member.h"
#include "syntax/twins.h"

void speller_init(Speller *speller, const Metadata *metadata)
{
    *speller = (Speller){.metadata = metadata};
}

void speller_deinit(Speller *speller)
{
    arena_deinit(&speller->arena);
    arena_deinit(&speller->kept);
}

static Rows generic_parameters(const Metadata *metadata, Table table, uint32_t row)
{
    return row ? metadata_find(metadata, GENERIC_PARAM_OWNER, token_make(table, row)) : (Rows){0};
}

void speller_enter(Speller *speller, uint32_t type, uint32_t method)
{
    speller->type_parameters = generic_parameters(speller->metadata, TABLE_TYPE_DEF, type);
    speller->method_parameters = generic_parameters(speller->metadata, TABLE_METHOD, method);
}

void speller_name(const Speller *speller, Buffer *text, Span name)
{
    if (speller_is_full(speller, text))
        return;
    if (speller->dialect.quotes_all_names)
        spell_quoted(text, name, '\'');
    else
        spell_name(text, name);
}

void speller_simple_name(const Speller *speller, Buffer *text, Span name)
{
    if (speller_is_full(speller, text))
        return;
    if (speller->dialect.quotes_all_names)
        spell_quoted(text, name, '\'');
    else
        spell_simple_name(text, name);
}

void speller_full_name(const Speller *speller, Buffer *text, Span space, Span name)
{
    if (space.size) {
        speller_name(speller, text, space);
        buffer_char(text, '.');
    }
    speller_name(speller, text, name);
}

void speller_string(const Speller *speller, Buffer *text, Span units)
{
    dialect_conventions(&speller->dialect)->literals.string(text, units);
}

void speller_token_comment(const Speller *speller, Buffer *text, Token token)
{
    if (speller->dialect.shows_tokens)
        buffer_format(text, "/*%08X*/", token);
}

bool speller_has_twin(const Speller *speller, Token token)
{
    return speller->twins && map_get(speller->twins, MAP_KEY(token));
}

void spell_method_name(const Speller *speller, Buffer *text, Span name)
{
    if (is_constructor_name(name))
        buffer_add(text, name);
    else
        speller_name(speller, text, name);
}

/* `privatescope` members may share a name, so ILAsm marks all of them, twins or not. */
static bool needs_twin_mark(const Speller *speller, Token token)
{
    Column flags = token_table(token) == TABLE_FIELD ? FIELD_FLAGS : METHOD_FLAGS;
    return speller_has_twin(speller, token) ||
           ((token_table(token) == TABLE_FIELD || token_table(token) == TABLE_METHOD) &&
            !(metadata_number(speller->metadata, flags, token_row(token)) & MEMBER_ACCESS_MASK));
}

void spell_declared_name(const Speller *speller, Buffer *text, Token definition)
{
    Table table = token_table(definition);
    uint32_t row = token_row(definition);
    Column column = table == TABLE_TYPE_DEF   ? TYPE_DEF_NAME
                    : table == TABLE_TYPE_REF ? TYPE_REF_NAME
                    : table == TABLE_FIELD    ? FIELD_NAME
                                              : METHOD_NAME;
    Span name = metadata_string(speller->metadata, column, row);
    CLEANUP(buffer_deinit) Buffer marked = {0};
    if (needs_twin_mark(speller, definition)) {
        buffer_format(&marked, "%.*s" TWIN_SUFFIX_FORMAT, SPAN_ARGS(name),
                      metadata_direct_token(speller->metadata, definition));
        name = buffer_span(&marked);
    }
    if (table == TABLE_TYPE_DEF || table == TABLE_TYPE_REF)
        speller_full_name(speller, text, metadata_string(speller->metadata, column + 1, row), name);
    else
        (table == TABLE_FIELD ? speller_name : spell_method_name)(speller, text, name);
}
