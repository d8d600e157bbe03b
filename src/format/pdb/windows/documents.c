/* Source files. The stream `/src/headerblock` lists them, and each has a stream of its own with its
 * language, its hash and perhaps its text. */
#include "format/pdb/document.h"
#include "format/pdb/windows/converter.h"

enum {
    HEADER_BLOCK_TABLE = 64, /* The offset of its hash table. */
    SOURCE_ENTRY_SIZE = 44,  /* With its key. */
    SOURCE_ENTRY_NAME = 20,

    CHECKSUM_SHA1 = 2,
    CHECKSUM_SHA256 = 3,
};

typedef struct SourceFacts {
    Guid language, algorithm;
    Span hash;
    Span text; /* Encoded as in a Portable PDB. */
} SourceFacts;

static uint32_t add_document(Converter *converter, Span path, const SourceFacts *facts)
{
    Builder *pdb = &converter->pdb;
    MapEntry *known = map_insert(&converter->documents, path);
    if (known->value)
        return (uint32_t)known->value;
    uint32_t name = document_name_write(pdb, path), language = builder_guid(pdb, facts->language);
    Token document = ADD_ROW(pdb, TABLE_DOCUMENT, name, builder_guid(pdb, facts->algorithm),
                             builder_blob(pdb, facts->hash), language);
    if (facts->text.size)
        converter_add_record(converter, document, GUID_EMBEDDED_SOURCE, facts->text);
    VECTOR_PUSH(&converter->languages, known_guid_of(facts->language));
    converter->has_visual_basic_documents |= known_guid_of(facts->language) == GUID_VISUAL_BASIC;
    known->value = token_row(document);
    return token_row(document);
}

/* The oldest compilers stop after the three GUIDs of the language, its vendor and the file type. */
static bool read_facts(SourceFacts *facts, Span stream)
{
    *facts = (SourceFacts){.language = guid_from_bytes(stream)};
    Cursor rest = cursor_over(span_skip(stream, 3 * sizeof(Guid)));
    if (!cursor_remaining(&rest))
        return true;
    facts->algorithm = guid_from_bytes(cursor_span(&rest, sizeof(Guid)));
    uint32_t hash_size = cursor_u32(&rest), text_size = cursor_u32(&rest);
    facts->hash = cursor_span(&rest, hash_size);
    facts->text = cursor_span(&rest, text_size);
    return !rest.failed;
}

static Span stream_of(Converter *converter, Span path)
{
    buffer_text(&converter->blob, "/src/files/");
    for (size_t i = 0; i < path.size; i++)
        buffer_char(&converter->blob, tolower(span_at(path, i)));
    return pdb_streams_named(&converter->streams, converter_take_blob(converter));
}

/* The key is the offset of the file's path, and the value that of the path in lower case. */
static bool convert_source(Converter *converter, const SortItem *source)
{
    PdbStreams *streams = &converter->streams;
    SourceFacts facts;
    if (!read_facts(&facts, stream_of(converter, pdb_streams_string(streams, source->value))))
        return false;
    add_document(converter, pdb_streams_string(streams, (uint32_t)source->key), &facts);
    return true;
}

static bool list_sources(Span header_block, SortItems *sources)
{
    Cursor table = cursor_at(header_block, HEADER_BLOCK_TABLE);
    for (uint32_t count = hash_table_header(&table); count && !table.failed; count--) {
        Cursor entry = cursor_at(cursor_span(&table, SOURCE_ENTRY_SIZE), SOURCE_ENTRY_NAME);
        uint32_t path = cursor_u32(&entry);
        cursor_skip(&entry, sizeof(uint32_t)); /* The name of an object file. */
        VECTOR_PUSH(sources, (SortItem){path, cursor_u32(&entry)});
    }
    return !header_block.size || !table.failed;
}

/* The string table has the paths in the order in which the compiler declared them. */
bool convert_documents(Converter *converter)
{
    CLEANUP(vector_deinit) SortItems sources = {0};
    if (!list_sources(pdb_streams_named(&converter->streams, SPAN("/src/headerblock")), &sources))
        return false;
    sort_by_key(sources.items, sources.count);
    VECTOR_EACH (source, &sources)
        if (!convert_source(converter, source))
            return false;
    return true;
}

/* The header block lacks the files of C++, whose hashes are here. Of paths that differ only in case
 * it has one, whose language the others share. */
uint32_t convert_file(Converter *converter, Cursor *checksum)
{
    Span path = pdb_streams_string(&converter->streams, cursor_u32(checksum));
    uint8_t size = cursor_u8(checksum), kind = cursor_u8(checksum);
    uint32_t known = (uint32_t)map_get(&converter->documents, path);
    if (known)
        return known;
    SourceFacts facts = {.language = guid_from_bytes(stream_of(converter, path))};
    if (kind == CHECKSUM_SHA1 || kind == CHECKSUM_SHA256) {
        facts.algorithm = known_guid_value(kind == CHECKSUM_SHA1 ? GUID_SHA1 : GUID_SHA256);
        facts.hash = cursor_span(checksum, size);
    }
    return add_document(converter, path, &facts);
}
