/* How a user names a type or a member, in every command: by a tail of its full name, which may have
 * wildcards and a list of parameters, or by its token. docs/names.md has the rules. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/reader.h"

typedef struct NamePattern {
    Span name;       /* As name_normalize gives it. For a token, the text that was typed. */
    Span parameters; /* What stood within the parentheses. */
    bool has_parameters, has_wildcards;
    Token token; /* If set, the name does not count. */
} NamePattern;

/* The pattern's texts go into `arena`. */
MUST_CHECK bool pattern_parse(NamePattern *pattern, Span text, Arena *arena, Error *error);

/* `token` is a definition or a reference, of a type or a member. A method also goes by its name in
 * the source, such as that of its property. `name` is left with the full name that matched. */
bool pattern_matches(const NamePattern *pattern, const Metadata *metadata, Token token,
                     Buffer *name);

/* The same without regard to the parameters. */
bool pattern_matches_name(const NamePattern *pattern, const Metadata *metadata, Token token,
                          Buffer *name);

/* For a full name that has no token, as name_normalize gives it. */
bool pattern_matches_text(const NamePattern *pattern, const Metadata *metadata, Span name);

/* Appends the full name of a definition or a reference, from the names in the metadata. */
void name_definition(Buffer *text, const Metadata *metadata, Token token);

static inline bool token_is_named_type(Token token)
{
    return token_table(token) == TABLE_TYPE_DEF || token_table(token) == TABLE_TYPE_REF;
}

/* The TypeDef or TypeRef that declares a member; or zero. */
Token type_of_member(const Metadata *metadata, Token member);
