#include "text/asm/parse/preprocess.h"

#include "base/effort.h"
#include "base/map.h"
#include "text/asm/parse/lexer.h"

enum {
    DEEPEST_NESTING = 64,
    /* Macros and includes can refer to each other so that the text grows exponentially. */
    LEAST_EFFORT = 16 << 20,
    EFFORT_PER_BYTE = 256,
    EFFORT_OF_STARTING = 64,
    EFFORT_OF_FINDING_A_FILE = 2048,
};

typedef struct Condition {
    TextPlace place;
    bool holds, outer_holds, in_else;
} Condition;

typedef struct MacroDefinition {
    Span text;        /* Empty if the macro has no replacement text. */
    bool is_expanded; /* `text` is already expanded, as for a typedef. */
} MacroDefinition;

typedef struct Preprocessor {
    Source *source;
    const char *const *folders;
    DiagnosticLog *diagnostics;
    Map definitions;
    VECTOR(Condition) conditions;
    Effort effort;
    unsigned depth;
    Arena arena;
} Preprocessor;

#define COMPLAIN(state, place, ...) \
    diagnose((state)->diagnostics, place, SEVERITY_ERROR, __VA_ARGS__)

static bool is_directive(Symbol symbol)
{
    return symbol == KW_HASH_DEFINE || symbol == KW_HASH_UNDEF || symbol == KW_HASH_IFDEF ||
           symbol == KW_HASH_IFNDEF || symbol == KW_HASH_ELSE || symbol == KW_HASH_ENDIF ||
           symbol == KW_HASH_INCLUDE || symbol == KW_DOT_TYPEDEF;
}

bool may_need_preprocessing(Span text)
{
    for (Keyword keyword = KEYWORD_BEFORE_FIRST + 1; keyword < KEYWORD_COUNT; keyword++)
        if (is_directive(keyword) &&
            span_search(text, span_of(keyword_spelling(keyword))) < text.size)
            return true;
    return false;
}

static bool is_active(const Preprocessor *state)
{
    return !state->conditions.count || VECTOR_LAST(&state->conditions)->holds;
}

static const MacroDefinition *definition_of(const Preprocessor *state, const Lexeme *lexeme)
{
    const MacroDefinition *found =
        lexeme->symbol == SYMBOL_NAME ? map_get_pointer(&state->definitions, lexeme->text) : NULL;
    return found && found->text.size ? found : NULL;
}

/* Charges each expansion of a macro or an include to the budget, and limits their nesting. */
static bool may_read(Preprocessor *state, Span text)
{
    return state->depth < DEEPEST_NESTING &&
           effort_spend(&state->effort, text.size + EFFORT_OF_STARTING);
}

static void allow_for(Preprocessor *state, const SourceFile *file)
{
    state->effort.allowed += EFFORT_PER_BYTE * file->text.size;
}

/* Appends a lexeme, or what it stands for, and a space. */
static void expand(Preprocessor *state, const Lexeme *lexeme, TextPlace origin, Buffer *output)
{
    const MacroDefinition *definition = definition_of(state, lexeme);
    if (definition && !may_read(state, definition->text)) {
        COMPLAIN(state, origin, "`%.*s` is defined by itself, or stands for too much text",
                 SPAN_ARGS(lexeme->text));
    } else if (!definition || definition->is_expanded) {
        buffer_add(output, definition ? definition->text : lexeme->text);
        buffer_char(output, ' ');
    } else {
        Lexer lexer;
        state->depth++;
        for (lexer_init(&lexer, definition->text);
             lexer.now.symbol != SYMBOL_END && !state->diagnostics->errors; lexer_advance(&lexer))
            expand(state, &lexer.now, origin, output);
        state->depth--;
    }
}

static Buffer *start_segment(Preprocessor *state, TextPlace origin, bool is_copy)
{
    Source *source = state->source;
    VECTOR_PUSH(&source->segments, (Segment){source->expanded.size, origin, is_copy});
    return &source->expanded;
}

static void define(Preprocessor *state, Span name, Span text, bool is_expanded)
{
    MacroDefinition *kept = ARENA_NEW(&state->arena, MacroDefinition, 1);
    *kept = (MacroDefinition){arena_copy(&state->arena, text), is_expanded};
    map_insert(&state->definitions, name)->pointer = kept;
}

static Span take_name(Preprocessor *state, Lexer *lexer)
{
    Lexeme name = lexer->now;
    if (name.symbol != SYMBOL_NAME && name.symbol != SYMBOL_QUOTED_NAME) {
        COMPLAIN(state, name.text.data, "expected a name");
        return (Span){0};
    }
    lexer_advance(lexer);
    return name.symbol == SYMBOL_NAME ? name.text
                                      : span_make(name.text.data + 1, name.text.size - 2);
}

static void read_define(Preprocessor *state, Lexer *lexer)
{
    Span name = take_name(state, lexer);
    CLEANUP(buffer_deinit) Buffer text = {0};
    while (lexer->now.symbol == SYMBOL_STRING) {
        lexeme_unquote(&lexer->now, &text);
        lexer_advance(lexer);
        if (lexer->now.symbol != '+')
            break;
        lexer_advance(lexer);
        if (lexer->now.symbol != SYMBOL_STRING)
            COMPLAIN(state, lexer->now.text.data, "expected a string in double quotes");
    }
    define(state, name, buffer_span(&text), false);
}

/* A member's alias is used without the `method` or `field` keyword, so the keyword is dropped. A
 * function pointer type also starts with `method`, but has `*(` outside any brackets. */
static void read_typedef(Preprocessor *state, Lexer *lexer, TextPlace start)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    size_t keyword_size =
        lexer->now.symbol == KW_METHOD || lexer->now.symbol == KW_FIELD ? lexer->now.text.size : 0;
    int depth = 0;
    for (Symbol previous = SYMBOL_END; depth || lexer->now.symbol != KW_AS; lexer_advance(lexer)) {
        Symbol symbol = lexer->now.symbol;
        if (symbol == SYMBOL_END) {
            COMPLAIN(state, start, "expected `as` and a name to end this `.typedef`");
            return;
        }
        if (!depth && previous == '*' && symbol == '(')
            keyword_size = 0;
        depth += (symbol == '(' || symbol == '<') - (symbol == ')' || symbol == '>');
        expand(state, &lexer->now, start, &text);
        previous = symbol;
    }
    lexer_advance(lexer);
    define(state, take_name(state, lexer), span_skip(buffer_span(&text), keyword_size), true);
}

static void read_file(Preprocessor *state, const SourceFile *file);

static const char *find_included(Preprocessor *state, TextPlace place, Span name)
{
    const char *path = source_path_from(state->source, place, name, true, &state->arena);
    for (const char *const *folder = state->folders;
         !file_exists_in(state->source->memory, path) && folder && *folder; folder++) {
        const char *candidate = arena_format(&state->arena, "%s/%.*s", *folder, SPAN_ARGS(name));
        path = file_exists_in(state->source->memory, candidate) ? candidate : path;
    }
    return path;
}

static void read_include(Preprocessor *state, Lexer *lexer)
{
    TextPlace place = lexer->now.text.data;
    if (lexer->now.symbol != SYMBOL_STRING) {
        COMPLAIN(state, place, "expected a file's name in double quotes");
        return;
    }
    CLEANUP(buffer_deinit) Buffer name = {0};
    lexeme_unquote(&lexer->now, &name);
    lexer_advance(lexer);
    Error error;
    size_t known_files = state->source->files.count;
    const SourceFile *file =
        source_open(state->source, find_included(state, place, buffer_span(&name)), false, &error);
    if (file && state->source->files.count > known_files)
        allow_for(state, file);
    if (!file)
        COMPLAIN(state, place, "%s", error.message);
    else if (!effort_spend(&state->effort, EFFORT_OF_FINDING_A_FILE) ||
             !may_read(state, file->text))
        COMPLAIN(
            state, place,
            "%s includes itself, or includes are nested more than %d deep or give too much text",
            file->path, DEEPEST_NESTING);
    else
        read_file(state, file);
}

static void read_condition(Preprocessor *state, Lexer *lexer, Symbol directive, TextPlace place)
{
    Condition *open = state->conditions.count ? VECTOR_LAST(&state->conditions) : NULL;
    if (directive == KW_HASH_IFDEF || directive == KW_HASH_IFNDEF) {
        bool defined = map_get_pointer(&state->definitions, take_name(state, lexer)),
             outer = is_active(state);
        VECTOR_PUSH(
            &state->conditions,
            (Condition){place, outer && defined == (directive == KW_HASH_IFDEF), outer, false});
    } else if (!open || (directive == KW_HASH_ELSE && open->in_else)) {
        COMPLAIN(state, place, "this `%s` belongs to no `#ifdef`", keyword_spelling(directive));
    } else if (directive == KW_HASH_ELSE) {
        *open =
            (Condition){open->place, open->outer_holds && !open->holds, open->outer_holds, true};
    } else {
        state->conditions.count--;
    }
}

static void read_directive(Preprocessor *state, Lexer *lexer)
{
    Symbol directive = lexer->now.symbol;
    TextPlace place = lexer->now.text.data;
    lexer_advance(lexer);
    if (directive == KW_HASH_IFDEF || directive == KW_HASH_IFNDEF || directive == KW_HASH_ELSE ||
        directive == KW_HASH_ENDIF)
        read_condition(state, lexer, directive, place);
    else if (!is_active(state))
        return;
    else if (directive == KW_HASH_DEFINE)
        read_define(state, lexer);
    else if (directive == KW_HASH_UNDEF)
        map_insert(&state->definitions, take_name(state, lexer))->pointer = NULL;
    else if (directive == KW_HASH_INCLUDE)
        read_include(state, lexer);
    else
        read_typedef(state, lexer, place);
}

static void copy_text(Preprocessor *state, TextPlace start, TextPlace end)
{
    if (is_active(state) && end > start)
        buffer_add(start_segment(state, start, true), span_make(start, (size_t)(end - start)));
}

static void read_file(Preprocessor *state, const SourceFile *file)
{
    if (!file->text.size)
        return;
    state->depth++;
    Lexer lexer;
    TextPlace copied = file->text.data;
    for (lexer_init(&lexer, file->text);
         lexer.now.symbol != SYMBOL_END && !state->diagnostics->errors;) {
        TextPlace place = lexer.now.text.data;
        if (is_directive(lexer.now.symbol)) {
            copy_text(state, copied, place);
            read_directive(state, &lexer);
            copied = lexer.previous_end;
            continue;
        }
        if (is_active(state) && definition_of(state, &lexer.now)) {
            copy_text(state, copied, place);
            expand(state, &lexer.now, place, start_segment(state, place, false));
            copied = lexer.next;
        }
        lexer_advance(&lexer);
    }
    copy_text(state, copied, lexer.end);
    buffer_char(start_segment(state, lexer.end, false), '\n');
    state->depth--;
}

void preprocess(Source *source, size_t first, const char *const *folders,
                DiagnosticLog *diagnostics)
{
    Preprocessor state = {source, folders, .diagnostics = diagnostics,
                          .effort.allowed = LEAST_EFFORT};
    LIST_EACH (input, &source->files)
        allow_for(&state, input);
    const SourceFile *file = source->files.first;
    for (size_t index = 0, inputs = source->files.count; index < inputs; index++, file = file->next)
        if (index >= first)
            read_file(&state, file);
    if (state.conditions.count && !diagnostics->errors)
        COMPLAIN(&state, VECTOR_LAST(&state.conditions)->place, "expected an `#endif` for this");
    source->text = buffer_span(&source->expanded);
    map_deinit(&state.definitions);
    vector_deinit(&state.conditions);
    arena_deinit(&state.arena);
}
