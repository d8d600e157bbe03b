/* What the kinds of search share. */
#pragma once

#include "analysis/search/search.h"
#include "format/il/body.h"
#include "format/il/opcode.h"

typedef struct Searcher {
    const Module *module;
    const Metadata *metadata;
    const SearchQuery *query;
    const References *given;
    SearchResult *result;
    Buffer name; /* Scratch. */
} Searcher;

bool searcher_matches(Searcher *searcher, const Metadata *metadata, Token token);

/* Adds a hit, and copies its texts. A place that is part of a definition, such as a parameter,
 * gives way to that definition. */
void searcher_add(Searcher *searcher, Hit hit);

/* The name of a type or a member, with a method's parameters. It lasts until the next is asked. */
Span searcher_describe(Searcher *searcher, const Metadata *metadata, Token token);

typedef struct CodeVisitor {
    void (*visit_body)(void *context, Token method, const MethodBody *body); /* Optional. */
    void (*visit_token)(void *context, Token method, const Instruction *instruction);
    void *context;
} CodeVisitor;

/* Visits each method's body, and each of its instructions that has a token. */
void searcher_scan_code(Searcher *searcher, const CodeVisitor *visitor);

/* uses.c */
void search_uses(Searcher *searcher);

/* strings.c */
void search_strings(Searcher *searcher);

/* hierarchy.c */
void search_derived(Searcher *searcher);
void search_overrides(Searcher *searcher);
