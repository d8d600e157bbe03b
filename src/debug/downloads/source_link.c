#include "debug/downloads/source_link.h"

#include "base/json.h"
#include "debug/downloads/cache.h"
#include "debug/downloads/download.h"
#include "debug/session/session_private.h"
#include "os/file.h"

enum {
    LARGEST_SOURCE = 64 << 20
};

/* A pattern is a whole path, or the start of one and then `*`. `rest` is what the star stands for.
 */
static bool matches(Span pattern, Span path, Span *rest)
{
    bool has_star = span_ends_with(pattern, SPAN("*"));
    pattern.size -= has_star;
    *rest = span_skip(path, pattern.size);
    return span_equal_in_any_case(span_make(path.data, path.size - rest->size), pattern) &&
           (has_star || !rest->size);
}

/* The most specific pattern wins. Null if none matches. */
static const char *url_in(Arena *arena, json_t *documents, Span path)
{
    const char *pattern, *best = NULL;
    const json_t *target;
    Span rest, best_rest = {0};
    json_object_foreach (documents, pattern, target)
        if (json_is_string(target) && matches(span_of(pattern), path, &rest) &&
            (!best || rest.size < best_rest.size)) {
            best = json_string_value(target);
            best_rest = rest;
        }
    if (!best)
        return NULL;
    CLEANUP(buffer_deinit) Buffer url = {0};
    Span after = span_of(best);
    buffer_add(&url, span_split(&after, '*'));
    url_add_path(&url, best_rest);
    buffer_add(&url, after);
    return arena_string(arena, buffer_span(&url));
}

static const char *url_of(Arena *arena, DebugModule *module, uint32_t document)
{
    Span record = pdb_record(&module->pdb, token_make(TABLE_MODULE, 1), GUID_SOURCE_LINK);
    if (!record.size || document_is_embedded(&module->pdb, document) ||
        file_exists(debug_module_document_file(module, document)))
        return NULL;
    Error ignored;
    json_t *link = json_read_lenient(record, &ignored);
    const char *url = url_in(arena, json_object_get(link, "documents"),
                             debug_module_document_path(module, document));
    json_decref(link);
    return url;
}

static const char *place_in_cache(Arena *arena, const DebugModule *module, uint32_t document)
{
    return cache_path(arena, "sources",
                      metadata_blob(&module->pdb.metadata, DOCUMENT_HASH, document));
}

bool source_is_linked(Session *session, DebugModule *module, uint32_t document)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *url = url_of(&arena, module, document);
    const char *cached = url ? place_in_cache(&arena, module, document) : NULL;
    Error ignored;
    return url && ((cached && file_exists(cached)) || download_is_allowed(session, url, &ignored));
}

/* Git changes the line endings of a file as it is checked out, so the compiler may have seen the
 * other kind. */
static bool fit_to_hash(const Pdb *pdb, uint32_t document, Buffer *bytes)
{
    if (document_has_hash_of(pdb, document, buffer_span(bytes)))
        return true;
    CLEANUP(buffer_deinit) Buffer other = {0};
    Span text = buffer_span(bytes);
    bool has_returns = span_search(text, SPAN("\r\n")) < text.size;
    for (size_t i = 0; i < text.size; i++) {
        if (!has_returns && text.data[i] == '\n')
            buffer_char(&other, '\r');
        if (text.data[i] != '\r' || span_at(text, i + 1) != '\n')
            buffer_char(&other, text.data[i]);
    }
    bytes->size = 0;
    buffer_add(bytes, buffer_span(&other));
    return document_has_hash_of(pdb, document, buffer_span(bytes));
}

static bool fetch(Session *session, const Pdb *pdb, uint32_t document, const char *url,
                  const char *cached, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (!document_has_known_hash(pdb, document))
        return FAIL(error, "the PDB has no hash to check it by");
    return download(session, (Download){url, .size_limit = LARGEST_SOURCE}, &bytes, error) ==
               DOWNLOAD_DONE &&
           (fit_to_hash(pdb, document, &bytes) ||
            FAIL(error, "it is not the file that was compiled")) &&
           cache_write(cached, buffer_span(&bytes), error);
}

bool source_fetch(Session *session, DebugModule *module, uint32_t document, Error *error)
{
    SourceDocument *entry = debug_module_document(module, document);
    if (!entry || entry->is_read || entry->fetched)
        return true;
    if (entry->why_not_fetched)
        return FAIL(error, "%s", entry->why_not_fetched);
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *url = url_of(&arena, module, document);
    if (!url)
        return true;
    const char *cached = place_in_cache(&module->arena, module, document);
    bool was_allowed = download_is_allowed(session, url, error);
    if ((cached && document_matches(&module->pdb, document, cached)) ||
        (was_allowed && fetch(session, &module->pdb, document, url, cached, error))) {
        entry->fetched = cached;
        return true;
    }
    (void)FAIL_WITHIN(error, "cannot fetch %s", url);
    if (was_allowed)
        entry->why_not_fetched = arena_string(&module->arena, span_of(error->message));
    return false;
}
