#include "debug/modules/module.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "os/real_path.h"

static uint32_t document_count(const DebugModule *module)
{
    return module->pdb.metadata.rows[TABLE_DOCUMENT];
}

DebugModule *debug_module_create(const char *path, const PathMap *path_map)
{
    DebugModule *module = memory_allocate(1, sizeof *module);
    module->module.path = arena_string(&module->arena, span_of(path));
    module->symbols_problem = "";
    module->path_map = path_map;
    return module;
}

static void forget_tables(DebugModule *module)
{
    module_deinit(&module->module);
    module->module = (Module){.path = module->module.path};
    type_index_deinit(&module->types);
}

void debug_module_destroy(DebugModule *module)
{
    debug_module_forget_sources(module);
    pdb_deinit(&module->pdb);
    pdb_deinit(&module->own_pdb);
    forget_tables(module);
    buffer_deinit(&module->image);
    buffer_deinit(&module->bodies);
    vector_deinit(&module->body_addresses);
    map_deinit(&module->operand_texts);
    arena_deinit(&module->arena);
    free(module);
}

static bool read_document_paths(DebugModule *module, Error *error)
{
    module->documents = ARENA_NEW(&module->arena, SourceDocument, document_count(module));
    ROWS_EACH (row, metadata_all(&module->pdb.metadata, TABLE_DOCUMENT)) {
        CLEANUP(buffer_deinit) Buffer path = {0};
        if (!document_name(&module->pdb, row, &path, error))
            return FAIL_WITHIN(error, "%s", module->module.path);
        module->documents[row - 1].path = arena_copy(&module->arena, buffer_span(&path));
    }
    return true;
}

static void settle_symbols(DebugModule *module, bool is_read, Error *error)
{
    if (is_read && read_document_paths(module, error))
        return;
    pdb_deinit(&module->pdb);
    module->pdb = (Pdb){0};
    module->symbols_problem = arena_string(&module->arena, span_of(error->message));
}

static void read_symbols(DebugModule *module)
{
    Error error;
    settle_symbols(module, pdb_init(&module->pdb, &module->module, &error), &error);
    mapped_file_snapshot(&module->pdb.file);
}

void debug_module_take_symbols(DebugModule *module, Span pdb)
{
    Error error;
    settle_symbols(module, pdb_init_from_bytes(&module->pdb, &module->module, pdb, &error), &error);
}

bool debug_module_replace_symbols(DebugModule *module, Span pdb, Error *error)
{
    DebugModule trial = {.module.path = module->module.path};
    bool is_sound = pdb_init_from_bytes(&trial.pdb, &module->module, pdb, error) &&
                    read_document_paths(&trial, error);
    pdb_deinit(&trial.pdb);
    arena_deinit(&trial.arena);
    if (!is_sound)
        return false;
    debug_module_forget_sources(module);
    module->own_pdb = module->pdb;
    module->symbols_problem = "";
    module->is_decompiled = true;
    debug_module_take_symbols(module, pdb);
    return true;
}

/* Copies the file into memory, since a build may overwrite any of the program's files. The
 * framework's files are safe from that, and are left mapped. */
bool debug_module_read_file(DebugModule *module, Error *error)
{
    if (!module_init(&module->module, module->module.path, error)) {
        forget_tables(module);
        return false;
    }
    read_symbols(module);
    if (!debug_module_is_precompiled(module) || module->pdb.place == PDB_BESIDE)
        mapped_file_snapshot(&module->module.file);
    return true;
}

bool debug_module_read_image(DebugModule *module, Error *error)
{
    forget_tables(module);
    if (!module_read(&module->module, buffer_span(&module->image), error)) {
        forget_tables(module);
        return false;
    }
    if (module->module.debug.embedded_pdb.size || path_root_size(span_of(module->module.path)))
        read_symbols(module);
    return true;
}

Span debug_module_name(const DebugModule *module)
{
    Span name = path_name(span_of(module->module.path));
    const Metadata *metadata = debug_module_metadata(module);
    if (module->origin == MODULE_EMITTED && metadata->rows[TABLE_ASSEMBLY])
        return debug_module_assembly(module);
    return name.size ? name : metadata_string(metadata, MODULE_NAME, 1);
}

const char *debug_module_why_no_lines(const DebugModule *module)
{
    if (*module->symbols_problem)
        return module->symbols_problem;
    switch (module->pdb.place) {
    case PDB_NONE:
        return "it was built without a PDB";
    case PDB_MISSING:
        return "its PDB is not beside it";
    default:
        return "";
    }
}

bool debug_module_is_built_here(DebugModule *module)
{
    bool found = module->pdb.place == PDB_BESIDE;
    for (uint32_t row = 1; row <= document_count(module) && !found; row++)
        found = file_exists(debug_module_document_file(module, row));
    return found;
}

uint32_t debug_module_find_type(DebugModule *module, uint32_t enclosing, Span space, Span name)
{
    return type_index_defined(&module->types, debug_module_metadata(module), enclosing, space,
                              name);
}

Span debug_module_forwarded_to(const DebugModule *module, Span space, Span name)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (row, metadata_all(metadata, TABLE_EXPORTED_TYPE)) {
        Token home = metadata_token(metadata, EXPORTED_TYPE_IMPLEMENTATION, row);
        if (token_table(home) == TABLE_ASSEMBLY_REF &&
            span_equal(metadata_string(metadata, EXPORTED_TYPE_NAME, row), name) &&
            span_equal(metadata_string(metadata, EXPORTED_TYPE_NAMESPACE, row), space))
            return metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(home));
    }
    return (Span){0};
}

SourceDocument *debug_module_document(const DebugModule *module, uint32_t document)
{
    return document - 1 < document_count(module) ? &module->documents[document - 1] : NULL;
}

Span debug_module_document_path(const DebugModule *module, uint32_t document)
{
    const SourceDocument *entry = debug_module_document(module, document);
    return entry ? entry->path : (Span){0};
}

const char *debug_module_document_file(DebugModule *module, uint32_t document)
{
    SourceDocument *entry = debug_module_document(module, document);
    if (entry && !entry->file)
        entry->file = document_file(&module->arena, &module->module,
                                    path_map_apply(module->path_map, &module->arena, entry->path));
    return entry ? entry->file : "";
}

bool debug_module_document_is(DebugModule *module, uint32_t document, Span path)
{
    SourceDocument *entry = debug_module_document(module, document);
    if (!entry || !path_has_tail(entry->path, path_name(path)))
        return false;
    const char *file = debug_module_document_file(module, document);
    if (path_has_tail(entry->path, path) || path_has_tail(span_of(file), path))
        return true;
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *given = path_from_root(&arena, arena_string(&arena, path));
    if (!file_same(given, file) && !document_matches(&module->pdb, document, given))
        return false;
    entry->file = arena_string(&module->arena, span_of(given));
    return true;
}

void debug_module_forget_sources(DebugModule *module)
{
    for (uint32_t i = 0; i < document_count(module); i++) {
        source_text_deinit(&module->documents[i].source);
        module->documents[i] = (SourceDocument){.path = module->documents[i].path};
    }
}

const SourceText *debug_module_source(DebugModule *module, uint32_t document,
                                      const Notices *notices, Error *error)
{
    SourceDocument *entry = debug_module_document(module, document);
    if (!entry) {
        error_format(error, "the PDB of %s has no document %u", module->module.path, document);
        return NULL;
    }
    if (!entry->is_read) {
        if (!source_text_init(&entry->source, &module->pdb, document,
                              entry->fetched ? entry->fetched
                                             : debug_module_document_file(module, document),
                              error))
            return NULL;
        entry->is_read = true;
    }
    if (entry->source.changed && notices && !entry->was_change_told) {
        entry->was_change_told = true;
        notice(notices, "%.*s has changed since it was compiled",
               SPAN_ARGS(path_name(entry->path)));
    }
    return &entry->source;
}

AddressRange debug_module_range(const DebugModule *module)
{
    return module->handle ? target_module_range(module->handle) : (AddressRange){0};
}
