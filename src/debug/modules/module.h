/* A module of the debugged program, with its symbols and its sources. */
#pragma once

#include "analysis/references/type_index.h"
#include "debug/session/settings.h"
#include "format/pdb/document.h"
#include "target/code.h"

typedef struct SourceDocument {
    Span path;        /* As in the PDB. */
    const char *file; /* Where it is on this machine; null until that is asked. */
    const char *fetched,
        *why_not_fetched; /* Its copy in the cache, once Source Link has been tried. */
    bool is_read, was_change_told;
    SourceText source;
} SourceDocument;

/* Why the debugger has told the JIT not to optimise a module. */
typedef enum Unoptimised {
    UNOPTIMISED_NOT,
    UNOPTIMISED_ON_REQUEST,
    UNOPTIMISED_AS_USER_CODE,
    UNOPTIMISED_AS_ALL_CODE, /* Just My Code is off. */
} Unoptimised;

/* What became of the process's copy of a module when its file was written to. See overwritten.h. */
typedef enum Overwriting {
    OVERWRITTEN_NOT,
    OVERWRITTEN_IN_PART, /* Or may be. The runtime can still find its methods. */
    OVERWRITTEN_WHOLLY,  /* Its metadata has moved, so the runtime would read garbage. */
} Overwriting;

#define OVERWRITTEN_REASON "its module's file has been overwritten since it was loaded"

/* A module that could not be read has empty tables, so its methods merely have no names. */
typedef struct DebugModule {
    unsigned id;          /* Unique among the run's modules. */
    TargetModule *handle; /* Null while the runtime does not have it loaded. */
    ModuleOrigin origin;
    unsigned load_number;     /* Increases in the order in which the runtime reports loads. */
    bool is_user_code;        /* Steps stop in it. */
    bool is_marked_for_steps; /* The runtime takes it for user code. */
    Overwriting overwriting;
    bool has_runtime_async; /* The runtime-async preview is on in its process, or must be. */
    Unoptimised unoptimised;
    Module module;
    Pdb pdb;
    bool is_decompiled;          /* `pdb` is a decompiler's. */
    Pdb own_pdb;                 /* The one that it has replaced, to which names may still refer. */
    const char *symbols_problem; /* Why the PDB that it names is not in use; or empty. */
    SourceDocument *documents;
    const PathMap *path_map;
    TypeIndex types;
    Buffer image; /* Of a module that has no file, or no longer has the one that was loaded. */

    /* For a dynamic module. */
    bool is_outdated;
    Buffer bodies;
    VECTOR(uint32_t) body_addresses;

    /* For a module that stands for a DynamicMethod: see dynamic_method.h. */
    bool is_dynamic_method;
    Map operand_texts; /* For each token in its code, a string. */

    Arena arena;
} DebugModule;

typedef VECTOR(DebugModule *) DebugModules;

DebugModule *debug_module_create(const char *path, const PathMap *path_map);
void debug_module_destroy(DebugModule *module);

/* Read the module from its file, or from its `image`. */
MUST_CHECK bool debug_module_read_file(DebugModule *module, Error *error);
MUST_CHECK bool debug_module_read_image(DebugModule *module, Error *error);

/* Gives in-memory symbols to a module that has no PDB. Invalid symbols set `symbols_problem`. */
void debug_module_take_symbols(DebugModule *module, Span pdb);

/* Gives it a decompiler's PDB in place of any other, once. A failure changes nothing. */
MUST_CHECK bool debug_module_replace_symbols(DebugModule *module, Span pdb, Error *error);

static inline const Metadata *debug_module_metadata(const DebugModule *module)
{
    return &module->module.metadata;
}

static inline bool debug_module_is_precompiled(const DebugModule *module)
{
    return module->module.image.ready_to_run_header.size > 0;
}

/* Its MVID, which is the same in each run. */
static inline Guid debug_module_build(const DebugModule *module)
{
    return metadata_guid(debug_module_metadata(module), MODULE_MVID, 1);
}

/* Its file's name; or what it calls itself, if it has no file. */
Span debug_module_name(const DebugModule *module);

static inline Span debug_module_assembly(const DebugModule *module)
{
    return metadata_string(debug_module_metadata(module), ASSEMBLY_NAME, 1);
}

#define EXPRESSION_ASSEMBLY_PREFIX "ilk.expression."

/* Whether ilk itself has loaded it, to evaluate an expression. */
static inline bool debug_module_is_for_expression(const DebugModule *module)
{
    return span_starts_with(debug_module_assembly(module), SPAN(EXPRESSION_ASSEMBLY_PREFIX));
}

/* Why it has no source lines, or an empty text. */
const char *debug_module_why_no_lines(const DebugModule *module);

/* Whether the module's PDB is beside it, or names a source file that exists. An embedded PDB alone
 * does not make a module user code, since packages such as FSharp.Core often have one. */
bool debug_module_is_built_here(DebugModule *module);

/* The TypeDef row with this name, as in List`1, or zero. `enclosing` is zero for a top-level
 * type. */
uint32_t debug_module_find_type(DebugModule *module, uint32_t enclosing, Span space, Span name);

/* The assembly that the module forwards a type to; or empty. */
Span debug_module_forwarded_to(const DebugModule *module, Span space, Span name);

/* Null for a row that the PDB's Document table lacks. */
SourceDocument *debug_module_document(const DebugModule *module, uint32_t document);

/* Both are empty for such a row. */
Span debug_module_document_path(const DebugModule *module, uint32_t document);
const char *debug_module_document_file(DebugModule *module, uint32_t document);

/* Whether a path that the user gave names the document. It does if it is a tail of the document's
 * path or file, if it leads to that file, or if it leads to a file with the same name and contents,
 * which then becomes the document's file. */
bool debug_module_document_is(DebugModule *module, uint32_t document, Span path);

/* Call this after the path map has changed. */
void debug_module_forget_sources(DebugModule *module);

/* Reads the text on first use, and tells `notices`, which may be null, once if it differs from what
 * was compiled. Gives null on a failure. */
const SourceText *debug_module_source(DebugModule *module, uint32_t document,
                                      const Notices *notices, Error *error);

/* Whether the target has loaded the module, as opposed to ilk having read its file before a run. */
static inline bool debug_module_is_loaded(const DebugModule *module)
{
    return module->handle;
}

/* Where its image lies in the target; empty if it is not loaded, or has no image. */
AddressRange debug_module_range(const DebugModule *module);
