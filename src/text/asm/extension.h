/* Hooks and settings through which weaving changes the assembler. weave/ fills them in, and the
 * assembler knows nothing else of weaving. */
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

/* A zeroed Extension changes nothing, and each hook is optional. */
typedef struct Extension {
    const void *context; /* For the hooks, which find it through the options. */

    /* Adds the files to the linker's source, instead of the inputs that the options name. */
    bool (*open_files)(struct Linker *linker, Error *error);

    /* Parses all declarations into the empty program. Returns false if the bodies cannot be
     * parsed. */
    bool (*parse_declarations)(struct Parser *parser, struct Linker *linker);

    /* These two hooks run on any thread, and only for a method that has `insertions`. The first
     * replaces parse_instruction. The second runs after labels are resolved, before branches are
     * widened. */
    void (*parse_instruction)(struct BodyParser *body);
    void (*after_labels)(struct BodyParser *body);

    void (*before_linking)(struct Linker *linker);

    /* The disassembly of the module that the first input names. All other text is woven into it. */
    Span compiled_text;

    bool seeks_undeclared_assemblies; /* `[Name]` needs no `.assembly extern`. */
    /* The text may declare several assemblies, or define nothing at all. */
    bool names_the_assembly;
    PdbRule pdb;
} Extension;
