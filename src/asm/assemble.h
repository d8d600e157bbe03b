/* IL text, to a module and its PDB. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* The values of DebuggableAttribute. */
typedef enum DebugMode {
    DEBUG_AS_WRITTEN = 0,
    DEBUG_EXPLICIT = 0x101,
    DEBUG_IMPLICIT = 0x103,
    DEBUG_OPTIMISED = 0x003,
} DebugMode;

typedef struct AssembleOptions {
    const char *input, *output;
    const char *key; /* A .snk file, or null. */
    DebugMode debug;
} AssembleOptions;

/* Warnings and errors about the text are appended to `report`, as lines for the user. */
MUST_CHECK bool assemble(const AssembleOptions *options, Buffer *report, Error *error);
