/* The symbols that a compiler was given, and the conditions of `#if` that test them. */
#pragma once

#include "base/vector.h"
#include "inline/language.h"

/* In VB a symbol has a value. A zeroed one is false. */
typedef struct SymbolValue {
    double number;
    Span text; /* With its quotes, if it is a string. */
} SymbolValue;

typedef struct DefinedSymbol {
    Span name;
    SymbolValue value;
} DefinedSymbol;

/* It borrows the texts that it is given. */
typedef struct DefinedSymbols {
    VECTOR(DefinedSymbol) all; /* Of two that are alike, the later counts. */
    Language language;
    bool is_complete; /* Otherwise a name that it lacks may have been defined. */
} DefinedSymbols;

void defined_symbols_deinit(DefinedSymbols *symbols);

/* Takes a list as compilers do: `DEBUG;TRACE`, or `CONFIG="Debug",DEBUG=-1`. */
void symbols_define(DefinedSymbols *symbols, Span list);
void symbols_undefine(DefinedSymbols *symbols, Span name);

typedef struct Verdict {
    bool as_compiled, with_il; /* The second takes IL to be defined. */
    bool names_il;
    bool is_unsure; /* It needs what we do not know, and that was taken for false. */
} Verdict;

Verdict condition_judge(const DefinedSymbols *symbols, Span condition);
