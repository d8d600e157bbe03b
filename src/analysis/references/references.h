/* The assemblies that a module refers to, found by name. Each is opened once, on first use. Files
 * and folders are searched in the order in which they were added.
 *
 * A References belongs to one thread. It caches by the address of each Metadata passed to it, so
 * that Metadata must not be freed or changed while the References is in use. */
#pragma once

#include "analysis/references/member_index.h"
#include "analysis/references/type_index.h"
#include "format/metadata/module.h"
#include "host/framework.h"

typedef struct References References;

References *references_create(void);

/* A new References with the same search path. */
References *references_copy(const References *given);

/* A new References for an input. It searches the module itself, `given`, the module's folder, its
 * deps.json and its target framework. It only reads `given`, so threads can share `given`. */
References *references_for(const References *given, const Module *input);

/* As references_for, but `clues` decide the target framework instead of the module. */
References *references_for_target(const References *given, const Module *input,
                                  const FrameworkClues *clues);
void references_destroy(References *references);

/* For CLEANUP. */
void references_release(References **references);

/* Adds what the user named with -r: a FILE, a DIR or an @LIST. */
MUST_CHECK bool references_add(References *references, const char *source, Error *error);

/* Adds the places that the .NET host searches for a program: its folder, deps.json and
 * frameworks. */
void references_add_input(References *references, const char *path);

/* Adds just the folder that holds `path`. */
void references_add_folder_of(References *references, const char *path);

/* Adds an assembly that is already open, and borrows it. It takes precedence over any file. */
void references_lend(References *references, const Metadata *metadata);

/* From now on, the runtime's implementation replaces a reference assembly of the same name and
 * version, since it also has the private members. Call this before anything is resolved. */
void references_prefer_runtime(References *references);

/* The target framework of the input that the References was made for. */
const Framework *references_target(const References *references);

/* If an assembly of this name may belong to a part of the target framework that is not installed,
 * a sentence that tells the user so. Otherwise null. */
const char *references_missing_framework(const References *references, Span name);

/* Null if there is none of that name. As in the runtime, case does not matter. */
const Metadata *references_find(References *references, Span name);

/* As references_find, for a module of a multi-file assembly, by its file name. */
const Metadata *references_find_module(References *references, Span file_name);

/* The name of candidate assembly `index`, in search order; empty past the last. */
Span references_name_at(const References *references, size_t index);

/* Appends the candidate files, in search order. The paths are borrowed. */
void references_list_files(const References *references, Paths *files);

/* A non-zero generation number. It changes when the search path grows, so failed lookups can
 * retry. */
size_t references_version(const References *references);

/* The work budget for resolution and type inference. It is limited only in a References made for an
 * input, where it depends on the input's size. */
Effort *references_effort(References *references);

/* What resolve.c has learnt of one module. */
typedef struct ModuleCache {
    TypeIndex types;
    MemberIndex members;
    struct Resolved *type_refs, *member_refs;
    size_t *type_ref_searches; /* The references_version at each TypeRef's last lookup. */
    Arena arena;
} ModuleCache;

/* A module's cache, which starts zeroed and lasts as long as `references`. */
ModuleCache *references_cache(References *references, const Metadata *metadata);
