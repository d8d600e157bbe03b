#include "metadata/references.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/memory.h"
#include "base/path.h"
#include "metadata/deployment.h"

enum {
    EFFORT_FOR_ANY_INPUT = 1 << 24,
    EFFORT_FOR_EACH_BYTE = 256,
};

/* A file that may hold the assembly of some name. */
typedef struct Candidate {
    Span name;
    const char *path;
    struct Candidate *next, *last; /* With the same name. Only the first knows the last. */
    bool is_tried;
    Module *module; /* Null unless it could be read. */
} Candidate;

struct References {
    VECTOR(Candidate *) candidates;
    VECTOR(ModuleCache *) caches;
    Map known_candidates, candidate_by_name, loan_by_name, cache_by_address;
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

/* Adding places. */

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

/* A file that the user names goes by its assembly's name, whatever its own is. */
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

void references_add_input(References *references, const char *path)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Paths assets = {0};
    CLEANUP(vector_deinit) Paths frameworks = {0};
    references_add_folder_of(references, path);
    deployment_assets(path, &arena, &assets);
    add_files(references, &assets);
    deployment_frameworks(path, &arena, &frameworks);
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

References *references_for(const References *given, const Module *input)
{
    References *references = references_copy(given);
    references_lend(references, &input->metadata);
    references_add_input(references, input->path);
    references->effort = (Effort){.allowed = EFFORT_FOR_ANY_INPUT + (uint64_t)EFFORT_FOR_EACH_BYTE *
                                                                        input->image.bytes.size};
    return references;
}

/* Searching. */

static bool same_name(Span a, Span b)
{
    bool same = a.size == b.size;
    for (size_t i = 0; same && i < a.size; i++)
        same = tolower(span_at(a, i)) == tolower(span_at(b, i));
    return same;
}

/* The first file for `stem` that can be read, and that has `name` in the first row of `column`. */
static const Metadata *find_file(References *references, Span stem, Column column, Span name)
{
    Candidate *each = map_get_pointer(&references->candidate_by_name, folded(references, stem));
    for (; each; each = each->next) {
        Error ignored;
        effort_step(&references->effort);
        if (!each->is_tried)
            each->module = open_module(each->path, &ignored);
        each->is_tried = true;
        if (each->module && same_name(metadata_string(&each->module->metadata, column, 1), name))
            return &each->module->metadata;
    }
    return NULL;
}

const Metadata *references_find(References *references, Span name)
{
    const Metadata *loan = map_get_pointer(&references->loan_by_name, folded(references, name));
    return loan ? loan : find_file(references, name, ASSEMBLY_NAME, name);
}

const Metadata *references_find_module(References *references, Span file_name)
{
    return find_file(references, path_stem(file_name), MODULE_NAME, file_name);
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
