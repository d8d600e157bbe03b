/* Weaving the `#if IL` blocks of an assembly's source files into it, and linking files of IL.
 *
 * Faults that have a place in a file go to `diagnostics`. */
#pragma once

#include "analysis/references/references.h"
#include "base/diagnostic.h"
#include "format/pdb/path_map.h"
#include "text/asm/assemble.h"

typedef struct InlineRequest {
    const char *input;
    const MemoryFiles
        *memory; /* Optional. In-memory files, for any input other than referenced assemblies. */
    Product
        /* If set, no file is written, and this receives the result if anything changes. */
        *product;
    const char *output; /* Null to work in place. */
    /* An optimised build that supplies the methods without blocks, or null. */
    const char *optimised;
    const char *key; /* A .snk file, or null. */
    const References *references;
    Paths linked;
    const char *defined; /* The compiler's symbols; or null for those in the PDB. */
    PathMap to_disk, to_pdb;
    bool optimises, without_pdb;
} InlineRequest;

void inline_request_deinit(InlineRequest *request);

typedef struct InlineOutcome {
    size_t blocks, linked; /* The numbers of blocks and files added in this run. */
    bool was_woven;
} InlineOutcome;

/* On a failure nothing is written. */
MUST_CHECK bool inline_weave(const InlineRequest *request, InlineOutcome *outcome,
                             DiagnosticSink diagnostics, Error *error);

/* Writes to `output` the response file for a second compilation of the input's sources, with the
 * opposite optimisation setting. `arguments` is a file of the first compilation's arguments, one
 * per line. The output is empty if there are no blocks. */
MUST_CHECK bool inline_prepare(const InlineRequest *request, const char *arguments,
                               DiagnosticSink diagnostics, Error *error);

/* Whether a source file has a block, before it is compiled. */
MUST_CHECK bool inline_scan(const InlineRequest *request, const char *path, bool *has_blocks,
                            Error *error);

/* Writes to `output` what a compiler needs to know of the linked files, while it builds the
 * assembly of this name. `needed_files` receives a line for each of them, and for each file that
 * they include or embed. */
MUST_CHECK bool inline_declare(const InlineRequest *request, const char *assembly,
                               Buffer *needed_files, DiagnosticSink diagnostics, Error *error);
