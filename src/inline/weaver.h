/* One run of the weaver, as its steps share it. A step reports every fault that it finds, and says
 * whether there was none. */
#pragma once

#include "asm/assemble.h"
#include "asm/diagnostics.h"
#include "inline/compiled.h"
#include "inline/inline.h"

typedef struct Weaver {
    const InlineRequest *request;
    Buffer *report;
    size_t errors;
    Arena arena;
    Compiled compiled;
    VECTOR(Host *) hosts; /* The source files that have blocks. */
    Weave weave;
} Weaver;

void weaver_deinit(Weaver *weaver);

/* About a whole file, if `line` is zero. */
void weaver_fail(Weaver *weaver, const char *path, uint32_t line, uint32_t column, const char *code,
                 const char *message);
void weaver_fail_at(Weaver *weaver, const HostFile *file, uint32_t position, const char *code,
                    const char *message);

/* sources.c. Fills in the hosts, and the linked files that are not in the assembly yet. */
MUST_CHECK bool find_sources(Weaver *weaver, Error *error);

/* splicing.c. Gives each block its splices. */
MUST_CHECK bool plan_splices(Weaver *weaver);

/* verify.c. Reports what `ilk check` finds in the product and did not in the assembly. */
MUST_CHECK bool verify_product(Weaver *weaver, const Product *product, Error *error);
