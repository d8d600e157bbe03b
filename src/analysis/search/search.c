#include "analysis/search/parameters.h"
#include "analysis/search/searcher.h"
#include "syntax/speller.h"

void search_result_deinit(SearchResult *result)
{
    vector_deinit(&result->hits);
    arena_deinit(&result->arena);
}

bool searcher_matches(Searcher *searcher, const Metadata *metadata, Token token)
{
    const NamePattern *pattern = &searcher->query->pattern;
    return (!pattern->token || metadata == searcher->metadata) &&
           pattern_matches(pattern, metadata, token, &searcher->name);
}

static Token definition_around(const Metadata *metadata, Token place)
{
    uint32_t row = token_row(place);
    switch (token_table(place)) {
    case TABLE_PARAM:
        return token_make(TABLE_METHOD, metadata_list_owner(metadata, METHOD_PARAMS, row));
    case TABLE_INTERFACE_IMPL:
        return metadata_token(metadata, INTERFACE_IMPL_CLASS, row);
    case TABLE_GENERIC_PARAM:
        return metadata_token(metadata, GENERIC_PARAM_OWNER, row);
    case TABLE_CONSTRAINT:
        return definition_around(metadata, metadata_token(metadata, CONSTRAINT_OWNER, row));
    default:
        return place;
    }
}

void searcher_add(Searcher *searcher, Hit hit)
{
    hit.place = definition_around(searcher->metadata, hit.place);
    hit.subject = arena_copy(&searcher->result->arena, hit.subject);
    hit.key = arena_copy(&searcher->result->arena, hit.key);
    VECTOR_PUSH(&searcher->result->hits, hit);
}

Span searcher_describe(Searcher *searcher, const Metadata *metadata, Token token)
{
    Table table = token_table(token);
    searcher->name.size = 0;
    name_definition(&searcher->name, metadata, token);
    if (table == TABLE_METHOD || table == TABLE_METHOD_SPEC ||
        (table == TABLE_MEMBER_REF && !member_is_field(metadata, token)))
        parameter_types_spell(&searcher->name, metadata, token);
    return buffer_span(&searcher->name);
}

static bool scan_body(const CodeVisitor *visitor, Token method, const MethodBody *body)
{
    if (visitor->visit_body)
        visitor->visit_body(visitor->context, method, body);
    for (Cursor code = cursor_over(body->code); code.offset < body->code.size;) {
        Instruction instruction;
        if (!instruction_read(&code, &instruction))
            return false;
        if (operand_is_token(instruction.info->operand))
            visitor->visit_token(visitor->context, method, &instruction);
    }
    return true;
}

void searcher_scan_code(Searcher *searcher, const CodeVisitor *visitor)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    ROWS_EACH (method, metadata_all(searcher->metadata, TABLE_METHOD)) {
        Span bytes = module_body_bytes(searcher->module, method);
        if (bytes.size && (!method_body_read(&body, bytes, &ignored) ||
                           !scan_body(visitor, token_make(TABLE_METHOD, method), &body)))
            searcher->result->unreadable++;
    }
}

static void search_definitions(Searcher *searcher)
{
    static const struct {
        Table table;
        const char *word;
    } kinds[] = {{TABLE_TYPE_DEF, "type"},
                 {TABLE_FIELD, "field"},
                 {TABLE_METHOD, "method"},
                 {TABLE_PROPERTY, "property"},
                 {TABLE_EVENT, "event"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ROWS_EACH (row, metadata_all(searcher->metadata, kinds[i].table))
            if (searcher_matches(searcher, searcher->metadata, token_make(kinds[i].table, row)))
                searcher_add(searcher, (Hit){HIT_DEFINITION, token_make(kinds[i].table, row),
                                             NO_OFFSET, .subject = span_of(kinds[i].word)});
}

void search_module(const Module *module, const SearchQuery *query, const References *references,
                   SearchResult *result)
{
    static void (*const searches[QUERY_KIND_COUNT])(Searcher *) = {
        [QUERY_NAME] = search_definitions, [QUERY_CALLERS] = search_uses,
        [QUERY_USES] = search_uses,        [QUERY_STRING] = search_strings,
        [QUERY_DERIVED] = search_derived,  [QUERY_OVERRIDES] = search_overrides,
    };
    Searcher searcher = {module, &module->metadata, query, references, .result = result};
    searches[query->kind](&searcher);
    buffer_deinit(&searcher.name);
}
