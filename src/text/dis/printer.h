/* What the parts of the disassembler share.
 *
 * A Subject is the module being disassembled, with its indexes. It is complete before printing
 * starts, and all threads read it. A Printer belongs to one thread. It keeps its first failure and
 * goes on harmlessly, so failure is checked once per job. */
#pragma once

#include "analysis/typing/typing.h"
#include "base/map.h"
#include "format/il/code_layout.h"
#include "format/il/stack_depth.h"
#include "format/layout/usage.h"
#include "format/pdb/document.h"
#include "format/pdb/sequence_points.h"
#include "format/pe/native.h"
#include "syntax/note.h"
#include "text/dis/attachments.h"
#include "text/dis/disassemble.h"
#include "text/dis/instruction.h"
#include "text/dis/losses.h"

/* Links the types nested in a type into a list, in row order. Type 0 holds the top-level types. */
typedef struct Nesting {
    uint32_t first_child, next_sibling;
} Nesting;

typedef VECTOR(uint32_t) Numbers;
typedef struct DataPiece DataPiece;

enum {
    LEAST_TEXT_LIMIT = 64 << 20,
    MOST_TEXT_PER_BYTE = 256,
    /* An RVA outside the input must stay outside the reassembled file, whatever its size. */
    FAR_BEYOND_ANY_FILE = 0x7FFF0000,
};
#define TOO_MUCH_TEXT "the text would be hundreds of times the file's size, as no compiler's is"

typedef struct Subject {
    const DisassembleOptions *options;
    Module module;
    Pdb pdb;
    bool prints_pdb; /* Otherwise the PDB gives only the names of locals. */
    /* The PDB's contents are not available, so the text keeps its identity. */
    bool prints_pdb_link;
    Nesting *nesting; /* By TypeDef row. */
    Junk junk;
    Usage usage; /* Marked while printing. */
    size_t most_text;
    Map twins;
    Map selected;             /* The tokens that the selection's pattern brings. */
    uint32_t *first_override; /* By Method row: a MethodImpl row that it is the body of. */
    uint32_t *next_override;  /* By MethodImpl row: the next with that body. */
    NativeParts native;
    size_t dropped_exports;
    Map native_slots;   /* From a method's token to its vtable fixup, as table << 32 | slot. */
    Numbers boundaries; /* Each address at which something is known to start, rising. */
    Numbers data_addresses;
    DataPiece *data;      /* The item at each of `data_addresses`. */
    Span *document_names; /* By Document row, quoted. */
    SourceText *sources;  /* By Document row, if the text shows source lines. */
    Arena arena;
} Subject;

/* What stands between two instructions is printed in this order. */
typedef enum MarkPhase {
    MARK_ENDING,
    MARK_BLOCK,
    MARK_OPENING,
    MARK_LINE,
    MARK_SOURCE,
} MarkPhase;

/* Lines to print before the instruction at an offset, such as `.line`. Their text is in
 * `mark_text`. */
typedef struct Mark {
    uint32_t offset;
    MarkPhase phase;
    int indent_before, indent_after;
    size_t start, end;
} Mark;

/* The method being printed. Its memory is used again for the next. */
typedef struct MethodState {
    uint32_t row;
    MethodBody body;
    VECTOR(Instruction) instructions;
    Numbers branches, token_users; /* Indexes of `instructions`. */
    VECTOR(bool) labelled;
    InstructionStyle style;
    bool has_junk;      /* The code is malformed, so its stack depth cannot be measured. */
    Numbers parameters; /* The Param row of each sequence number, or zero. */
    Map taken_names;
    VECTOR(Span) argument_names, invented_names, local_names;
    VECTOR(Mark) marks;
    Buffer mark_text;
    SequencePoints points;
    StackMeter meter;
    Typing typing; /* Used if the text shows the stack. It has its own References. */
    Arena arena;
} MethodState;

typedef struct Printer {
    const Subject *subject;
    const DisassembleOptions *options;
    const Metadata *metadata;
    const Metadata *pdb; /* Its tables are empty unless the text includes the PDB. */
    Speller speller;
    Buffer *text;
    int indent;
    Attachments *attachments; /* Null for standard output, and on worker threads. */
    uint32_t type;
    uint32_t unfit_constant; /* A Constant row that still needs its note. */
    MethodState method;

    CodeLayout code_layout;
    uint64_t data_outline; /* As ModuleContents has it. */
    size_t classes, native_methods, losses[LOSS_COUNT];
    bool has_pins, failed;
    Error error;
} Printer;

size_t printers_at_once(void);

/* The printer must not move afterwards. */
void printer_init(Printer *printer, const Subject *subject);
void printer_deinit(Printer *printer);

void printer_fail(Printer *printer, const char *format, ...) PRINTF_LIKE(2);

/* Adds what another printer has counted, and calls printer_mark_spelled for it. */
void printer_add_counts(Printer *totals, const Printer *other);

/* Marks in the subject's usage the references that this printer has spelled so far. */
void printer_mark_spelled(const Printer *printer);

/* Rows can share a long name or value, so that the text could fill any disk. Loops over rows call
 * this: it fails the printer once the text is too large, and returns false after any failure. */
static inline bool printer_has_room(Printer *printer)
{
    if (speller_is_full(&printer->speller, printer->text))
        printer_fail(printer, TOO_MUCH_TEXT);
    return !printer->failed;
}

/* Turns a failure of the speller into the printer's, and names the row that was being printed. */
void printer_check(Printer *printer, Token token);

ALWAYS_INLINE void print(Printer *printer, const char *text)
{
    buffer_text(printer->text, text);
}

static inline const TextConventions *printer_conventions(const Printer *printer)
{
    return dialect_conventions(&printer->options->dialect);
}

static inline bool is_in_global_type(const Printer *printer)
{
    return token_make(TABLE_TYPE_DEF, printer->type) == GLOBAL_TYPE;
}

static inline void print_token(Printer *printer, Token token)
{
    spell_token(&printer->speller, printer->text, token);
}

/* A field token where a method is required is printed as a nil token. */
static inline void print_method_token(Printer *printer, Token method)
{
    print_token(printer, member_is_field(printer->metadata, method) ? 0 : method);
}

ALWAYS_INLINE void start_line(Printer *printer, const char *text)
{
    buffer_spaces(printer->text, (size_t)printer->indent * 2);
    print(printer, text);
}

static inline void end_line(Printer *printer)
{
    buffer_char(printer->text, '\n');
}

ALWAYS_INLINE void print_line(Printer *printer, const char *text)
{
    start_line(printer, text);
    end_line(printer);
}

/* Starts a line with a directive, the token if those are shown, and a space. */
void start_declaration(Printer *printer, const char *directive, Token token);

/* See MEMBER_MARK. Prints nothing unless the options ask for it. */
void print_member_mark(Printer *printer, Token token);

/* Starts a new line at this column. */
void continue_at(Printer *printer, size_t column);

void open_block(Printer *printer);

/* Leaves the line open, for a comment. */
void close_block(Printer *printer);

void start_note(Printer *printer, Note note);
void print_note(Printer *printer, Note note);

/* A note whose arguments need no quoting. */
#define PRINT_NOTE(printer, note, ...) \
    (start_note(printer, note), buffer_format((printer)->text, " " __VA_ARGS__), end_line(printer))

/* Notes for the bits in which `flags` differ from what the declaration spells or implies. */
void print_flag_notes(Printer *printer, uint32_t flags, uint32_t declared);

/* Notes that give a cell of the last declared row a value that the declaration cannot express. */
void print_cell_note(Printer *printer, Column column, uint32_t value);
void print_signature_note(Printer *printer, Column signature, uint32_t row);

/* `( 01 00 )`, over as many lines as it takes, with any text among the bytes as a comment. */
void print_byte_block(Printer *printer, Span bytes);

/* ` 'App.il.d/name'`, or the bytes themselves if there is no folder. */
void print_attachment(Printer *printer, Span name, Span bytes);

void print_guid(Printer *printer, Guid guid);

/* What is printed between these two calls becomes a mark, instead of part of the text. */
typedef struct MarkScope {
    Buffer *text;
    int indent;
} MarkScope;

MarkScope begin_mark(Printer *printer, uint32_t offset, MarkPhase phase);
Mark *end_mark(Printer *printer, MarkScope outer);
