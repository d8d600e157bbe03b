#include "analysis/search/pattern.h"

#include "analysis/search/parameters.h"
#include "base/text.h"
#include "base/unicode.h"
#include "format/metadata/module.h"
#include "format/pdb/names.h"
#include "syntax/speller.h"

enum {
    LONGEST_PATTERN = 1 << 14
};

/* Parsing. */

static bool parse_token(Span text, Token *token)
{
    return span_take(&text, SPAN("0x")) && parse_number(text, 16, token) && token_row(*token);
}

bool pattern_parse(NamePattern *pattern, Span text, Arena *arena, Error *error)
{
    *pattern = (NamePattern){0};
    text = text_trim(text);
    if (text.size > LONGEST_PATTERN)
        return FAIL(error, "the name is too long");
    Token token;
    if (parse_token(text, &token)) {
        *pattern = (NamePattern){arena_copy(arena, text), .token = token};
        return true;
    }
    Span typed = text;
    size_t open = span_find(text, '(');
    if (open < text.size && span_ends_with(text, SPAN(")"))) {
        pattern->has_parameters = true;
        pattern->parameters =
            arena_copy(arena, span_make(text.data + open + 1, text.size - open - 2));
        text = span_trim(span_make(text.data, open));
    }
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_normalize(&name, text);
    pattern->name = arena_copy(arena, buffer_span(&name));
    pattern->has_wildcards = strpbrk(buffer_string(&name), "*?");
    return (name.size && !span_ends_with(pattern->name, SPAN("."))) ||
           FAIL(error, "expected a name such as Type.Member or Type.Method(int), not '%.*s'",
                SPAN_ARGS(typed));
}

/* Names. */

static Span own_name(const Metadata *metadata, Token token)
{
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
    case TABLE_TYPE_REF:
        return name_of_token_alone(metadata, token);
    case TABLE_FIELD:
        return name_of_field_alone(metadata, token);
    case TABLE_PROPERTY:
        return metadata_string(metadata, PROPERTY_NAME, token_row(token));
    case TABLE_EVENT:
        return metadata_string(metadata, EVENT_NAME, token_row(token));
    default:
        return name_of_callee_alone(metadata, token);
    }
}

Token type_of_member(const Metadata *metadata, Token member)
{
    uint32_t row = token_row(member);
    switch (token_table(member)) {
    case TABLE_FIELD:
        return token_make(TABLE_TYPE_DEF, metadata_list_owner(metadata, TYPE_DEF_FIELDS, row));
    case TABLE_PROPERTY:
        return metadata_token(metadata, PROPERTY_MAP_PARENT,
                              metadata_list_owner(metadata, PROPERTY_MAP_PROPERTIES, row));
    case TABLE_EVENT:
        return metadata_token(metadata, EVENT_MAP_PARENT,
                              metadata_list_owner(metadata, EVENT_MAP_EVENTS, row));
    default:
        member = type_of_callee(metadata, member);
        /* A call with variable arguments has the method itself for its parent. */
        return token_table(member) == TABLE_METHOD ? type_of_callee(metadata, member) : member;
    }
}

void name_definition(Buffer *text, const Metadata *metadata, Token token)
{
    Token type = token_is_named_type(token) ? token : type_of_member(metadata, token);
    if (type == token || (token_is_named_type(type) && type != token_make(TABLE_TYPE_DEF, 1))) {
        name_type_token(text, metadata, type);
        buffer_text(text, type == token ? "" : ".");
    }
    if (type != token)
        buffer_add(text, own_name(metadata, token));
}

/* What the source calls a member that has another name in the metadata; or nothing. */
static Span name_in_language(const Metadata *metadata, Token token, Span own)
{
    static const char *const accessors[] = {"get_", "set_", "add_", "remove_"};
    if (token_is_named_type(token) || token_table(token) == TABLE_FIELD)
        return (Span){0};
    if (span_is(own, TOP_LEVEL_METHOD))
        return SPAN("Main");
    if (span_is(own, ".ctor"))
        return name_of_token_alone(metadata, type_of_member(metadata, token));
    size_t dot = span_find_last(own, '.');
    bool is_explicit = dot && dot < own.size && span_at(own, 0) != '<'; /* An interface's member. */
    own = is_explicit ? span_skip(own, dot + 1) : own;
    for (size_t i = 0; i < COUNT_OF(accessors); i++)
        if (span_take(&own, span_of(accessors[i])))
            return own;
    return is_explicit ? own : (Span){0};
}

/* Wildcards. */

/* Given which prefixes of the name fit so far, finds those that fit with one more character of the
 * pattern. `*` passes a dot only from `own` on, where the member's own name starts. */
static void advance(bool *fits, Span name, size_t own, Span *pattern)
{
    bool is_deep = span_take(pattern, SPAN("**"));
    if (is_deep || span_take(pattern, SPAN("*"))) {
        for (size_t at = 0; at < name.size; at++)
            fits[at + 1] |= fits[at] && (is_deep || at >= own || name.data[at] != '.');
        return;
    }
    uint8_t wanted = pattern->data[0];
    *pattern = span_skip(*pattern, 1);
    for (size_t at = name.size; at > 0; at--)
        fits[at] = fits[at - 1] && (wanted == '?' || name.data[at - 1] == wanted);
    fits[0] = false;
    /* `?` stands for a character, which may be several bytes. */
    for (size_t at = 1; wanted == '?' && at < name.size; at++)
        if (fits[at] && utf8_continues(name.data[at]))
            fits[at] = false, fits[at + 1] = true;
}

static bool has_tail(const NamePattern *pattern, Span name, size_t own_size)
{
    if (name_has_tail(name, pattern->name) || !pattern->has_wildcards)
        return name_has_tail(name, pattern->name);
    CLEANUP(buffer_deinit) Buffer flags = {0};
    for (size_t at = 0; at <= name.size; at++)
        buffer_u8(&flags, !at || name.data[at - 1] == '.');
    for (Span rest = pattern->name; rest.size;)
        advance((bool *)flags.data, name, name.size - own_size, &rest);
    return flags.data[name.size];
}

/* Matching. */

/* Most members fail on their own name, which saves building the full one. */
static bool may_match(const NamePattern *pattern, Span own_name)
{
    Span end = pattern->name;
    for (const char *wildcard = "*?"; pattern->has_wildcards && *wildcard; wildcard++)
        if (span_find_last(end, (uint8_t)*wildcard) < end.size)
            end = span_skip(end, span_find_last(end, (uint8_t)*wildcard) + 1);
    return pattern->token || span_ends_with(end, own_name) || span_ends_with(own_name, end);
}

/* A reference has the token of its definition if the two are in one module and have one name. */
static bool matches_token(Token wanted, const Metadata *metadata, Token token)
{
    if (token != wanted && token_table(token) == TABLE_METHOD_SPEC)
        token = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(token));
    if (token == wanted || token_table(token) != TABLE_MEMBER_REF)
        return token == wanted;
    Column signature = token_table(wanted) == TABLE_FIELD ? FIELD_SIGNATURE : METHOD_SIGNATURE;
    return schema_columns[signature].table == token_table(wanted) &&
           span_equal(own_name(metadata, token), own_name(metadata, wanted)) &&
           type_of_member(metadata, token) == type_of_member(metadata, wanted) &&
           span_equal(metadata_blob(metadata, MEMBER_REF_SIGNATURE, token_row(token)),
                      metadata_blob(metadata, signature, token_row(wanted)));
}

/* An explicit implementation has such a name as `IList<T>.Add`, of which a pattern keeps less. */
static bool has_marks(Span own)
{
    for (size_t at = 1; at < own.size; at++)
        if (own.data[at] == '<' || own.data[at] == '`' || own.data[at] == '/' ||
            own.data[at] == '+')
            return true;
    return false;
}

static bool matches_without_marks(const NamePattern *pattern, const Metadata *metadata, Token token,
                                  Buffer *name)
{
    Span own = own_name(metadata, token);
    name->size = 0;
    name_definition(name, metadata, token);
    size_t start = name->size -= own.size;
    name_normalize(name, own);
    return has_tail(pattern, buffer_span(name), name->size - start);
}

bool pattern_matches_name(const NamePattern *pattern, const Metadata *metadata, Token token,
                          Buffer *name)
{
    Span own = own_name(metadata, token), other = name_in_language(metadata, token, own);
    bool is_generated = token_table(token) == TABLE_METHOD && span_starts_with(own, SPAN("<"));
    if (!pattern->token && has_marks(own) && matches_without_marks(pattern, metadata, token, name))
        return true;
    if (pattern->token ? !matches_token(pattern->token, metadata, token)
                       : !is_generated && !may_match(pattern, own) &&
                             !(other.size && may_match(pattern, other)))
        return false;
    name->size = 0;
    name_definition(name, metadata, token);
    if (pattern->token || has_tail(pattern, buffer_span(name), own.size))
        return true;
    if (other.size) {
        name->size -= own.size;
        buffer_add(name, other);
    } else if (is_generated) {
        name->size = 0;
        name_method_as_written(name, metadata, token_row(token));
    }
    return (other.size || is_generated) && has_tail(pattern, buffer_span(name), other.size);
}

bool pattern_matches(const NamePattern *pattern, const Metadata *metadata, Token token,
                     Buffer *name)
{
    Table table = token_table(token);
    return pattern_matches_name(pattern, metadata, token, name) &&
           (!pattern->has_parameters ||
            ((table == TABLE_METHOD || table == TABLE_METHOD_SPEC ||
              (table == TABLE_MEMBER_REF && !member_is_field(metadata, token))) &&
             parameters_are_spelled(metadata, token, pattern->parameters)));
}

bool pattern_matches_text(const NamePattern *pattern, const Metadata *metadata, Span name)
{
    CLEANUP(buffer_deinit) Buffer of_token = {0};
    if (!pattern->token)
        return !pattern->has_parameters && has_tail(pattern, name, 0);
    if (token_is_named_type(pattern->token) || token_table(pattern->token) == TABLE_FIELD ||
        token_table(pattern->token) == TABLE_PROPERTY)
        name_definition(&of_token, metadata, pattern->token);
    return span_equal(buffer_span(&of_token), name);
}
