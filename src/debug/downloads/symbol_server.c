#include "debug/downloads/symbol_server.h"

#include "base/path.h"
#include "debug/downloads/cache.h"
#include "debug/downloads/download.h"
#include "debug/session/session_private.h"
#include "os/file.h"

enum {
    LARGEST_PDB = 512 << 20
};

/* `name.pdb/ID/name.pdb`, as the Simple Symbol Query Protocol has it. A Portable PDB has no age. */
static const char *key_of(Arena *arena, const PdbLink *link)
{
    CLEANUP(buffer_deinit) Buffer name = {0}, guid = {0}, id = {0};
    url_add_path(&name, path_name(link->path));
    for (size_t i = 0; i < name.size; i++)
        name.data[i] = (uint8_t)tolower(name.data[i]);
    guid_print(&guid, link->guid);
    for (Span rest = buffer_span(&guid); rest.size;)
        buffer_add(&id, span_split(&rest, '-'));
    buffer_hex_upper(&id, link->portable ? UINT32_MAX : link->age, 1);
    return arena_format(arena, "%s/%s/%s", buffer_string(&name), buffer_string(&id),
                        buffer_string(&name));
}

/* Some servers give a PDB only to those who know its checksum. */
static const char *checksum_header(Arena *arena, const PdbLink *link)
{
    if (!span_is(link->checksum_algorithm, "SHA256"))
        return NULL;
    CLEANUP(buffer_deinit) Buffer header = {0};
    buffer_text(&header, "SymbolChecksum: SHA256:");
    for (size_t i = 0; i < link->checksum.size; i++)
        buffer_hex(&header, link->checksum.data[i], 2);
    return arena_string(arena, buffer_span(&header));
}

/* The module refuses the PDB of another build. */
static bool take(DebugModule *module, Span bytes)
{
    debug_module_take_symbols(module, bytes);
    if (!pdb_is_open(&module->pdb))
        return false;
    module->symbols_problem = "";
    return true;
}

static bool take_file(DebugModule *module, const char *path)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    return path && mapped_file_peek(&file, path, &ignored) && take(module, file.bytes);
}

static bool search_folder(DebugModule *module, const char *folder, const char *key, Arena *arena)
{
    const char *name = arena_string(arena, path_name(module->module.debug.link.path));
    return take_file(module, path_in(arena, folder, name)) ||
           take_file(module, path_in(arena, folder, key));
}

static bool search_server(Session *session, DebugModule *module, Span server, const char *key,
                          Arena *arena)
{
    const char *cached = cache_path(arena, "symbols", span_of(key));
    if (take_file(module, cached))
        return true;
    server.size -= span_ends_with(server, SPAN("/"));
    Download wanted = {arena_format(arena, "%.*s/%s", SPAN_ARGS(server), key),
                       checksum_header(arena, &module->module.debug.link), LARGEST_PDB};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    Error error;
    if (map_get(&session->failed_servers, server))
        return false;
    DownloadOutcome outcome = download(session, wanted, &bytes, &error);
    if (outcome == DOWNLOAD_FAILED) {
        map_put(&session->failed_servers, server, true);
        notice(session_notices(session), "no symbols come from %.*s: %s", SPAN_ARGS(server),
               error.message);
    }
    if (outcome != DOWNLOAD_DONE || !take(module, buffer_span(&bytes)))
        return false;
    if (!cache_write(cached, buffer_span(&bytes), &error))
        notice(session_notices(session), "%s", error.message);
    return true;
}

bool symbols_are_wanted(const Session *session, const DebugModule *module)
{
    return module->pdb.place == PDB_MISSING && session->settings.symbol_path;
}

void symbols_search(Session *session, DebugModule *module)
{
    if (!symbols_are_wanted(session, module))
        return;
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *key = key_of(&arena, &module->module.debug.link);
    for (Span rest = span_of(session->settings.symbol_path); rest.size;) {
        Span place = span_trim(span_split(&rest, ';'));
        if (span_search(place, SPAN("://")) < place.size
                ? search_server(session, module, place, key, &arena)
                : place.size && search_folder(module, arena_string(&arena, place), key, &arena))
            return;
    }
}
