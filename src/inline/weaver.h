/* The state of one run of the weaver. Each step reports every fault that it finds, and returns true
 * if there was none. */
#pragma once

#include "inline/compiled.h"
#include "inline/inline.h"
#include "text/asm/assemble.h"
#include "text/asm/weave/weave.h"

typedef struct Weaver {
    const InlineRequest *request;
    DiagnosticSink diagnostics;
    Buffer warnings; /* The messages of the assembler's warnings. */
    size_t errors;
    Arena arena;
    Compiled compiled;
    Compiled optimised; /* Only if the request names one. */
    Graft graft;
    VECTOR(Host *) hosts; /* The source files that have blocks. */
    Weave weave;
} Weaver;

void weaver_deinit(Weaver *weaver);

/* Opens the input, which must have its PDB, and finds its sources. */
MUST_CHECK bool weaver_open(Weaver *weaver, Error *error);

/* Returns whether the run succeeded. On failure, the error counts the faults that were reported. */
MUST_CHECK bool weaver_conclude(const Weaver *weaver, bool is_done, Error *error);

static inline bool weaver_has_fsharp(const Weaver *weaver)
{
    return weaver->hosts.count && weaver->hosts.items[0]->file.language == LANGUAGE_FSHARP;
}

/* Reports an error. If `line` is zero, it is about the whole file. */
void weaver_fail(Weaver *weaver, const char *path, uint32_t line, uint32_t column, const char *code,
                 const char *message);
void weaver_fail_at(Weaver *weaver, const HostFile *file, uint32_t position, const char *code,
                    const char *message);

/* Warns about the assembly as a whole. Usable as a Notices callback. */
void weaver_warn(void *weaver, const char *message);

/* A sink for the assembler, which forwards each diagnostic and remembers the warnings. */
DiagnosticSink weaver_relay(Weaver *weaver);

/* sources.c. Fills in the hosts, and the linked files that are not in the assembly yet. */
MUST_CHECK bool find_sources(Weaver *weaver, Error *error);

/* splicing.c. The first gives each block its splices. The second puts all splices in order. */
MUST_CHECK bool plan_splices(Weaver *weaver);
void order_splices(Weave *weave);

/* tail_calls.c. Adds the splices that make a tail call of each call that ends a grafted method. */
MUST_CHECK bool plan_tail_calls(Weaver *weaver, Error *error);

/* optimised.c. Plans which members of the assembly go into the optimised build. */
MUST_CHECK bool plan_graft(Weaver *weaver, Error *error);

/* marking.c. Writes a copy of a file of F# in which each block is a statement, the marker. */
MUST_CHECK bool write_marked_copy(const Host *host, const char *path, Error *error);

/* The string that a marker loads, which identifies the methods that contain a marker. */
#define MARKER_TEXT "ilk: the place of an IL block"

/* verify.c. Reports what `ilk check` finds in the product but not in the input assembly. */
MUST_CHECK bool verify_product(Weaver *weaver, const Product *product, Error *error);
