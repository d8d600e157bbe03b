#include "format/pdb/document.h"

#include "base/cursor.h"
#include "base/deflate.h"
#include "base/digest.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"
#include "os/code_page.h"

enum {
    LONGEST_NAME = 1 << 16,
    SMALLEST_COMPRESSED_SOURCE = 200, /* Where Roslyn starts to compress. */
};

bool document_name(const Pdb *pdb, uint32_t document, Buffer *name, Error *error)
{
    Cursor parts = cursor_over(metadata_blob(&pdb->metadata, DOCUMENT_NAME, document));
    uint8_t separator = cursor_u8(&parts);
    size_t start = name->size;
    while (cursor_remaining(&parts)) {
        Span part;
        if (!metadata_blob_at(&pdb->metadata, cursor_compressed(&parts), &part) ||
            name->size - start > LONGEST_NAME)
            cursor_fail(&parts);
        buffer_add(name, part);
        if (separator && cursor_remaining(&parts))
            buffer_char(name, separator);
    }
    return !parts.failed || FAIL(error, "the name of document %u in the PDB is damaged", document);
}

/* A document's name is stored as path components, so that documents share their folders' blobs. */
uint32_t document_name_write(Builder *pdb, Span name)
{
    CLEANUP(buffer_deinit) Buffer parts = {0};
    uint8_t separator = span_find(name, '/') < name.size ? '/' : '\\';
    buffer_u8(&parts, separator);
    for (bool more = true; more;) {
        more = span_find(name, separator) < name.size;
        buffer_compressed(&parts, builder_blob(pdb, span_split(&name, separator)));
    }
    return builder_blob(pdb, buffer_span(&parts));
}

bool embedded_source_read(Span record, Buffer *source, Error *error)
{
    Cursor cursor = cursor_over(record);
    uint32_t expanded_size = cursor_u32(&cursor);
    Span content = cursor_rest(&cursor);
    if (!expanded_size)
        buffer_add(source, content);
    return (!cursor.failed && (!expanded_size || deflate_expand(source, content, expanded_size))) ||
           FAIL(error, "a source file embedded in the PDB cannot be decompressed");
}

void embedded_source_write(Span source, Buffer *record)
{
    bool compressed = source.size >= SMALLEST_COMPRESSED_SOURCE;
    buffer_u32(record, compressed ? (uint32_t)source.size : 0);
    (compressed ? deflate_compress : buffer_add)(record, source);
}

static KnownGuid hash_algorithm(const Pdb *pdb, uint32_t document)
{
    return known_guid_of(metadata_guid(&pdb->metadata, DOCUMENT_HASH_ALGORITHM, document));
}

bool document_has_known_hash(const Pdb *pdb, uint32_t document)
{
    KnownGuid algorithm = hash_algorithm(pdb, document);
    return algorithm == GUID_SHA1 || algorithm == GUID_SHA256;
}

bool document_has_hash_of(const Pdb *pdb, uint32_t document, Span bytes)
{
    Digest digest =
        digest_of(hash_algorithm(pdb, document) == GUID_SHA1 ? DIGEST_SHA1 : DIGEST_SHA256, bytes);
    return span_equal(digest_span(&digest), metadata_blob(&pdb->metadata, DOCUMENT_HASH, document));
}

static bool hash_differs(const Pdb *pdb, uint32_t document, Span bytes)
{
    return document_has_known_hash(pdb, document) && !document_has_hash_of(pdb, document, bytes);
}

const char *document_file(Arena *arena, const Module *module, const char *path)
{
    const char *beside = path_beside(arena, module->path, path_name(span_of(path)));
    return !file_exists_in(module->memory, path) && file_exists_in(module->memory, beside) ? beside
                                                                                           : path;
}

static bool read_source(const Pdb *pdb, const char *path, Buffer *bytes, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (!mapped_file_init_in(&file, pdb->memory, path, error))
        return false;
    buffer_add(bytes, file.bytes);
    return true;
}

bool document_matches(const Pdb *pdb, uint32_t document, const char *file)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    Error ignored;
    return metadata_blob(&pdb->metadata, DOCUMENT_HASH, document).size &&
           read_source(pdb, file, &bytes, &ignored) &&
           !hash_differs(pdb, document, buffer_span(&bytes));
}

static uint32_t embedded_record(const Pdb *pdb, uint32_t document)
{
    return pdb_find_record(pdb, token_make(TABLE_DOCUMENT, document), GUID_EMBEDDED_SOURCE);
}

bool document_is_embedded(const Pdb *pdb, uint32_t document)
{
    return embedded_record(pdb, document);
}

static LineEndings endings_of(const Pdb *pdb, uint32_t document)
{
    KnownGuid language = known_guid_of(metadata_guid(&pdb->metadata, DOCUMENT_LANGUAGE, document));
    return language == GUID_CSHARP || language == GUID_VISUAL_BASIC ? ENDINGS_ROSLYN
           : language == GUID_FSHARP                                ? ENDINGS_FSHARP
                                                                    : ENDINGS_USUAL;
}

/* Roslyn records the value of -codepage as "default-encoding". Without that flag it reads UTF-8,
 * and records "fallback-encoding" for files that were not valid UTF-8. */
static Span code_page_of(const Pdb *pdb, Span bytes)
{
    Span name = pdb_option(pdb, "default-encoding");
    return name.size || utf8_valid(bytes) ? name : pdb_option(pdb, "fallback-encoding");
}

static bool decode(SourceText *source, const Pdb *pdb, uint32_t document, Span bytes, Error *error)
{
    CLEANUP(buffer_deinit) Buffer code_page = {0}, converted = {0};
    LineEndings endings = endings_of(pdb, document);
    if (endings == ENDINGS_ROSLYN)
        buffer_add(&code_page, code_page_of(pdb, bytes));
    if (!code_page.size || span_equal_in_any_case(buffer_span(&code_page), SPAN("utf-8")) ||
        text_has_byte_order_mark(bytes))
        buffer_add(&source->text, text_decode(bytes, &converted));
    else if (!code_page_decode(buffer_string(&code_page), bytes, &source->text, error))
        return false;
    for (Span rest = buffer_span(&source->text); rest.size;)
        VECTOR_PUSH(&source->lines, text_take_line(&rest, endings));
    return true;
}

bool source_text_init(SourceText *source, const Pdb *pdb, uint32_t document, const char *file,
                      Error *error)
{
    *source = (SourceText){0};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    uint32_t record = embedded_record(pdb, document);
    if (record ? !embedded_source_read(metadata_blob(&pdb->metadata, CUSTOM_DEBUG_VALUE, record),
                                       &bytes, error)
               : !read_source(pdb, file, &bytes, error))
        return false;
    source->changed = !record && hash_differs(pdb, document, buffer_span(&bytes));
    return decode(source, pdb, document, buffer_span(&bytes), error) ||
           FAIL_WITHIN(error, "cannot read %s", file);
}

void source_text_deinit(SourceText *source)
{
    buffer_deinit(&source->text);
    vector_deinit(&source->lines);
}

Span source_text_line(const SourceText *source, uint32_t line)
{
    return line - 1 < source->lines.count ? source->lines.items[line - 1] : (Span){0};
}
