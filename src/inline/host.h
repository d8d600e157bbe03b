/* A source file that may hold blocks of IL, and the words (tokens) that its compiler saw around
 * them.
 *
 * A block is a branch of an `#if` that the compiler skipped, and would have taken if the symbol IL
 * were defined. It replaces the branch that was taken. Positions are byte offsets in the text. */
#pragma once

#include "base/buffer.h"
#include "inline/conditions.h"

/* A name, a literal or one other character. */
typedef struct HostWord {
    uint32_t start, end;
    /* The enclosing open bracket, or zero. A closing bracket's parent is its partner. */
    uint32_t parent;
    uint32_t partner; /* For a bracket, the matching bracket. */
    bool starts_line;
} HostWord;

/* From one position up to another. */
typedef struct Extent {
    uint32_t start, end;
} Extent;

typedef struct Block {
    uint32_t directive; /* The position of its directive's `#`. */
    uint32_t start, end;
    uint32_t gap, resume; /* The first word after the `#if`, and the first after the `#endif`. */
    Extent group;         /* From the `#if` to the end of the `#endif`. */
    Extent replaced;      /* The lines of the branch that was compiled, if one was. */
} Block;

/* Start with `path`, `language` and `text` set. They are borrowed. */
typedef struct HostFile {
    const char *path;
    Language language;
    Span text;

    VECTOR(uint32_t) lines; /* The position at which each line starts. */
    VECTOR(HostWord) words; /* The first and the last are empty. */
    VECTOR(Block) blocks;
    Buffer masked; /* The text with just its blocks left, and each line ending in '\n'. */

    uint32_t spare_line; /* The first empty or plain-comment line outside any `#if`; or 0. */

    const char *fault; /* Why its blocks cannot be woven; or null. */
    uint32_t fault_position;
} HostFile;

void host_file_deinit(HostFile *file);

/* A quick test with false positives, but no false negatives. */
bool host_may_have_blocks(Span text);

/* `defined` are the compiler's symbols, as symbols_define takes them; or null if they are not
 * known. */
void host_file_scan(HostFile *file, const char *defined);

/* Lines and columns count from 1, and columns count UTF-16 units, as in a PDB. */
uint32_t host_position(const HostFile *file, uint32_t line, uint32_t column);
uint32_t host_line(const HostFile *file, uint32_t position);
uint32_t host_column(const HostFile *file, uint32_t position);

/* The block that a position is in, or whose directive it is on; or null. */
const Block *host_block_at(const HostFile *file, uint32_t position);

/* The first word that ends after a position. */
uint32_t host_word_at(const HostFile *file, uint32_t position);

/* An index past the end gives the last word. */
const HostWord *host_word(const HostFile *file, uint32_t index);

/* Whether the word equals one of the space-separated `choices`. */
bool host_word_is(const HostFile *file, uint32_t index, const char *choices);

/* The first word of a word's line. A bracketed group before it counts as part of that line. */
uint32_t host_line_head(const HostFile *file, uint32_t index);
