/* A compiler's conditional compilation symbols, and the `#if` conditions that test them. */
#pragma once

#include "base/vector.h"
#include "inline/language.h"

/* In VB a symbol has a value. A zeroed value is false. */
typedef struct SymbolValue {
    double number;
    Span text; /* With its quotes, if it is a string. */
} SymbolValue;

typedef struct DefinedSymbol {
    Span name;
    SymbolValue value;
} DefinedSymbol;

/* Borrows the texts that it is given. */
typedef struct DefinedSymbols {
    VECTOR(DefinedSymbol) all; /* Of two with the same name, the later wins. */
    Language language;
    bool is_complete; /* If false, a symbol that is not listed may still be defined. */
} DefinedSymbols;

void defined_symbols_deinit(DefinedSymbols *symbols);

/* Takes a list as compilers do: `DEBUG;TRACE`, or `CONFIG="Debug",DEBUG=-1`. */
void symbols_define(DefinedSymbols *symbols, Span list);
void symbols_undefine(DefinedSymbols *symbols, Span name);

typedef struct Verdict {
    bool as_compiled, with_il; /* `with_il` is the value if the symbol IL is defined. */
    bool names_il;
    bool is_unsure; /* The condition needs an unknown symbol, which was taken as false. */
} Verdict;

Verdict condition_judge(const DefinedSymbols *symbols, Span condition);
