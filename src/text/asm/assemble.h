/* The assembler: turns IL text into a module and its PDB. */
#pragma once

#include "analysis/check/check.h"
#include "base/buffer.h"
#include "base/diagnostic.h"
#include "base/error.h"
#include "format/pdb/path_map.h"
#include "text/asm/conventions.h"
#include "text/asm/extension.h"

/* The usual values of DebuggableAttribute. */
enum {
    DEBUG_AS_WRITTEN = 0,
    DEBUG_EXPLICIT = 0x101,
    DEBUG_IMPLICIT = 0x103,
    DEBUG_OPTIMISED = 0x003,
    DEBUG_RELEASE = 0x002, /* What compilers give an optimised build. */
};

typedef enum ImageKind {
    IMAGE_AS_WRITTEN, /* A library, unless it has an entry point or a note says otherwise. */
    IMAGE_LIBRARY,
    IMAGE_PROGRAM,
} ImageKind;

typedef struct Setting {
    bool given;
    uint64_t value;
} Setting;

/* The command line's settings for the image, which override the text's. */
typedef struct ImageOptions {
    ImageKind kind;
    uint16_t machine;
    bool is_64_bit, prefers_32_bit, without_stub, without_relocations, reproducible;
    uint16_t dll_characteristics; /* Bits to add. */
    Setting subsystem, cli_flags, file_alignment, image_base, stack_reserve;
    Setting subsystem_version, table_version; /* Each is major << 16 | minor. */
    const char *assembly_name, *metadata_version, *win32_resources;
} ImageOptions;

/* The assembled files. A zeroed Product is ready. */
typedef struct Product {
    Buffer image;
    Buffer pdb; /* Empty if there is none to put beside the image. */
} Product;

void product_deinit(Product *product);

/* The caller's last word on whether the result may be written. */
typedef struct Approval {
    bool (*approve)(void *context, const Product *product, Error *error);
    void *context;
} Approval;

/* With only the file names set, these are the defaults of `ilk asm`. */
typedef struct AssembleOptions {
    const char *const *inputs;          /* Null-terminated. The files are read as one text. */
    const char *const *include_folders; /* Optional, and null-terminated. */
    /* Optional. In-memory files, for any input other than referenced assemblies. */
    const MemoryFiles *memory;
    const char *output; /* Also gives the default names of the module and its PDB. */
    const char *key;    /* A .snk file, or null. */
    uint32_t debug;     /* The value for DebuggableAttribute, which also asks for a PDB. */
    bool with_pdb;
    const PathMap *path_map; /* Optional. From paths on the disk to those in the PDB. */
    Extension extension;

    /* Optional. Assemblies for empty `.assembly extern` blocks are sought here, then near the
     * output. */
    const References *references;

    /* Optional, and needs `references`. If set, the result is checked, and any finding prevents
     * writing. */
    CheckReport *check;
    Approval approval; /* Optional. */
    bool without_runtime_config;
    bool is_in_place; /* The text was made of the output and its PDB, which it is to replace. */

    const AssemblerConventions *conventions; /* Null for ilk's own. */
    bool without_corrections, without_implied_base, shortens_instructions, folds_bodies;
    ImageOptions image;
} AssembleOptions;

static inline AssemblerConventions conventions_of(const AssembleOptions *options)
{
    return options->conventions ? *options->conventions : (AssemblerConventions){0};
}

static inline bool extends_compiled_module(const AssembleOptions *options)
{
    return options->extension.compiled_text.data;
}

static inline bool options_want_pdb(const AssembleOptions *options)
{
    return options->debug || options->with_pdb;
}

/* Warnings and errors about the text go to `diagnostics`, before any file is written. */
MUST_CHECK bool assemble(const AssembleOptions *options, DiagnosticSink diagnostics, Error *error);

/* As assemble, but no file is written. */
MUST_CHECK bool assemble_in_memory(const AssembleOptions *options, Product *product,
                                   DiagnosticSink diagnostics, Error *error);
