/* The parts of the layout that keep tokens, which hold through any edit. References and strings
 * that the original had get their old tokens, and new ones go at the end. */
#pragma once

#include "format/layout/row_slots.h"
#include "format/layout/string_slots.h"
#include "format/metadata/module.h"

/* `has_pins` is whether the text has `token` notes, which then place the references. */
void tokens_record(Layout *layout, const Module *module, const Usage *usage, bool has_pins);

/* A zeroed TokenKeeper changes nothing. */
typedef struct TokenKeeper {
    const Layout *layout;
    TokenPlacer placer;
    Duplicates duplicates;
    RowSlots rows;
    StringSlots strings;
    KeyList assemblies, modules;
    Map blank_parameters;
    Cursor choices_in_code;
} TokenKeeper;

/* The builder must be empty, and the keeper must not move afterwards. */
void token_keeper_init(TokenKeeper *keeper, const Layout *layout, Builder *builder, bool has_pins);
void token_keeper_deinit(TokenKeeper *keeper);

/* Whether an AssemblyRef or a ModuleRef is to go after the others. That is so for a new name, if
 * the text declares more than the original had. A name that replaces another keeps its place. */
bool token_keeper_defers(const TokenKeeper *keeper, Table table, Span name, size_t declared);

/* Whether the original has a Param row that says nothing. */
bool token_keeper_has_blank_parameter(const TokenKeeper *keeper, Token method, uint32_t sequence);

/* Call this for each token of each body: for the methods in the order of their rows, and in each
 * for the operands, then the locals, then the types that are caught. */
static inline Token token_keeper_choose(TokenKeeper *keeper, Token token)
{
    return keeper->duplicates.groups.count
               ? duplicates_choose(&keeper->duplicates, &keeper->choices_in_code, token)
               : token;
}

/* Call the first once every reference is resolved, and the second once the rows are in order. */
void token_keeper_fill_slots(TokenKeeper *keeper);
void token_keeper_choose_in_tables(TokenKeeper *keeper);
