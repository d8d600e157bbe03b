#include "format/layout/pieces.h"

#include "base/digest.h"
#include "format/il/body.h"
#include "format/pe/win32_resources.h"

typedef struct PieceLister {
    ImagePieces *pieces;
    const Module *module;
    bool failed;
} PieceLister;

static void add(PieceLister *lister, Span bytes, Column column, uint32_t row)
{
    Span file = lister->module->image.bytes;
    if (span_reaches(file, bytes.data))
        VECTOR_PUSH(lister->pieces, (ImagePiece){bytes, (uint32_t)(bytes.data - file.data),
                                                 (uint32_t)bytes.size, column, .row = row});
    else
        lister->failed = true;
}

static void add_if_any(PieceLister *lister, Span bytes)
{
    if (bytes.size)
        add(lister, bytes, COLUMN_COUNT, 0);
}

static void add_bodies(PieceLister *lister)
{
    const Metadata *metadata = &lister->module->metadata;
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    VECTOR_RESERVE(lister->pieces, metadata->rows[TABLE_METHOD] + 64);
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        if (!metadata_number(metadata, METHOD_RVA, method))
            continue;
        Span bytes = module_body_bytes(lister->module, method);
        lister->failed |= !method_body_read(&body, bytes, &ignored);
        add(lister, span_make(bytes.data, body.stored_size), METHOD_RVA, method);
    }
}

static void add_resources(PieceLister *lister)
{
    const Module *module = lister->module;
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_MANIFEST_RESOURCE))
        if (!metadata_token(&module->metadata, MANIFEST_RESOURCE_IMPLEMENTATION, row))
            add(lister, module_stored_resource(module, row), MANIFEST_RESOURCE_OFFSET, row);
    CLEANUP(vector_deinit) Win32Resources resources = {0};
    Error ignored;
    lister->failed |= !win32_resources_from_image(&resources, &module->image, &ignored);
    win32_resources_sort(&resources);
    VECTOR_EACH (resource, &resources)
        add_if_any(lister, resource->data);
}

static void add_debug_data(PieceLister *lister)
{
    const DebugDirectory *debug = &lister->module->debug;
    add_if_any(lister, debug->stored_stamp);
    add_if_any(lister, debug->stored_id);
    add_if_any(lister, debug->link.path);
    add_if_any(lister, debug->link.checksum_algorithm);
    add_if_any(lister, debug->link.checksum);
    if (debug->embedded_pdb.size) /* With the expanded size, which precedes it. */
        add_if_any(lister, span_make(debug->embedded_pdb.data - sizeof(uint32_t),
                                     debug->embedded_pdb.size + sizeof(uint32_t)));
}

bool pieces_list(ImagePieces *pieces, const ModuleContents *contents)
{
    PieceLister lister = {pieces, .module = contents->module};
    add_bodies(&lister);
    add_if_any(&lister, contents->module->image.metadata);
    ROWS_EACH (row, metadata_all(&contents->module->metadata, TABLE_FIELD_RVA))
        add(&lister, contents->field_data[row - 1], FIELD_RVA_ADDRESS, row);
    add_resources(&lister);
    add_debug_data(&lister);
    return !lister.failed;
}

uint32_t piece_unusual_header_size(const ImagePiece *body, Buffer *scratch)
{
    CLEANUP(method_body_deinit) MethodBody decoded = {0};
    Error ignored;
    if (!piece_is_fat_body(body) || !method_body_read(&decoded, body->bytes, &ignored))
        return 0;
    decoded.init_locals = decoded.init_locals && method_body_allocates(&decoded);
    scratch->size = 0;
    method_body_write(&decoded, scratch);
    if (span_equal(buffer_since(scratch, 1), span_skip(body->bytes, 1)))
        return scratch->data[0] != body->bytes.data[0];
    return (uint32_t)(decoded.code.data - body->bytes.data);
}

uint64_t piece_narrow(ImagePiece *body, uint32_t header_size)
{
    CLEANUP(method_body_deinit) MethodBody decoded = {0};
    Error ignored;
    if (!method_body_read(&decoded, body->bytes, &ignored))
        return 0;
    bool keeps_rest = header_size == 1 && piece_is_fat_body(body);
    body->bytes = keeps_rest ? span_skip(body->bytes, 1) : decoded.code;
    body->size = (uint32_t)body->bytes.size;
    body->offset += body->header_size = header_size;
    uint64_t hash = hash_number(method_body_allocates(&decoded), decoded.clauses.count > 0);
    return keeps_rest ? hash_number(hash, decoded.init_locals && method_body_allocates(&decoded))
                      : hash_body_header(hash, &decoded);
}
