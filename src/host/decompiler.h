/* ILSpy's command-line tool, which turns an assembly into C#. */
#pragma once

#include "format/metadata/module.h"
#include "os/process.h"

#define DECOMPILER_VERSION "11.2.0.10050"

typedef struct DecompilerJob {
    const Module *module;
    const char *folder; /* To work in. */
    bool may_fetch;     /* The tool, if NuGet's cache lacks it. */
    Cancellation cancellation;
} DecompilerJob;

/* Appends a Portable PDB for the module, in which the C# is embedded. */
MUST_CHECK bool decompiler_make_pdb(const DecompilerJob *job, Buffer *pdb, const Notices *notices,
                                    Error *error);
