/* A Weave is what the assembler adds to the disassembly of a compiled module: blocks of inline IL
 * within its methods, and whole IL files. The added text means what it would mean to `ilk asm`
 * alone. */
#pragma once

#include "analysis/graft/graft.h"
#include "format/pdb/sequence_points.h"
#include "text/asm/extension.h"

typedef enum Access {
    ACCESS_LOAD,
    ACCESS_ADDRESS,
    ACCESS_STORE,
    ACCESS_COUNT,
} Access;

/* A variable or a field, by its name in the source. */
typedef struct Binding {
    Span name;
    Span access[ACCESS_COUNT]; /* For a variable: the IL text for each kind of access. */
    Span field;                /* For a field: the text of its operand. */
    bool is_captured;          /* The compiler keeps the variable in a field. */
} Binding;

typedef VECTOR(Binding) BindingList;

/* The names that a block can use. Of two equal names, the later wins. */
typedef struct Bindings {
    BindingList variables, fields;
    BindingList arguments; /* By number. An inaccessible argument has no instructions. */
    bool ignore_case;
} Bindings;

/* A file's path for messages, and its document name in the PDB. */
typedef struct WovenFile {
    const char *path, *document;
    Span text; /* A source file's text, on the same lines as the compiler saw it. */
} WovenFile;

typedef enum SpliceExit {
    SPLICE_GOES_ON,
    SPLICE_SKIPS,   /* The block replaces the code up to the splice `resume`. */
    SPLICE_STOPS,   /* The block replaces code that does not fall through, so it must not either. */
    SPLICE_RETURNS, /* No text: a `ret` that turns the preceding call into a tail call. */
} SpliceExit;

/* A block, and where it is inserted. Offsets are those of the method as it was compiled. */
typedef struct Splice {
    Span text; /* Within one of the source files. */
    uint32_t method, offset;
    Bindings bindings;
    SpliceExit exit;
    uint32_t resume; /* An index relative to this splice's index. */
    bool in_state_machine;
    SequencePoint shown; /* For SPLICE_RETURNS, the sequence point of the `ret`; or zeroed. */

    /* Branch targets, try blocks and scopes may start at the offset too. By default they start
     * after the block. The exceptions, which include the block, are: the branches that end at the
     * offsets in `entering`, the try blocks from clause `first_clause_around` on, and the scopes if
     * `joins_scopes`. */
    VECTOR(uint32_t) entering;
    uint32_t first_clause_around;
    bool joins_scopes;
    bool ends_scopes; /* Scopes that end at the offset are extended over the block. */
} Splice;

typedef struct Weave {
    Span module_text; /* From the disassembler. */

    /* If there is a graft, `module_text` ends in the text of its donor, and the splices are in the
     * donor's methods. */
    const Graft *graft;
    Span donor_text;

    VECTOR(WovenFile) sources, linked;
    VECTOR(Splice) splices; /* By method, then by offset, then in the order of the source. */
    bool without_bodies;    /* The module is a reference assembly, so linked files only declare. */
} Weave;

/* Makes the assembler rebuild the module that its one input names, with all that is in the weave.
 * The options must have `references`. The weave is borrowed. */
Extension weave_extension(const Weave *weave, PdbRule pdb);

typedef struct DeclarationRequest {
    const char *assembly; /* The name of the assembly that the inputs will be linked into. */
    Buffer *needed_files; /* Receives a line for each file that linking will read. */
} DeclarationRequest;

/* Makes the assembler emit only the declarations of its inputs, for the compiler that builds the
 * assembly that they will be linked into. The request is borrowed. */
Extension declarations_extension(const DeclarationRequest *request);
