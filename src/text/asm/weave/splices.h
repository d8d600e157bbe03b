/* Splices blocks of inline IL into a compiled method while its body is parsed. */
#pragma once

#include "text/asm/parse/body_parser.h"
#include "text/asm/weave/weave.h"

/* The splices of one method, in order. Method.insertions points to this. */
typedef struct MethodSplices {
    const Splice *items;
    size_t count;
} MethodSplices;

/* The block that is being read. */
typedef struct OpenSplice {
    const Splice *splice; /* Null outside a block. */
    bool is_expanding;    /* Parsing the instructions that a source name expands to. */
    bool has_ended;       /* The block's latest instruction does not fall through. */
    TextPlace last;       /* The place of the block's latest instruction. */
} OpenSplice;

typedef struct SplicedBlock {
    OffsetPair extent;
    bool skips;  /* It ends in a branch over the code that it replaces. */
    size_t jump; /* That branch's index among the body's jumps. */
} SplicedBlock;

/* A body's `extension_state`, from its first instruction on. */
typedef struct SpliceState {
    MethodSplices splices;
    OpenSplice open;
    SplicedBlock *blocks; /* One for each splice, of which `done` have been read. */
    size_t done;
    uint32_t added_size; /* The code size of the blocks read so far. */
} SpliceState;

static inline OpenSplice *open_splice(const BodyParser *body)
{
    return &((SpliceState *)body->is.extension_state)->open;
}

/* Reads the blocks that belong before the next instruction, and then that instruction. */
void parse_instruction_with_splices(BodyParser *body);

/* Once labels are resolved, moves the branch targets and try blocks that must start after a block.
 */
void finish_splices(BodyParser *body);

/* splice_names.c. In a block, takes an operand that is a source-level name, and emits the whole
 * instruction. */
bool accept_source_operand(BodyParser *body, Opcode opcode, TextPlace start);
