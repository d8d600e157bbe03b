/* What the assembler adds to the text of a compiled module: blocks of IL within its methods, and
 * whole files of IL. What is added means what it would mean to `ilk asm` by itself. */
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
    Span access[ACCESS_COUNT]; /* Of a variable: the instructions that stand for each use. */
    Span field;                /* Of a field: the operand. */
    bool is_captured;          /* The compiler keeps the variable in a field. */
} Binding;

typedef VECTOR(Binding) BindingList;

/* The names that a block can use. Of two that are alike, the later counts. */
typedef struct Bindings {
    BindingList variables, fields;
    BindingList arguments; /* By number. One that is out of reach has no instructions. */
    bool ignore_case;
} Bindings;

/* A file as messages name it, and as the PDB does. */
typedef struct WovenFile {
    const char *path, *document;
    Span text; /* Of a source file, with its lines where the compiler counted them. */
} WovenFile;

typedef enum SpliceExit {
    SPLICE_GOES_ON,
    SPLICE_SKIPS,   /* It replaces the code up to the splice `resume`. */
    SPLICE_STOPS,   /* It replaces code that never comes to its end, so it must not either. */
    SPLICE_RETURNS, /* It has no text, and is a `ret` that makes a tail call of the call before. */
} SpliceExit;

/* A block, and its place. Offsets are those of the method as it was compiled. */
typedef struct Splice {
    Span text; /* Within one of the source files. */
    uint32_t method, offset;
    Bindings bindings;
    SpliceExit exit;
    uint32_t resume; /* An index, counted from this splice's. */
    bool in_state_machine;
    SequencePoint shown; /* For SPLICE_RETURNS, the statement of the `ret`, unless it is zeroed. */

    /* Much starts at the offset. These say what of it takes in the block, and the rest starts after
     * it: the branches that end at these offsets, the try blocks of the clauses from this index on,
     * and perhaps the scopes. */
    VECTOR(uint32_t) entering;
    uint32_t first_clause_around;
    bool joins_scopes;
    bool ends_scopes; /* Those that end at the offset take it in. */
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

/* Makes the assembler only declare the types of its inputs, for the compiler that builds that
 * assembly. The request is borrowed. */
Extension declarations_extension(const DeclarationRequest *request);
