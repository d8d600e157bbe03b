#include "analysis/references/references.h"

#include <stdlib.h>

#include "analysis/references/resolve.h"
#include "base/digest.h"
#include "base/memory.h"
#include "base/path.h"
#include "host/deployment.h"
#include "host/packs.h"
#include "host/runtime.h"

enum {
    EFFORT_FOR_ANY_INPUT = 1 << 24,
    EFFORT_FOR_EACH_BYTE = 256,
};

/* A file that may hold the assembly of some name. */
typedef struct Candidate {
    Span name;
    const char *path;
    /* The candidates of the same name. `last` is set only in the first. */
    struct Candidate *next, *last;
    /* The runtime's assembly to use instead, if that is preferred. */
    struct Candidate *implementation;
    bool is_tried;
    bool is_of_runtime;
    Module *module; /* Null unless it could be read. */
} Candidate;

struct References {
    VECTOR(Candidate *) candidates;
    VECTOR(ModuleCache *) caches;
    Map known_candidates, candidate_by_name, loan_by_name, cache_by_address;
    Framework target;
    const char *missing_framework, *missing_runtime; /* Sentences for the user; or null. */
    bool prefers_runtime;
    Buffer key;
    Effort effort;
    Arena arena;
};

References *references_create(void)
{
    References *references = memory_allocate(1, sizeof *references);
    references->effort.allowed = UINT64_MAX;
    return references;
}

static void close_module(Module *module)
{
    if (module)
        module_deinit(module);
    free(module);
}

void references_destroy(References *references)
{
    if (!references)
        return;
    VECTOR_EACH (candidate, &references->candidates)
        close_module((*candidate)->module);
    VECTOR_EACH (cache, &references->caches) {
        type_index_deinit(&(*cache)->types);
        member_index_deinit(&(*cache)->members);
        arena_deinit(&(*cache)->arena);
    }
    vector_deinit(&references->candidates);
    vector_deinit(&references->caches);
    map_deinit(&references->known_candidates);
    map_deinit(&references->candidate_by_name);
    map_deinit(&references->loan_by_name);
    map_deinit(&references->cache_by_address);
    buffer_deinit(&references->key);
    arena_deinit(&references->arena);
    free(references);
}

void references_release(References **references)
{
    references_destroy(*references);
}

/* Building the search path. */

static Span folded(References *references, Span name)
{
    effort_spend(&references->effort, name.size);
    references->key.size = 0;
    for (size_t i = 0; i < name.size; i++)
        buffer_char(&references->key, tolower(span_at(name, i)));
    return buffer_span(&references->key);
}

static void add_candidate(References *references, Span name, const char *path)
{
    Span key = folded(references, name);
    Fingerprint pair = fingerprint_of(span_of(path), fingerprint_of(key, 0).low);
    if (map_insert(&references->known_candidates, MAP_KEY(pair))->value++)
        return;
    Candidate *candidate = ARENA_NEW(&references->arena, Candidate, 1);
    candidate->name = arena_copy(&references->arena, name);
    candidate->path = arena_string(&references->arena, span_of(path));
    MapEntry *entry = map_insert(&references->candidate_by_name, key);
    Candidate *first = entry->pointer = entry->pointer ? entry->pointer : candidate;
    if (first->last)
        first->last->next = candidate;
    first->last = candidate;
    VECTOR_PUSH(&references->candidates, candidate);
}

static void add_files(References *references, const Paths *paths)
{
    static const char *const extensions[] = {".dll", ".exe", ".netmodule"};
    VECTOR_EACH (path, paths)
        for (size_t i = 0; i < COUNT_OF(extensions); i++)
            if (span_ends_with(folded(references, span_of(*path)), span_of(extensions[i])))
                add_candidate(references, path_stem(span_of(*path)), *path);
}

static bool add_folder(References *references, const char *folder)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths paths = {0};
    bool is_folder = folder_list(folder, &arena, &paths);
    add_files(references, &paths);
    return is_folder;
}

static Module *open_module(const char *path, Error *error)
{
    Module *module = memory_allocate(1, sizeof *module);
    module->path = path;
    if (mapped_file_init(&module->file, path, error) &&
        (module_read(module, module->file.bytes, error) || FAIL_WITHIN(error, "%s", path)))
        return module;
    close_module(module);
    return NULL;
}

/* A file that the user names is registered under its assembly name, not its file name. */
static bool add_file_or_folder(References *references, const char *path, Error *error)
{
    if (add_folder(references, path))
        return true;
    Module *module = open_module(path, error);
    if (!module)
        return false;
    Span name = metadata_string(&module->metadata, ASSEMBLY_NAME, 1);
    add_candidate(references, name.size ? name : path_stem(span_of(path)), path);
    close_module(module);
    return true;
}

static bool add_list(References *references, const char *path, Error *error)
{
    CLEANUP(vector_deinit) Paths lines = {0};
    if (!file_read_lines(path, &references->arena, &lines, error))
        return false;
    VECTOR_EACH (text, &lines) {
        Span line = span_trim(span_of(*text));
        if (line.size && span_at(line, 0) != '#' &&
            !add_file_or_folder(references, arena_string(&references->arena, line), error))
            return FAIL_WITHIN(error, "%s", path);
    }
    return true;
}

bool references_add(References *references, const char *source, Error *error)
{
    return *source == '@' ? add_list(references, source + 1, error)
                          : add_file_or_folder(references, source, error);
}

void references_add_folder_of(References *references, const char *path)
{
    add_folder(references, path_folder(&references->arena, path));
}

static void add_deployed(References *references, const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths assets = {0};
    references_add_folder_of(references, path);
    deployment_assets(path, &arena, &assets);
    add_files(references, &assets);
}

void references_add_input(References *references, const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths frameworks = {0};
    add_deployed(references, path);
    runtime_frameworks(path, &arena, &frameworks);
    VECTOR_EACH (folder, &frameworks)
        add_folder(references, *folder);
}

void references_lend(References *references, const Metadata *metadata)
{
    if (!metadata->rows[TABLE_ASSEMBLY])
        return;
    Span name = folded(references, metadata_string(metadata, ASSEMBLY_NAME, 1));
    MapEntry *entry = map_insert(&references->loan_by_name, name);
    if (!entry->pointer)
        entry->pointer = (void *)metadata;
}

References *references_copy(const References *given)
{
    References *references = references_create();
    VECTOR_EACH (candidate, &given->candidates)
        add_candidate(references, (*candidate)->name, (*candidate)->path);
    return references;
}

/* The target framework. */

/* A facade whose System.Object leads nowhere does not count. */
static const Metadata *find_core_library(References *references, CoreLibrary library)
{
    const Metadata *found = references_find(references, span_of(core_library_names[library]));
    return resolve_type_in(references, found, SPAN("System"), SPAN("Object")).row ? found : NULL;
}

/* The framework whose core library is on the search path. For an input that names no framework,
 * such as a project's IL files. */
static Framework framework_at_hand(References *references)
{
    FrameworkClues clues = {0};
    for (CoreLibrary library = 0; library < CORE_LIBRARY_COUNT; library++) {
        const Metadata *found = find_core_library(references, library);
        if (found)
            framework_clues_add_row(&clues, found, ASSEMBLY_NAME, ASSEMBLY_MAJOR, 1);
    }
    return framework_of_core_library(&clues);
}

/* Whether the search path already has the framework, from the user or a self-contained app's
 * folder. */
static bool has_framework_at_hand(References *references)
{
    FrameworkFamily family = references->target.family;
    if (family == FRAMEWORK_OTHER)
        return framework_at_hand(references).family;
    return find_core_library(references, family == FRAMEWORK_DESKTOP    ? CORE_MSCORLIB
                                         : family == FRAMEWORK_STANDARD ? CORE_NETSTANDARD
                                                                        : CORE_SYSTEM_RUNTIME);
}

static void add_framework_folder(References *references, const FrameworkFolder *folder)
{
    size_t first = references->candidates.count;
    add_folder(references, folder->path);
    for (size_t i = first; i < references->candidates.count; i++)
        references->candidates.items[i]->is_of_runtime = folder->is_runtime;
}

#define NOT_INSTALLED " not installed, so references to it stay unresolved; -r can name its folder"

static void note_missing(References *references, const Packs *packs, bool has_base)
{
    Arena *arena = &references->arena;
    const char *name = references->target.family ? references->target.name : ".NET";
    if (!has_base)
        references->missing_framework =
            arena_format(arena, "the target framework, %s, is" NOT_INSTALLED, name);
    else if (packs->missing_add_on)
        references->missing_framework =
            arena_format(arena, "%s for %s is" NOT_INSTALLED, packs->missing_add_on, name);
    if (!packs->has_runtime && references->target.family == FRAMEWORK_CORE)
        references->missing_runtime =
            arena_format(arena, "the runtime of %s is" NOT_INSTALLED, name);
}

static void add_framework(References *references, const FrameworkClues *clues,
                          const RuntimeConfig *config, const char *path)
{
    if (!references->target.family)
        references->target = framework_at_hand(references);
    bool is_at_hand = has_framework_at_hand(references);
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(packs_deinit) Packs packs = {0};
    packs_find(&packs, &references->target, clues, config, path, &arena);
    VECTOR_EACH (folder, &packs.folders)
        add_framework_folder(references, folder);
    note_missing(references, &packs, is_at_hand || packs.has_base);
}

/* A .NET Standard library may lie beside facades that forward from the standard to an app's
 * framework. The standard's own pack forwards the other way. Mixing them makes cycles, so the pack
 * comes first. */
static void add_surroundings(References *references, const char *path, const FrameworkClues *clues)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(runtime_config_deinit) RuntimeConfig config = runtime_config_or_empty(path, &arena);
    references->target = packs_target(clues, &config, path);
    if (references->target.family == FRAMEWORK_STANDARD) {
        add_framework(references, clues, &config, path);
        add_deployed(references, path);
    } else {
        add_deployed(references, path);
        add_framework(references, clues, &config, path);
    }
}

References *references_for_target(const References *given, const Module *input,
                                  const FrameworkClues *clues)
{
    References *references = references_copy(given);
    references_lend(references, &input->metadata);
    add_surroundings(references, input->path, clues);
    references->effort = (Effort){.allowed = EFFORT_FOR_ANY_INPUT + (uint64_t)EFFORT_FOR_EACH_BYTE *
                                                                        input->image.bytes.size};
    return references;
}

References *references_for(const References *given, const Module *input)
{
    FrameworkClues clues = framework_clues_of(&input->metadata);
    return references_for_target(given, input, &clues);
}

void references_prefer_runtime(References *references)
{
    references->prefers_runtime = true;
}

const Framework *references_target(const References *references)
{
    return &references->target;
}

const char *references_missing_framework(const References *references, Span name)
{
    if (references->missing_framework && is_framework_assembly_name(name))
        return references->missing_framework;
    return span_starts_with(name, SPAN("System.Private.")) ? references->missing_runtime : NULL;
}

/* Searching. */

/* From `first` on, the first file that can be read, and has `name` in the first row of `column`. */
static Candidate *first_readable(References *references, Candidate *first, Column column, Span name)
{
    for (Candidate *each = first; each; each = each->next) {
        Error ignored;
        effort_step(&references->effort);
        if (!each->is_tried)
            each->module = open_module(each->path, &ignored);
        each->is_tried = true;
        if (each->module &&
            span_equal_in_any_case(metadata_string(&each->module->metadata, column, 1), name))
            return each;
    }
    return NULL;
}

static Candidate *find_file(References *references, Span stem, Column column, Span name)
{
    Candidate *first = map_get_pointer(&references->candidate_by_name, folded(references, stem));
    return first_readable(references, first, column, name);
}

static bool same_major_and_minor(const Metadata *a, const Metadata *b)
{
    return metadata_number(a, ASSEMBLY_MAJOR, 1) == metadata_number(b, ASSEMBLY_MAJOR, 1) &&
           metadata_number(a, ASSEMBLY_MINOR, 1) == metadata_number(b, ASSEMBLY_MINOR, 1);
}

/* The runtime's assembly that a reference assembly describes; or else `found` itself. */
static Candidate *implementation_of(References *references, Candidate *found, Span name)
{
    Candidate *each = found->next;
    while (each && !each->is_of_runtime && effort_step(&references->effort))
        each = each->next;
    if (!each || !metadata_is_reference_assembly(&found->module->metadata))
        return found;
    each = first_readable(references, each, ASSEMBLY_NAME, name);
    return each && same_major_and_minor(&each->module->metadata, &found->module->metadata) ? each
                                                                                           : found;
}

const Metadata *references_find(References *references, Span name)
{
    const Metadata *loan = map_get_pointer(&references->loan_by_name, folded(references, name));
    Candidate *found = loan ? NULL : find_file(references, name, ASSEMBLY_NAME, name);
    if (!found)
        return loan;
    if (references->prefers_runtime && !found->implementation)
        found->implementation = implementation_of(references, found, name);
    return &(found->implementation ? found->implementation : found)->module->metadata;
}

const Metadata *references_find_module(References *references, Span file_name)
{
    const Candidate *found = find_file(references, path_stem(file_name), MODULE_NAME, file_name);
    return found ? &found->module->metadata : NULL;
}

Span references_name_at(const References *references, size_t index)
{
    return index < references->candidates.count ? references->candidates.items[index]->name
                                                : (Span){0};
}

void references_list_files(const References *references, Paths *files)
{
    VECTOR_EACH (candidate, &references->candidates)
        if (file_exists((*candidate)->path))
            VECTOR_PUSH(files, (*candidate)->path);
}

size_t references_version(const References *references)
{
    return 1 + references->candidates.count + references->loan_by_name.count;
}

Effort *references_effort(References *references)
{
    return &references->effort;
}

ModuleCache *references_cache(References *references, const Metadata *metadata)
{
    MapEntry *entry = map_insert(&references->cache_by_address, MAP_KEY(metadata));
    if (!entry->pointer) {
        ModuleCache *cache = ARENA_NEW(&references->arena, ModuleCache, 1);
        VECTOR_PUSH(&references->caches, cache);
        entry->pointer = cache;
    }
    return entry->pointer;
}
