/* The files that an assembly was built from, found through its PDB. */
#include "base/text.h"
#include "inline/weaver.h"
#include "os/real_path.h"

#define CHANGED "the file has changed since the assembly was built; build again"

/* The symbols that the compiler had defined; null if they are not known. */
static const char *compiled_symbols(Weaver *weaver)
{
    const Pdb *pdb = &weaver->compiled.pdb;
    if (weaver->request->defined ||
        !pdb_find_record(pdb, token_make(TABLE_MODULE, 1), GUID_OPTIONS))
        return weaver->request->defined;
    return arena_string(&weaver->arena, pdb_option(pdb, "define"));
}

/* An embedded source can be woven, but counts as changed if the user's file on disk differs. */
static bool has_changed(const Host *host)
{
    const Pdb *pdb = &host->compiled->pdb;
    return host->source.changed ||
           (host->file.blocks.count && file_exists_in(pdb->memory, host->file.path) &&
            !document_matches(pdb, host->document, host->file.path));
}

/* Says whether the file has blocks to weave. */
static bool read_host(Weaver *weaver, Host *host)
{
    HostFile *file = &host->file;
    Error error;
    if (!source_text_init(&host->source, &weaver->compiled.pdb, host->document, file->path,
                          &error)) {
        weaver_fail(weaver, weaver->request->input, 0, 0, CODE_OF_BUILD,
                    arena_format(&weaver->arena, "%s; if the sources have moved, pass --pathmap",
                                 error.message));
        return false;
    }
    file->text = buffer_span(&host->source.text);
    if (host_may_have_blocks(file->text))
        host_file_scan(file, compiled_symbols(weaver));
    if (has_changed(host))
        weaver_fail(weaver, file->path, 1, 1, CODE_OF_BUILD, CHANGED);
    else if (file->fault)
        weaver_fail_at(weaver, file, file->fault_position, CODE_OF_PLACE, file->fault);
    return file->blocks.count;
}

/* A compiler accepts a source file of any name. But a document with an unknown extension may be a
 * template that generated code names, so it counts only if its text is embedded or matches its
 * hash. */
static Language language_of_document(const Pdb *pdb, uint32_t document, const char *path)
{
    Language named = language_of_path(span_of(path));
    KnownGuid recorded = known_guid_of(metadata_guid(&pdb->metadata, DOCUMENT_LANGUAGE, document));
    if (named || !(document_is_embedded(pdb, document) || document_matches(pdb, document, path)))
        return named;
    return recorded == GUID_CSHARP         ? LANGUAGE_CSHARP
           : recorded == GUID_VISUAL_BASIC ? LANGUAGE_BASIC
           : recorded == GUID_FSHARP       ? LANGUAGE_FSHARP
                                           : LANGUAGE_NONE;
}

/* A document without a hash is one that a `#line` names, or another assembly's. */
static Host *find_host(Weaver *weaver, uint32_t document, const char *name)
{
    const Compiled *compiled = &weaver->compiled;
    if (!metadata_blob(&compiled->pdb.metadata, DOCUMENT_HASH, document).size)
        return NULL;
    const char *path = path_map_apply(&weaver->request->to_disk, &weaver->arena, span_of(name));
    Language language = language_of_document(&compiled->pdb, document, path);
    if (!language)
        return NULL;
    Host *host = ARENA_NEW(&weaver->arena, Host, 1);
    *host = (Host){compiled, document, name,
                   .file = {.path = document_file(&weaver->arena, &compiled->module, path),
                            .language = language}};
    if (!read_host(weaver, host)) {
        host_deinit(host);
        return NULL;
    }
    VECTOR_PUSH(&weaver->hosts, host);
    VECTOR_PUSH(&weaver->weave.sources,
                (WovenFile){host->file.path, name, buffer_span(&host->file.masked)});
    return host;
}

static void find_linked(Weaver *weaver, const Map *documents, const char *given)
{
    bool is_in_memory = memory_files_find(weaver->request->memory, given);
    const char *path = is_in_memory ? given : path_from_root(&weaver->arena, given);
    const char *name = path_map_apply(&weaver->request->to_pdb, &weaver->arena, span_of(path));
    uint32_t document = (uint32_t)map_get(documents, span_of(name));
    VECTOR_EACH (file, &weaver->weave.linked)
        if (strcmp(file->path, path) == 0 || file_same(file->path, path))
            return;
    if (!document)
        VECTOR_PUSH(&weaver->weave.linked, (WovenFile){.path = path, .document = name});
    else if (!document_matches(&weaver->compiled.pdb, document, path))
        weaver_fail(weaver, path, 1, 1, CODE_OF_BUILD, CHANGED);
}

bool find_sources(Weaver *weaver, Error *error)
{
    const Pdb *pdb = &weaver->compiled.pdb;
    Host **hosts = ARENA_NEW(&weaver->arena, Host *, pdb->metadata.rows[TABLE_DOCUMENT] + 1);
    CLEANUP(map_deinit) Map documents = {0};
    ROWS_EACH (document, metadata_all(&pdb->metadata, TABLE_DOCUMENT)) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        if (!document_name(pdb, document, &name, error))
            return false;
        map_put(&documents, buffer_span(&name), document);
        hosts[document] =
            find_host(weaver, document, arena_string(&weaver->arena, buffer_span(&name)));
    }
    VECTOR_EACH (path, &weaver->request->linked)
        find_linked(weaver, &documents, *path);
    return hosts_find_points(&weaver->compiled, hosts, error) && !weaver->errors;
}

bool inline_scan(const InlineRequest *request, const char *path, bool *has_blocks, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile mapped = {0};
    CLEANUP(buffer_deinit) Buffer converted = {0};
    CLEANUP(host_file_deinit)
    HostFile file = {.path = path, .language = language_of_path(span_of(path))};
    if (!mapped_file_init_in(&mapped, request->memory, path, error))
        return false;
    file.text = text_decode(mapped.bytes, &converted);
    if (file.language && host_may_have_blocks(file.text))
        host_file_scan(&file, request->defined);
    *has_blocks = file.blocks.count || file.fault;
    return true;
}
