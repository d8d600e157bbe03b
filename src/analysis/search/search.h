/* Finding names, their uses and strings in a module. */
#pragma once

#include "analysis/references/references.h"
#include "analysis/search/pattern.h"

typedef enum QueryKind {
    QUERY_NAME,
    QUERY_CALLERS,
    QUERY_USES,
    QUERY_STRING,
    QUERY_DERIVED,
    QUERY_OVERRIDES,
    QUERY_KIND_COUNT,
} QueryKind;

typedef struct SearchQuery {
    QueryKind kind;
    NamePattern pattern;
    Span text; /* For QUERY_STRING, in UTF-8. */
} SearchQuery;

typedef enum HitKind {
#define HIT(id, name, phrase) HIT_##id,
#include "analysis/search/hits.def"
} HitKind;

#define NO_OFFSET UINT32_MAX

typedef struct Hit {
    HitKind kind;
    Token place;     /* The definition in which it is. */
    uint32_t offset; /* In a method's code; or NO_OFFSET. */
    Span subject;    /* The name or the string that was found. */
    Span key;        /* Of a string in a resource. */
} Hit;

/* Can be released when zeroed. */
typedef struct SearchResult {
    VECTOR(Hit) hits;
    Span missing;      /* An assembly that was needed and not found; or empty. */
    size_t unreadable; /* Methods whose code could not be read to its end. */
    bool is_cut_short; /* It would have taken far more work than any real assembly does. */
    Arena arena;
} SearchResult;

void search_result_deinit(SearchResult *result);

/* `references` are those that the user gave. */
void search_module(const Module *module, const SearchQuery *query, const References *references,
                   SearchResult *result);
