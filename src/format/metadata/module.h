/* One .dll, .exe or .netmodule: its PE image, its metadata and its debug directory. */
#pragma once

#include "format/metadata/reader.h"
#include "format/pe/debug_directory.h"
#include "os/memory_files.h"

/* A zeroed Module can be released, and so can one whose opening failed. */
typedef struct Module {
    const char *path; /* Borrowed. */
    /* Optional. In-memory files, searched first for the module's PDB and sources. */
    const MemoryFiles *memory;
    MappedFile file;
    Image image;
    Metadata metadata;
    DebugDirectory debug;
} Module;

/* Errors name the path. */
MUST_CHECK bool module_init(Module *module, const char *path, Error *error);
MUST_CHECK bool module_init_in(Module *module, const MemoryFiles *memory, const char *path,
                               Error *error);

/* Reads an image that is in memory, and borrows it. */
MUST_CHECK bool module_read(Module *module, Span bytes, Error *error);
void module_deinit(Module *module);

/* The bytes from a method's body onwards. Empty if it has no body. */
Span module_body_bytes(const Module *module, uint32_t method);

/* Whether this is a mixed-mode image, in which some methods are machine code. */
bool module_has_native_methods(const Module *module);

/* A resource of this module with the size that precedes it; empty if it lies outside their area. */
Span module_stored_resource(const Module *module, uint32_t resource);

/* The signature behind a MethodDef, MemberRef, MethodSpec or StandAloneSig token. */
Span metadata_call_signature(const Metadata *metadata, Token token);

/* The Param row with this sequence number, or zero. The return value is number 0. */
uint32_t metadata_parameter(const Metadata *metadata, uint32_t method, uint32_t sequence);

/* Whether a TypeDef or TypeRef token has this name. */
bool metadata_type_is(const Metadata *metadata, Token type, const char *space, const char *name);

/* The declaring type of a MethodDef; or the parent of a MemberRef, which need not be a type. */
Token metadata_method_owner(const Metadata *metadata, Token method);

/* The type whose constructor a CustomAttribute row calls. */
Token metadata_attribute_type(const Metadata *metadata, uint32_t attribute);

/* The owner's first CustomAttribute row of the type with this name, or zero. */
uint32_t metadata_find_attribute(const Metadata *metadata, Token owner, const char *space,
                                 const char *name);

/* The row of the assembly's DebuggableAttribute, or zero; and whether it disables optimisation. */
uint32_t metadata_debuggable_attribute(const Metadata *metadata);
bool metadata_disables_optimization(const Metadata *metadata);

/* Whether this is a reference assembly, which compilers read but the runtime refuses to run. */
bool metadata_is_reference_assembly(const Metadata *metadata);
