/* A patch file, as it has been read. */
#pragma once

#include "base/diagnostic.h"
#include "patch/hunks/hunk.h"

/* All that a patch says of one node. Each array has an item for each side. */
typedef struct NodePatch {
    Span key;
    uint32_t line;
    Hunks hunks;
    DeclaredLocals locals[SIDE_COUNT]; /* Unless the patch is exact, no hunk declares any. */
    bool has_position[SIDE_COUNT];
    Span positions[SIDE_COUNT];         /* The key of the member that it follows; or empty. */
    uint32_t lambda_counts[SIDE_COUNT]; /* See PATCH_LAMBDAS. Zero if it is not said. */
} NodePatch;

/* The part of a patch that is for one assembly. */
typedef struct PatchSection {
    Span files[SIDE_COUNT]; /* Either may be empty. */
    uint32_t line;
    VECTOR(NodePatch) nodes;
} PatchSection;

/* Can be released when zeroed. */
typedef struct PatchFile {
    const char *path; /* Borrowed. */
    bool is_exact;
    VECTOR(PatchSection) sections;
    Arena arena;
} PatchFile;

/* `bytes` are the file's, and are not needed afterwards. It fails with ERROR_DIAGNOSED after it has
 * sent a diagnostic for the line that is at fault. */
MUST_CHECK bool patch_file_init(PatchFile *patch, const char *path, Span bytes,
                                DiagnosticSink diagnostics, Error *error);
void patch_file_deinit(PatchFile *patch);

/* Makes it the patch that undoes it. */
void patch_file_reverse(PatchFile *patch);

/* The name of the file that the section is for, without its folder. */
Span patch_section_name(const PatchSection *section);

/* Sends an error about a line of the patch. Zero is for the patch as a whole. */
void patch_file_diagnose(const PatchFile *patch, uint32_t line, DiagnosticSink diagnostics,
                         const char *format, ...) PRINTF_LIKE(4);
