#include "debug/module.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "clr/code.h"

static uint32_t document_count(const DebugModule *module)
{
    return module->pdb.metadata.rows[TABLE_DOCUMENT];
}

DebugModule *debug_module_create(const char *path)
{
    DebugModule *module = memory_allocate(1, sizeof *module);
    module->module.path = arena_string(&module->arena, span_of(path));
    module->symbols_problem = "";
    return module;
}

static void forget_tables(DebugModule *module)
{
    module_deinit(&module->module);
    module->module = (Module){.path = module->module.path};
}

void debug_module_destroy(DebugModule *module)
{
    for (uint32_t i = 0; i < document_count(module); i++)
        source_text_deinit(&module->documents[i].source);
    pdb_deinit(&module->pdb);
    module_deinit(&module->module);
    buffer_deinit(&module->image);
    arena_deinit(&module->arena);
    free(module);
}

static bool read_document_paths(DebugModule *module, Error *error)
{
    module->documents = ARENA_NEW(&module->arena, Document, document_count(module));
    ROWS_EACH (row, metadata_all(&module->pdb.metadata, TABLE_DOCUMENT)) {
        CLEANUP(buffer_deinit) Buffer path = {0};
        if (!document_name(&module->pdb, row, &path, error))
            return FAIL_WITHIN(error, "%s", module->module.path);
        module->documents[row - 1].path = arena_copy(&module->arena, buffer_span(&path));
    }
    return true;
}

static void read_symbols(DebugModule *module)
{
    Error error;
    if (!pdb_init(&module->pdb, &module->module, &error) || !read_document_paths(module, &error)) {
        pdb_deinit(&module->pdb);
        module->pdb = (Pdb){0};
        module->symbols_problem = arena_string(&module->arena, span_of(error.message));
    }
}

bool debug_module_read_file(DebugModule *module, Error *error)
{
    if (!module_init(&module->module, module->module.path, error)) {
        forget_tables(module);
        return false;
    }
    read_symbols(module);
    return true;
}

void debug_module_read_memory(DebugModule *module, ClrProcess *process)
{
    Module *view = &module->module;
    Error ignored;
    if (clr_module_read_image(process, module->handle, &module->image) &&
        image_init(&view->image, buffer_span(&module->image), &ignored) &&
        metadata_init(&view->metadata, view->image.metadata, &ignored) &&
        debug_directory_read(&view->debug, &view->image, &ignored)) {
        if (view->debug.embedded_pdb.size)
            read_symbols(module);
    } else {
        forget_tables(module);
    }
}

bool debug_module_is_built_here(const DebugModule *module)
{
    bool found = module->pdb.place == PDB_BESIDE;
    for (uint32_t i = 0; i < document_count(module) && !found; i++)
        found = file_exists((const char *)module->documents[i].path.data);
    return found;
}

Span debug_module_document_path(const DebugModule *module, uint32_t document)
{
    return document - 1 < document_count(module) ? module->documents[document - 1].path : (Span){0};
}

const SourceText *debug_module_source(DebugModule *module, uint32_t document,
                                      const Notices *notices, Error *error)
{
    if (document - 1 >= document_count(module)) {
        error_format(error, "the PDB of %s has no document %u", module->module.path, document);
        return NULL;
    }
    Document *entry = &module->documents[document - 1];
    if (!entry->is_read) {
        if (!source_text_init(&entry->source, &module->module, &module->pdb, document, error))
            return NULL;
        entry->is_read = true;
        if (entry->source.changed)
            notice(notices, "%.*s has changed since it was compiled",
                   SPAN_ARGS(path_name(entry->path)));
    }
    return &entry->source;
}

DebugModule *debug_modules_find(const DebugModules *modules, const ClrModule *handle)
{
    VECTOR_EACH (module, modules)
        if (handle && (*module)->handle == handle)
            return *module;
    return NULL;
}
