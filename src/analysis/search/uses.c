/* The callers of a method, and the uses of a type or a member. The tables are matched first, so the
 * code is read only in a module that refers to what is sought. */
#include "analysis/search/attribute_texts.h"
#include "analysis/search/searcher.h"
#include "format/pdb/names.h"
#include "syntax/speller.h"

typedef struct UseSearch {
    Searcher *searcher;
    const Metadata *metadata;
    /* For each row, the type or the member that it is or mentions, of those sought; or zero. */
    Token *found[TABLE_COUNT];
    bool has_any, has_types;
    Arena arena;
} UseSearch;

static Token found_for(const UseSearch *search, Token token)
{
    return metadata_has(search->metadata, token) && search->found[token_table(token)]
               ? search->found[token_table(token)][token_row(token)]
               : 0;
}

/* The tables. */

typedef struct SignatureSearch {
    const UseSearch *search;
    Token found;
} SignatureSearch;

static void visit_type(void *context, Token type, Span encoded)
{
    (void)encoded;
    SignatureSearch *within = context;
    within->found = within->found ? within->found : found_for(within->search, type);
}

static Token found_in_signature(const UseSearch *search, Column column, uint32_t row)
{
    SignatureSearch within = {search, 0};
    if (search->has_types)
        signature_visit_tokens(metadata_blob(search->metadata, column, row),
                               column == TYPE_SPEC_SIGNATURE, &(TokenVisitor){visit_type, &within});
    return within.found;
}

/* As in C#, `Obsolete` also names ObsoleteAttribute. */
static bool names_type(const UseSearch *search, Token type)
{
    const NamePattern *pattern = &search->searcher->query->pattern;
    if (searcher_matches(search->searcher, search->metadata, type))
        return true;
    if (pattern->token || pattern->has_parameters ||
        !span_ends_with(name_of_token_alone(search->metadata, type), SPAN("Attribute")))
        return false;
    Span name = searcher_describe(search->searcher, search->metadata, type);
    return name_has_tail(span_make(name.data, name.size - strlen("Attribute")), pattern->name);
}

static Token found_in_member(const UseSearch *search, Token member)
{
    const Metadata *metadata = search->metadata;
    if ((search->searcher->query->kind == QUERY_USES || !member_is_field(metadata, member)) &&
        searcher_matches(search->searcher, metadata, member))
        return member;
    if (!search->has_types)
        return 0;
    return found_for(search, token_table(member) == TABLE_MEMBER_REF
                                 ? metadata_token(metadata, MEMBER_REF_PARENT, token_row(member))
                                 : type_of_member(metadata, member));
}

static Token found_in_row(const UseSearch *search, Token token)
{
    uint32_t row = token_row(token);
    Token generic;
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
    case TABLE_TYPE_REF:
        return search->searcher->query->kind == QUERY_USES && names_type(search, token) ? token : 0;
    case TABLE_TYPE_SPEC:
        return found_in_signature(search, TYPE_SPEC_SIGNATURE, row);
    case TABLE_STAND_ALONE_SIG:
        return found_in_signature(search, STAND_ALONE_SIG_SIGNATURE, row);
    case TABLE_METHOD_SPEC:
        generic = found_for(search, metadata_token(search->metadata, METHOD_SPEC_METHOD, row));
        return generic ? generic : found_in_signature(search, METHOD_SPEC_INSTANTIATION, row);
    default:
        return found_in_member(search, token);
    }
}

/* Each table comes after those that its rows refer to. */
static void match_tables(UseSearch *search)
{
    static const Table tables[] = {TABLE_TYPE_DEF,    TABLE_TYPE_REF,       TABLE_TYPE_SPEC,
                                   TABLE_FIELD,       TABLE_METHOD,         TABLE_MEMBER_REF,
                                   TABLE_METHOD_SPEC, TABLE_STAND_ALONE_SIG};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        Token *found = ARENA_NEW(&search->arena, Token, search->metadata->rows[tables[i]] + 1);
        search->found[tables[i]] = found;
        ROWS_EACH (row, metadata_all(search->metadata, tables[i])) {
            found[row] = found_in_row(search, token_make(tables[i], row));
            search->has_any |= found[row] != 0;
            search->has_types |= token_is_named_type(found[row]);
        }
    }
}

/* Code. */

static void add_hit(const UseSearch *search, HitKind kind, Token place, uint32_t offset,
                    Token found)
{
    if (found)
        searcher_add(search->searcher, (Hit){kind, place, offset,
                                             .subject = searcher_describe(
                                                 search->searcher, search->metadata, found)});
}

/* A call of a property's accessor counts as a read or a write, unless callers are sought. */
static HitKind kind_of_call(const UseSearch *search, Token callee)
{
    Span name = name_of_callee_alone(search->metadata, callee);
    if (search->searcher->query->kind == QUERY_CALLERS)
        return HIT_CALL;
    return span_starts_with(name, SPAN("get_"))   ? HIT_READ
           : span_starts_with(name, SPAN("set_")) ? HIT_WRITE
                                                  : HIT_CALL;
}

static HitKind kind_of_use(const UseSearch *search, Opcode opcode, Token member)
{
    switch (opcode) {
    case OP_LDFLD:
    case OP_LDSFLD:
        return HIT_READ;
    case OP_STFLD:
    case OP_STSFLD:
        return HIT_WRITE;
    case OP_LDFLDA:
    case OP_LDSFLDA:
        return HIT_ADDRESS;
    case OP_LDFTN:
    case OP_LDVIRTFTN:
        return HIT_POINTER;
    case OP_LDTOKEN:
        return HIT_USE;
    default:
        return kind_of_call(search, member);
    }
}

static void visit_token(void *context, Token method, const Instruction *instruction)
{
    const UseSearch *search = context;
    Token found = found_for(search, (Token)instruction->operand);
    if (found)
        add_hit(search,
                token_is_named_type(found) ? HIT_USE
                                           : kind_of_use(search, instruction->opcode, found),
                method, instruction->offset, found);
}

static void visit_body(void *context, Token method, const MethodBody *body)
{
    const UseSearch *search = context;
    add_hit(search, HIT_USE, method, NO_OFFSET, found_for(search, body->locals));
    VECTOR_EACH (clause, &body->clauses)
        add_hit(search, HIT_USE, method, clause->handler_start, found_for(search, clause->caught));
}

/* Declarations. */

static void search_declarations(const UseSearch *search)
{
    static const Column types[] = {TYPE_DEF_EXTENDS, INTERFACE_IMPL_INTERFACE, CONSTRAINT_TYPE,
                                   EVENT_TYPE};
    static const Column signatures[] = {FIELD_SIGNATURE, METHOD_SIGNATURE, PROPERTY_SIGNATURE};
    const Metadata *metadata = search->metadata;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        ROWS_EACH (row, metadata_all(metadata, schema_columns[types[i]].table))
            add_hit(search, HIT_DECLARATION, token_make(schema_columns[types[i]].table, row),
                    NO_OFFSET, found_for(search, metadata_token(metadata, types[i], row)));
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        ROWS_EACH (row, metadata_all(metadata, schema_columns[signatures[i]].table))
            add_hit(search, HIT_DECLARATION, token_make(schema_columns[signatures[i]].table, row),
                    NO_OFFSET, found_in_signature(search, signatures[i], row));
}

static void search_attributes(const UseSearch *search)
{
    const Metadata *metadata = search->metadata;
    ROWS_EACH (row, metadata_all(metadata, TABLE_CUSTOM_ATTRIBUTE))
        add_hit(search, HIT_ATTRIBUTE, metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, row),
                NO_OFFSET,
                found_for(search, metadata_token(metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, row)));
}

/* The arguments of attributes name types and members in text, and not by tokens. */

static void try_name(const UseSearch *search, HitKind kind, uint32_t attribute, Span written)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_normalize(&name, written);
    if (pattern_matches_text(&search->searcher->query->pattern, search->metadata,
                             buffer_span(&name)))
        searcher_add(search->searcher,
                     (Hit){kind,
                           metadata_token(search->metadata, CUSTOM_ATTRIBUTE_PARENT, attribute),
                           NO_OFFSET, .subject = buffer_span(&name)});
}

/* In `List`1[[A.B, Lib]], System`, whatever follows a comma and a space describes an assembly. */
static void try_type_names(const UseSearch *search, uint32_t attribute, Span text)
{
    for (size_t size; text.size; text = span_skip(text, size + 1)) {
        size = MINIMUM(span_find(text, ','), MINIMUM(span_find(text, '['), span_find(text, ']')));
        if (size && span_at(text, 0) != ' ')
            try_name(search, HIT_USE, attribute, span_make(text.data, size));
    }
}

static void search_arguments(const UseSearch *search, uint32_t attribute)
{
    CLEANUP(vector_deinit) AttributeTexts texts = {0};
    attribute_texts_read(search->metadata, attribute, &texts);
    VECTOR_EACH (each, &texts) {
        if (each->kind == TEXT_OF_TYPE)
            try_type_names(search, attribute, each->text);
        if (each->kind != TEXT_OF_MEMBER)
            continue;
        CLEANUP(buffer_deinit) Buffer member = {0};
        Token constructor =
            metadata_token(search->metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, attribute);
        name_type_token(&member, search->metadata, type_of_member(search->metadata, constructor));
        buffer_format(&member, ".%.*s", SPAN_ARGS(each->text));
        try_name(search, HIT_WRITE, attribute, buffer_span(&member));
    }
}

void search_uses(Searcher *searcher)
{
    UseSearch search = {searcher, .metadata = searcher->metadata};
    match_tables(&search);
    if (search.has_types)
        search_declarations(&search);
    if (searcher->query->kind == QUERY_USES)
        ROWS_EACH (row, metadata_all(search.metadata, TABLE_CUSTOM_ATTRIBUTE))
            search_arguments(&search, row);
    if (search.has_any) {
        search_attributes(&search);
        searcher_scan_code(searcher, &(CodeVisitor){visit_body, visit_token, &search});
    }
    arena_deinit(&search.arena);
}
