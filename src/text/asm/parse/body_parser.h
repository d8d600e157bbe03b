/* Parses method bodies into Code. Each thread has one BodyParser, which reuses its memory.
 *
 * While a body is read, offsets assume that each branch keeps the size it was written with. They
 * are adjusted once, at the end, if any short branch has to be widened. */
#pragma once

#include "base/digest.h"
#include "format/il/stack_depth.h"
#include "text/asm/parse/grammar.h"

/* A label, or else an offset. */
typedef struct BranchTarget {
    Span label;
    TextPlace place;
    int64_t offset;
} BranchTarget;

typedef struct Label {
    Span name;
    uint32_t offset;
} Label;

typedef struct Jump {
    BranchTarget target;
    uint32_t operand, instruction_end;
    int64_t distance; /* Of a short branch, allowing for the branches widened so far. */
    bool is_short, widened;
} Jump;

typedef struct PendingHandler {
    ClauseKind kind;
    BranchTarget try_start, try_end, filter_start, handler_start, handler_end;
    Reference *caught;
    uint32_t other_flags;
    bool is_inserted; /* The extension added this handler. */
} PendingHandler;

typedef struct Local {
    Span name;
    uint32_t slot;
    uint32_t hides; /* The local that this one shadows, numbered as in `visible_locals`. */
    Scope *block;   /* Null for a local declared outside any inner block. */
    bool visible, noted;
} Local;

typedef struct OpenScope {
    Scope *scope;
    uint32_t label;
} OpenScope;

/* The offsets that two notes with the same number mark. */
typedef struct NumberedPair {
    OffsetPair offsets;
    TextPlace place;
} NumberedPair;

typedef VECTOR(NumberedPair) NumberedPairs;

/* The lengths of a body's lists at the start of an inserted block. */
typedef struct BodyCounts {
    size_t labels, jumps, handlers;
} BodyCounts;

/* The state that is reset for each body. */
typedef struct BodyState {
    Method *method;
    Code code;
    Declared *owner; /* The owner of the next `.custom`. */
    /* The latest type or member operand, to which ilasm attaches `.custom` instead. */
    Reference *last_operand;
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
    uint32_t first_slot;    /* The first slot for the locals of an inserted block. */
} BodyState;

typedef struct KnownOperand {
    Fingerprint text;
    Reference *reference;
} KnownOperand;

typedef struct BodyParser {
    Parser parser;

    const Source *lined_source; /* Set if each instruction's place in the text is wanted. */

    /* A cache of parsed operands. Each has one place, which a later one may take, so that a lookup
     * reads a single line of the processor's cache. The count is a power of two. */
    VECTOR(KnownOperand) known_operands;

    /* For Code and its arrays. Apart from them, the declarations lie densely in the parser's arena,
     * and the linker's passes over either kind read memory in order. */
    Arena code_arena;

    BodyState is;
    Buffer bytes;
    Map wanted_labels;
    Map visible_locals; /* From a name to its place in `locals`, counted from 1. */
    Map arguments;      /* Likewise for parameters. Built when first needed. */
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
         (void *)arena_copy(&(body)->code_arena,                                                   \
                            span_make((vector)->items, (vector)->count * sizeof *(vector)->items)) \
             .data)

/* body.c */
void parse_inner_block(BodyParser *body);

/* As parse_inner_block, for statements from another text, without braces. */
void parse_inserted_text(BodyParser *body, Span text);

/* instruction.c */
void parse_instruction(BodyParser *body);

/* The second half of parse_instruction: parses the operand and emits the code. */
void parse_after_mnemonic(BodyParser *body, Opcode opcode);

/* Emits a branch, and appends it to `jumps`. The caller sets its target. */
void emit_branch(BodyParser *body);

/* handlers.c */
void parse_try(BodyParser *body);

/* junk.c */
bool parse_junk_note(BodyParser *body, Note note);

/* locals.c */
void parse_locals(BodyParser *body);
Local *find_local(BodyParser *body, Span name);
/* Takes the locals from index `first` on out of scope. */
void hide_locals(BodyParser *body, size_t first);
Reference *finish_locals(BodyParser *body);

/* marks.c */
bool parse_mark_note(BodyParser *body, Note note);
void parse_line_mark(BodyParser *body);
void note_instruction(BodyParser *body, uint32_t offset, TextPlace start);

/* finish_marks.c */
void finish_marks(BodyParser *body);

/* branches.c. Resolves the labels, widens what does not reach, and moves the handlers and fixups.
 */
void finish_branches(BodyParser *body);

/* Resolves the branches added since `before` against the labels added since, then drops those
 * labels. */
void resolve_own_labels(BodyParser *body, BodyCounts before);

/* Where an offset lies after branches have been widened. */
uint32_t final_offset(const BodyParser *body, uint32_t offset);
