/* Parses method bodies into Code. One to a thread; it keeps its memory from one body to the next.
 *
 * While a body is read, offsets are those of the code with each branch as it was written. They move
 * once, at the end, if any short branch has to be widened. */
#pragma once

#include "format/il/stack_depth.h"
#include "text/asm/parse/grammar.h"

/* A label, or else an offset. */
typedef struct BranchTarget {
    Span label;
    Place place;
    int64_t offset;
} BranchTarget;

typedef struct Label {
    Span name;
    uint32_t offset;
} Label;

typedef struct Jump {
    BranchTarget target;
    uint32_t operand, instruction_end;
    int64_t distance; /* While it is short: with the branches that have been widened so far. */
    bool is_short, widened;
} Jump;

typedef struct PendingHandler {
    ClauseKind kind;
    BranchTarget try_start, try_end, filter_start, handler_start, handler_end;
    Reference *caught;
    uint32_t other_flags;
    bool is_inserted; /* By the extension. */
} PendingHandler;

typedef struct Local {
    Span name;
    uint32_t slot;
    uint32_t hides; /* What its name stood for before it, as in `visible_locals`. */
    Scope *block;   /* Null if it is declared in no inner block. */
    bool visible, noted;
} Local;

typedef struct OpenScope {
    Scope *scope;
    uint32_t label;
} OpenScope;

/* The offsets that two notes with the same number mark. */
typedef struct NumberedPair {
    OffsetPair offsets;
    Place place;
} NumberedPair;

typedef VECTOR(NumberedPair) NumberedPairs;

/* How much of each list the body had, before some part of it. */
typedef struct BodyCounts {
    size_t labels, jumps, handlers;
} BodyCounts;

/* What starts afresh with each body. */
typedef struct BodyState {
    Method *method;
    Code code;
    Declared *owner;         /* Of the next attribute. */
    Reference *last_operand; /* A type or member, to which ilasm gives that attribute instead. */
    Scope *block, *inserted_scope;
    uint32_t size_as_written;
    bool has_max_stack, keeps_low_stack, has_locals;
    bool has_line; /* The next instruction starts `line`. */
    Line line;
    bool has_shift; /* The next mark lies `shift` bytes from where it stands. */
    int64_t shift;
    StateMachine machine;

    /* Only the extension sets these. */
    void *extension_state;
    bool in_inserted_block; /* Such a block has labels and locals of its own. */
    uint32_t first_slot;    /* From which that block numbers the locals that it declares. */
} BodyState;

typedef struct BodyParser {
    Parser parser;

    const Source *lined_source; /* Set if each instruction's place in the text is wanted. */

    Map known_operands; /* By the fingerprint of their text. */

    BodyState is;
    Buffer bytes;
    Map wanted_labels;
    Map visible_locals; /* From a name to its place in `locals`, counted from 1. */
    Map arguments;      /* The same for parameters, once one is named. */
    VECTOR(Fixup) fixups;
    VECTOR(Label) labels;
    VECTOR(Jump) jumps;
    VECTOR(uint32_t) widened; /* The offsets of the widened operands, rising. */
    VECTOR(PendingHandler) handlers;
    VECTOR(Span) slot_types;
    VECTOR(Local) locals;
    VECTOR(Line) lines, lines_of_text;
    VECTOR(OpenScope) open_scopes;
    NumberedPairs awaits, hoisted;
    MethodBody measured;
    StackMeter meter;
} BodyParser;

void body_parser_deinit(BodyParser *body);

/* Fills in what the method's body declares. */
void parse_body(BodyParser *body, Method *method);

static inline uint32_t code_offset(const BodyParser *body)
{
    return (uint32_t)body->bytes.size;
}

/* Copies a vector into the arena, as an ARRAY. */
#define KEEP_ARRAY(body, array, vector)                                                            \
    ((array)->count = (uint32_t)(vector)->count,                                                   \
     (array)->items =                                                                              \
         (void *)arena_copy(&(body)->parser.arena,                                                 \
                            span_make((vector)->items, (vector)->count * sizeof *(vector)->items)) \
             .data)

/* body.c */
void parse_inner_block(BodyParser *body);

/* The same for statements that stand elsewhere, without braces. */
void parse_inserted_text(BodyParser *body, Span text);

/* instruction.c */
void parse_instruction(BodyParser *body);

/* The part of that which takes the operand and emits the code. */
void parse_after_mnemonic(BodyParser *body, Opcode opcode);

/* Emits a branch to an offset that is yet to be set, as the last of `jumps`. */
void emit_branch(BodyParser *body);

/* handlers.c */
void parse_try(BodyParser *body);

/* junk.c */
bool parse_junk_note(BodyParser *body, Note note);

/* locals.c */
void parse_locals(BodyParser *body);
Local *find_local(BodyParser *body, Span name);
/* Ends the names of the locals from this index on. */
void hide_locals(BodyParser *body, size_t first);
Reference *finish_locals(BodyParser *body);

/* marks.c */
bool parse_mark_note(BodyParser *body, Note note);
void parse_line_mark(BodyParser *body);
void note_instruction(BodyParser *body, uint32_t offset, Place start);

/* finish_marks.c */
void finish_marks(BodyParser *body);

/* branches.c. Resolves the labels, widens what does not reach, and moves the handlers and fixups.
 */
void finish_branches(BodyParser *body);

/* Resolves the labels of the part that follows `before` among themselves, and forgets them. */
void resolve_own_labels(BodyParser *body, BodyCounts before);

/* Where an offset lies after that. */
uint32_t final_offset(const BodyParser *body, uint32_t offset);
