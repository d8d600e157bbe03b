/* The seam through which weaving changes what the assembler does. The assembler calls these hooks
 * and reads these rules, and knows nothing else of weaving: weave/ fills them in. */
#pragma once

#include "base/error.h"
#include "base/span.h"

struct BodyParser;
struct Linker;
struct Parser;

typedef enum PdbRule {
    PDB_IF_ASKED, /* By the options or by the text. */
    PDB_ALWAYS,
    PDB_NEVER,
} PdbRule;

/* A zeroed one changes nothing, and each hook is optional. */
typedef struct Extension {
    const void *context; /* For the hooks, which find it through the options. */

    /* Adds the files to the linker's source, instead of the inputs that the options name. */
    bool (*open_files)(struct Linker *linker, Error *error);

    /* Reads all declarations into the empty program. False if the bodies cannot be parsed then. */
    bool (*parse_declarations)(struct Parser *parser, struct Linker *linker);

    /* These two run on any thread, and only for a method that has `insertions`. The first takes the
     * place of parse_instruction. The second runs before any branch is widened. */
    void (*parse_instruction)(struct BodyParser *body);
    void (*after_labels)(struct BodyParser *body);

    void (*before_linking)(struct Linker *linker);

    /* The disassembly of the module that the first input names. All other text is added to it. */
    Span compiled_text;

    bool seeks_undeclared_assemblies; /* `[Name]` needs no `.assembly extern`. */
    bool names_the_assembly;          /* So the text may declare several assemblies, or nothing. */
    PdbRule pdb;
} Extension;
