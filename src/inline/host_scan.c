/* Reads a source file's directives twice over: as its compiler did, and as if IL were defined. */
#include "base/macros.h"
#include "base/text.h"
#include "inline/host.h"

/* Whether some lines are active as compiled, and whether they would be with IL defined. */
typedef struct Reach {
    bool compiled, woven;
} Reach;

/* An `#if` with its other branches. */
typedef struct Group {
    Reach outer, now, taken;
    uint32_t start, first_word;
    Extent compiled;
    size_t block; /* The index of the group's block plus one, or zero. */
    bool is_unsure;
} Group;

typedef struct Scanner {
    HostFile *file;
    DefinedSymbols symbols;
    VECTOR(Group) groups; /* The first stands for the whole file. */
    uint32_t position, bracket;
    uint32_t renumbering; /* The position of a `#line`, plus one. */
    bool starts_line;
} Scanner;

static void scanner_deinit(Scanner *scanner)
{
    defined_symbols_deinit(&scanner->symbols);
    vector_deinit(&scanner->groups);
}

bool host_may_have_blocks(Span text)
{
    for (Span rest = text; (rest = span_skip(rest, span_find(rest, '#') + 1)).size;)
        for (; rest.size && span_at(rest, 0) != '\n'; rest = span_skip(rest, 1))
            if (!isalnum(span_at(rest, 0)) && toupper(span_at(rest, 1)) == 'I' &&
                toupper(span_at(rest, 2)) == 'L' && !isalnum(span_at(rest, 3)))
                return true;
    return false;
}

static void index_lines(HostFile *file)
{
    buffer_fill(&file->masked, ' ', file->text.size);
    VECTOR_PUSH(&file->lines, 0);
    for (size_t at = 0; at < file->text.size;) {
        size_t ending = language_line_ending_size(file->language, span_skip(file->text, at));
        at += MAXIMUM(ending, 1);
        if (ending) {
            file->masked.data[at - 1] = '\n';
            VECTOR_PUSH(&file->lines, (uint32_t)at);
        }
    }
}

static void fail(HostFile *file, uint32_t position, const char *fault)
{
    if (!file->fault) {
        file->fault = fault;
        file->fault_position = position;
    }
}

static bool is_in_block(Reach reach)
{
    return reach.woven && !reach.compiled;
}

static void end_branch(Scanner *scanner, Group *group)
{
    if (group->now.compiled)
        group->compiled.end = scanner->position;
    if (is_in_block(group->now) && !is_in_block(group->outer))
        scanner->file->blocks.items[group->block - 1].end = scanner->position;
}

/* If it is unknown which branch was compiled, the words of all branches are kept. */
static void start_branch(Scanner *scanner, Group *group, Verdict verdict, uint32_t line_end)
{
    HostFile *file = scanner->file;
    end_branch(scanner, group);
    group->is_unsure |= verdict.is_unsure;
    group->now = (Reach){group->outer.compiled && !group->taken.compiled && verdict.as_compiled,
                         group->outer.woven && !group->taken.woven && verdict.with_il};
    group->taken.compiled |= verdict.as_compiled;
    group->taken.woven |= verdict.with_il;
    if (group->is_unsure && group->outer.woven && (verdict.names_il || !group->outer.compiled))
        fail(file, scanner->position,
             "whether this IL counts depends on symbols that the PDB does not record; "
             "pass the compiler's with --define");
    if (group->is_unsure)
        group->now = group->outer;
    if (group->now.compiled)
        group->compiled.start = line_end;
    if (is_in_block(group->now) && !is_in_block(group->outer)) {
        VECTOR_PUSH(&file->blocks,
                    (Block){scanner->position, line_end, line_end, .gap = group->first_word});
        group->block = file->blocks.count;
    }
}

static void open_group(Scanner *scanner)
{
    Group outer = *VECTOR_LAST(&scanner->groups);
    VECTOR_PUSH(&scanner->groups, (Group){.outer = outer.now,
                                          .start = scanner->position,
                                          .first_word = (uint32_t)scanner->file->words.count,
                                          .is_unsure = outer.is_unsure});
}

static void close_group(Scanner *scanner, uint32_t line_end)
{
    Group *group = VECTOR_LAST(&scanner->groups);
    end_branch(scanner, group);
    if (group->block) {
        Block *block = &scanner->file->blocks.items[group->block - 1];
        block->resume = (uint32_t)scanner->file->words.count;
        block->group = (Extent){group->start, line_end};
        block->replaced = group->compiled;
    }
    scanner->groups.count--;
}

static Span take_name(Language language, Span *text)
{
    *text = text_trim(*text);
    Span name = span_make(text->data, language_name_size(language, *text));
    *text = span_skip(*text, name.size);
    return name;
}

/* VB writes `#End If`, and may write `#Else If`. */
static bool take_conditional(Scanner *scanner, Span name, Span rest, uint32_t line_end)
{
    Language language = scanner->file->language;
    Span after_if = rest;
    bool has_if = language_finds(language, take_name(language, &after_if), "If");
    if (language_finds(language, name, "if"))
        open_group(scanner);
    if (scanner->groups.count == 1)
        return false;
    Group *group = VECTOR_LAST(&scanner->groups);
    if (language_finds(language, name, "if elif elseif"))
        start_branch(scanner, group, condition_judge(&scanner->symbols, rest), line_end);
    else if (language_finds(language, name, "else"))
        start_branch(scanner, group,
                     condition_judge(&scanner->symbols, has_if ? after_if : SPAN("true")),
                     line_end);
    else if (language_finds(language, name, has_if ? "end" : "endif"))
        close_group(scanner, line_end);
    else
        return false;
    return true;
}

/* Returns whether the line is a directive. It may not be: F# has `#seq<int>`, and VB has
 * `#date#`. */
static bool take_directive(Scanner *scanner, Span line)
{
    Language language = scanner->file->language;
    Span rest = span_skip(line, 1), name = take_name(language, &rest);
    if (take_conditional(scanner, name, rest, scanner->position + (uint32_t)line.size))
        return true;
    bool counts = VECTOR_LAST(&scanner->groups)->now.compiled;
    if (counts && language_finds(language, name, "define const"))
        symbols_define(&scanner->symbols, rest);
    if (counts && language_finds(language, name, "undef"))
        symbols_undefine(&scanner->symbols, rest);
    bool is_line_number = language == LANGUAGE_FSHARP && isdigit(span_at(name, 0));
    if (counts && (is_line_number || language_finds(language, name, "line ExternalSource")))
        scanner->renumbering = scanner->position + 1;
    return language == LANGUAGE_CSHARP || is_line_number ||
           language_finds(language, name,
                          "const region end enable disable ExternalSource line nowarn warnon");
}

static void add_word(Scanner *scanner, size_t size)
{
    HostFile *file = scanner->file;
    uint32_t index = (uint32_t)file->words.count;
    VECTOR_PUSH(&file->words, (HostWord){scanner->position, scanner->position + (uint32_t)size,
                                         scanner->bracket, .starts_line = scanner->starts_line});
    scanner->starts_line = false;
    if (host_word_is(file, index, "( [ {")) {
        scanner->bracket = index;
    } else if (host_word_is(file, index, ") ] }") && scanner->bracket) {
        file->words.items[index].partner = scanner->bracket;
        file->words.items[scanner->bracket].partner = index;
        scanner->bracket = file->words.items[scanner->bracket].parent;
    }
}

/* Scans up to the first line ending that is outside strings and comments. */
static void scan_code(Scanner *scanner)
{
    Language language = scanner->file->language;
    scanner->starts_line = true;
    for (Span rest; (rest = span_skip(scanner->file->text, scanner->position)).size &&
                    !language_line_ending_size(language, rest);) {
        size_t size = language_space_size(language, rest);
        size = size ? size : language_comment_size(language, rest);
        if (!size) {
            size = language_literal_size(language, rest);
            size = size ? size : MAXIMUM(language_name_size(language, rest), 1);
            add_word(scanner, size);
        }
        scanner->position += (uint32_t)size;
    }
}

/* Whether a line can be overwritten. A `///` comment cannot, since the compiler reads it. */
static bool is_spare(Span line)
{
    return !line.size || (span_starts_with(line, SPAN("//")) && span_at(line, 2) != '/');
}

static void scan_line(Scanner *scanner)
{
    HostFile *file = scanner->file;
    Span rest = span_skip(file->text, scanner->position);
    for (size_t size; (size = language_space_size(file->language, rest));) {
        scanner->position += (uint32_t)size;
        rest = span_skip(rest, size);
    }
    Span line = span_make(rest.data, language_line_size(file->language, rest));
    if (!file->spare_line && scanner->groups.count == 1 && is_spare(line))
        file->spare_line = host_line(file, scanner->position);
    Reach reach = VECTOR_LAST(&scanner->groups)->now;
    bool is_directive = span_at(line, 0) == '#' && take_directive(scanner, line);
    if (!is_directive && reach.compiled) {
        scan_code(scanner);
    } else {
        if (!is_directive && reach.woven && line.size)
            memcpy(file->masked.data + scanner->position, line.data, line.size);
        scanner->position += (uint32_t)line.size;
    }
    scanner->position += (uint32_t)language_line_ending_size(
        file->language, span_skip(file->text, scanner->position));
}

void host_file_scan(HostFile *file, const char *defined)
{
    CLEANUP(scanner_deinit)
    Scanner scanner = {file, .symbols = {.language = file->language, .is_complete = defined}};
    symbols_define(&scanner.symbols, span_of(defined ? defined : ""));
    index_lines(file);
    VECTOR_PUSH(&file->words, (HostWord){0});
    VECTOR_PUSH(&scanner.groups, (Group){.now = {true, true}});
    while (scanner.position < file->text.size)
        scan_line(&scanner);
    scanner.starts_line = true;
    add_word(&scanner, 0);
    VECTOR_EACH (block, &file->blocks)
        if (!block->resume)
            fail(file, block->directive, "the block has no end");
    if (scanner.renumbering && file->blocks.count)
        fail(file, scanner.renumbering - 1,
             "this changes the lines that the PDB records, so the file's blocks have no place");
}
