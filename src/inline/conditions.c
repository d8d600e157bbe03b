#include "inline/conditions.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/macros.h"
#include "base/text.h"

enum {
    DEEPEST_CONDITION = 256,
};

/* From the loosest to the tightest. */
typedef enum Level {
    LEVEL_EITHER,
    LEVEL_BOTH,
    LEVEL_COMPARISON,
    LEVEL_OPERAND,
} Level;

typedef struct ConditionReader {
    const DefinedSymbols *symbols;
    Span word, rest;
    bool with_il, names_il, is_unsure;
    unsigned depth;
} ConditionReader;

void defined_symbols_deinit(DefinedSymbols *symbols)
{
    vector_deinit(&symbols->all);
}

static size_t word_size(Language language, Span text)
{
    size_t size = language_literal_size(language, text);
    size = size ? size : language_name_size(language, text);
    if (size && isdigit(text.data[0]) && span_at(text, size) == '.')
        size += 1 + language_name_size(language, span_skip(text, size + 1));
    if (size || language_comment_size(language, text))
        return size;
    Span pair = span_make(text.data, MINIMUM(text.size, 2));
    return language_finds(language, pair, "&& || == != <> <= >=") ? 2 : MINIMUM(text.size, 1);
}

static Span take_word(ConditionReader *reader)
{
    Span taken = reader->word, text = text_trim(reader->rest);
    Language language = reader->symbols->language;
    reader->word =
        span_make(text.data, language_comment_size(language, text) ? 0 : word_size(language, text));
    reader->rest = span_skip(text, reader->word.size);
    return taken;
}

static ConditionReader reader_over(const DefinedSymbols *symbols, Span text)
{
    ConditionReader reader = {.symbols = symbols, .rest = text};
    take_word(&reader);
    return reader;
}

static bool accept(ConditionReader *reader, const char *choices)
{
    bool is_there = language_finds(reader->symbols->language, reader->word, choices);
    if (is_there)
        take_word(reader);
    return is_there;
}

/* True is -1 in VB. */
static SymbolValue truth(bool holds)
{
    return (SymbolValue){.number = -(double)holds};
}

static SymbolValue look_up(ConditionReader *reader, Span name)
{
    const DefinedSymbols *symbols = reader->symbols;
    for (size_t i = symbols->all.count; i > 0; i--)
        if (language_equates(symbols->language, symbols->all.items[i - 1].name, name))
            return symbols->all.items[i - 1].value;
    bool is_il = language_equates(symbols->language, name, SPAN("IL"));
    reader->names_il |= is_il;
    reader->is_unsure |= !is_il && !symbols->is_complete;
    return truth(is_il && reader->with_il);
}

static SymbolValue read_level(ConditionReader *reader, Level level);

static SymbolValue read_word(ConditionReader *reader)
{
    Language language = reader->symbols->language;
    Span word = take_word(reader);
    if (span_at(word, 0) == '"')
        return (SymbolValue){.text = word};
    if (isdigit(span_at(word, 0))) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.*s", SPAN_ARGS(word));
        return (SymbolValue){.number = strtod(digits, NULL)};
    }
    if (language_finds(language, word, "true false"))
        return truth(language_finds(language, word, "true"));
    reader->is_unsure |= !language_name_size(language, word);
    return look_up(reader, word);
}

static SymbolValue read_operand(ConditionReader *reader)
{
    if (accept(reader, "!"))
        return truth(!read_level(reader, LEVEL_OPERAND).number);
    if (reader->symbols->language == LANGUAGE_BASIC && accept(reader, "Not"))
        return truth(!read_level(reader, LEVEL_COMPARISON).number);
    if (accept(reader, "-"))
        return (SymbolValue){.number = -read_level(reader, LEVEL_OPERAND).number};
    if (!accept(reader, "("))
        return read_word(reader);
    SymbolValue value = read_level(reader, LEVEL_EITHER);
    reader->is_unsure |= !accept(reader, ")");
    return value;
}

static bool apply(Span operation, SymbolValue a, SymbolValue b)
{
    int order =
        a.text.size || b.text.size ? span_compare(a.text, b.text) : COMPARE(a.number, b.number);
    if (language_finds(LANGUAGE_BASIC, operation, "|| Or OrElse"))
        return a.number || b.number;
    if (language_finds(LANGUAGE_BASIC, operation, "&& And AndAlso"))
        return a.number && b.number;
    if (language_finds(LANGUAGE_BASIC, operation, "Xor"))
        return !a.number != !b.number;
    return language_finds(LANGUAGE_BASIC, operation,
                          order < 0 ? "!= <> < <="
                          : order   ? "!= <> > >="
                                    : "== = <= >=");
}

static SymbolValue read_operations(ConditionReader *reader, Level level)
{
    static const char *const operations[] = {[LEVEL_EITHER] = "|| Or OrElse Xor",
                                             [LEVEL_BOTH] = "&& And AndAlso",
                                             [LEVEL_COMPARISON] = "== != = <> < <= > >="};
    SymbolValue value = read_level(reader, level + 1);
    for (Span operation = reader->word; accept(reader, operations[level]); operation = reader->word)
        value = truth(apply(operation, value, read_level(reader, level + 1)));
    return value;
}

static SymbolValue read_level(ConditionReader *reader, Level level)
{
    SymbolValue value = {0};
    if (reader->depth++ == DEEPEST_CONDITION)
        reader->is_unsure = true;
    else
        value = level == LEVEL_OPERAND ? read_operand(reader) : read_operations(reader, level);
    reader->depth--;
    return value;
}

void symbols_define(DefinedSymbols *symbols, Span list)
{
    for (ConditionReader reader = reader_over(symbols, list); reader.word.size;) {
        Span name = take_word(&reader);
        SymbolValue value = accept(&reader, "=") ? read_level(&reader, LEVEL_EITHER) : truth(true);
        if (language_name_size(symbols->language, name))
            VECTOR_PUSH(&symbols->all, (DefinedSymbol){name, value});
    }
}

void symbols_undefine(DefinedSymbols *symbols, Span name)
{
    VECTOR_PUSH(&symbols->all,
                (DefinedSymbol){.name = reader_over(symbols, name).word, .value = truth(false)});
}

static bool holds(ConditionReader *reader)
{
    bool result = read_level(reader, LEVEL_EITHER).number != 0;
    accept(reader, "Then");
    reader->is_unsure |= reader->word.size;
    return result;
}

Verdict condition_judge(const DefinedSymbols *symbols, Span condition)
{
    ConditionReader compiled = reader_over(symbols, condition), woven = compiled;
    woven.with_il = true;
    Verdict verdict = {.as_compiled = holds(&compiled), .with_il = holds(&woven)};
    verdict.names_il = compiled.names_il;
    verdict.is_unsure = compiled.is_unsure;
    return verdict;
}
