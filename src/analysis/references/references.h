/* The assemblies that a module refers to, found by their names. Each is opened once, when it is
 * first sought. Places are searched in the order in which they were added.
 *
 * A References belongs to one thread. It remembers each Metadata that it is shown by its address,
 * so those must neither go nor change while it is in use. */
#pragma once

#include "analysis/references/member_index.h"
#include "analysis/references/type_index.h"
#include "format/metadata/module.h"
#include "host/framework.h"

typedef struct References References;

References *references_create(void);

/* A new one with the same places. */
References *references_copy(const References *given);

/* A new one for an input: the module itself, the places in `given`, its folder, its deps.json, and
 * its target framework. It only reads `given`, so threads can share that. */
References *references_for(const References *given, const Module *input);

/* The same, where the caller knows better than the module what its framework is. */
References *references_for_target(const References *given, const Module *input,
                                  const FrameworkClues *clues);
void references_destroy(References *references);

/* For CLEANUP. */
void references_release(References **references);

/* Adds what the user named with -r: a FILE, a DIR or an @LIST. */
MUST_CHECK bool references_add(References *references, const char *source, Error *error);

/* Adds where the host looks for a program: its folder, its deps.json, the frameworks it runs on. */
void references_add_input(References *references, const char *path);

/* Adds just the folder that holds `path`. */
void references_add_folder_of(References *references, const char *path);

/* Adds an assembly that is open already, and borrows it. It comes before any file. */
void references_lend(References *references, const Metadata *metadata);

/* From now on, a reference assembly gives way to the runtime's assembly of its name and version,
 * which also has the private types and members. Call this before anything is resolved. */
void references_prefer_runtime(References *references);

/* The target of the input that it was made for. */
const Framework *references_target(const References *references);

/* If an assembly of this name may belong to a part of the target framework that is not installed,
 * a sentence that tells the user so. Otherwise null. */
const char *references_missing_framework(const References *references, Span name);

/* Null if there is none of that name. As in the runtime, case does not matter. */
const Metadata *references_find(References *references, Span name);

/* The same for a module of an assembly of several files, by its file's name. */
const Metadata *references_find_module(References *references, Span file_name);

/* The names under which something may be found, in order; empty after the last. */
Span references_name_at(const References *references, size_t index);

/* Appends the files in which something may be found, in order. It lends the paths. */
void references_list_files(const References *references, Paths *files);

/* Never zero. It changes when a place is added, after which more may be found. */
size_t references_version(const References *references);

/* What resolving and the typing of methods draw on. It has a bound only in one that was made for
 * an input, and that goes by the input's size. */
Effort *references_effort(References *references);

/* What resolve.c has learnt of one module. */
typedef struct ModuleCache {
    TypeIndex types;
    MemberIndex members;
    struct Resolved *type_refs, *member_refs;
    size_t *type_ref_searches; /* The version in which each was last sought. */
    Arena arena;
} ModuleCache;

/* Zeroed at first. It lasts as long as `references`. */
ModuleCache *references_cache(References *references, const Metadata *metadata);
