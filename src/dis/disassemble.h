/* A module and its PDB, to IL text. */
#pragma once

#include "base/error.h"

typedef struct DisassembleOptions {
    const char *input;

    /* Null for standard output. Resources and embedded sources go to a folder named like the text
     * with ".d" added; on standard output they are part of the text. */
    const char *output;

    bool without_pdb;
    bool with_source;
    const Notices *notices;
} DisassembleOptions;

MUST_CHECK bool disassemble(const DisassembleOptions *options, Error *error);
