/* One instruction as text: `IL_0004:  ldloc.s    total`. */
#pragma once

#include "format/il/opcode.h"
#include "syntax/speller.h"

/* The names that operands use, by index. A nameless variable is printed as its number. */
typedef struct VariableNames {
    const Span *arguments; /* Counting `this`. */
    size_t argument_count;
    const Span *locals;
    size_t local_count;
} VariableNames;

typedef struct InstructionStyle {
    VariableNames names;

    /* Optional: for each offset up to the code's size, whether the text has a label there. A branch
     * to any other place is written as a distance. */
    const bool *labelled;
    size_t code_size;

    /* Optional, with `labelled`: for each offset, the number of its label, or zero if nothing uses
     * it. */
    const uint32_t *label_numbers;
    bool with_bytes;
} InstructionStyle;

void spell_label(Buffer *text, uint32_t offset, const InstructionStyle *style);

bool token_fits(Speller *speller, OperandKind kind, Token token);

/* A token that is out of range or of the wrong kind is written with `mdtoken`. */
void spell_token_operand(Speller *speller, Buffer *text, OperandKind kind, Token token);

/* Prints one line, without its indent or its end. */
void spell_instruction(Speller *speller, Buffer *text, const Instruction *instruction,
                       const InstructionStyle *style);
