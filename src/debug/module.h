/* A module of the debugged program, with its symbols and its sources. */
#pragma once

#include "clr/handles.h"
#include "symbols/document.h"

typedef struct Document {
    Span path;
    bool is_read;
    SourceText source;
} Document;

/* One that could not be read has empty tables, so its methods merely have no names. */
typedef struct DebugModule {
    ClrModule *handle; /* Null while the runtime does not have it loaded. */
    bool is_user_code; /* Steps stop in it, and the JIT does not optimise it. */
    Module module;
    Pdb pdb;
    const char *symbols_problem; /* Why the PDB that it names is not in use; or empty. */
    Document *documents;
    Buffer image; /* Of a module that has no file. */
    Arena arena;
} DebugModule;

typedef VECTOR(DebugModule *) DebugModules;

DebugModule *debug_module_create(const char *path);
void debug_module_destroy(DebugModule *module);

/* Read the module from its file, or from the memory of the process that has loaded it. */
MUST_CHECK bool debug_module_read_file(DebugModule *module, Error *error);
void debug_module_read_memory(DebugModule *module, ClrProcess *process);

static inline const Metadata *debug_module_metadata(const DebugModule *module)
{
    return &module->module.metadata;
}

static inline bool debug_module_is_precompiled(const DebugModule *module)
{
    return module->module.image.ready_to_run_header.size > 0;
}

/* Whether its PDB is beside it, or names a source file that exists. Packages, such as FSharp.Core,
 * often embed a PDB, which does not make them the user's own. */
bool debug_module_is_built_here(const DebugModule *module);

/* Empty for a row that the PDB's Document table lacks. */
Span debug_module_document_path(const DebugModule *module, uint32_t document);

/* Reads the text on first use, and then says if it differs from what was compiled. Gives null on a
 * failure. */
const SourceText *debug_module_source(DebugModule *module, uint32_t document,
                                      const Notices *notices, Error *error);

/* Null if it is not among them. */
DebugModule *debug_modules_find(const DebugModules *modules, const ClrModule *handle);
