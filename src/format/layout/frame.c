#include "format/layout/frame_private.h"

#include "base/digest.h"
#include "base/memory.h"
#include "base/sort.h"

void frame_deinit(ImageFrame *frame)
{
    vector_deinit(&frame->pieces);
    image_plan_deinit(&frame->usual);
}

uint32_t frame_expected_offset(const ImageFrame *frame, const ImagePiece *piece)
{
    uint32_t alignment = piece->column == FIELD_RVA_ADDRESS ? 8 : piece_is_fat_body(piece) ? 4 : 1;
    return ALIGN_UP(frame->next_offset, alignment) + piece->header_size;
}

/* A body that shares an earlier one's bytes says nothing about the next. */
void frame_pass_piece(ImageFrame *frame, const ImagePiece *piece)
{
    uint32_t end = piece->offset + piece->size;
    frame->next_offset = piece->column == METHOD_RVA ? MAXIMUM(frame->next_offset, end) : end;
    frame->shape = hash_number(frame->shape, (uint64_t)piece->row << 32 | piece->size);
    frame->shape = hash_number(frame->shape, piece->column * 2 + piece_is_fat_body(piece));
}

static void blank(Span *bytes, const uint8_t *zeros)
{
    bytes->data = zeros;
}

/* The debug directory and the Win32 resources hold pieces, which must not be part of the frame. */
static void plan_usual_frame(ImageFrame *frame, const Module *module)
{
    CLEANUP(memory_release) uint8_t *zeros = memory_allocate(module->image.bytes.size, 1);
    CLEANUP(vector_deinit) Win32Resources resources = {0};
    CLEANUP(native_parts_deinit) NativeParts native = {0};
    Error ignored;
    if (!win32_resources_from_image(&resources, &module->image, &ignored))
        resources.count = 0;
    VECTOR_EACH (resource, &resources)
        blank(&resource->data, zeros);
    const DebugDirectory *debug = &module->debug;
    ImageParts parts = {image_il_only_settings(&module->image),
                        module->image.entry_point,
                        .bulk = {[BULK_CODE].size = frame->code_size,
                                 [BULK_METADATA].size = module->image.metadata.size,
                                 [BULK_RESOURCES].size = frame->resources_size,
                                 [BULK_CONSTANT_DATA].size = frame->data_size},
                        .debug = {{debug->link.present, debug->link.portable, debug->link.path,
                                   .checksum_algorithm = debug->link.checksum_algorithm,
                                   .checksum = debug->link.checksum},
                                  debug->reproducible,
                                  .embedded_pdb = debug->embedded_pdb},
                        .win32_resources = &resources,
                        .native = &native};
    blank(&parts.debug.link.path, zeros);
    blank(&parts.debug.link.checksum_algorithm, zeros);
    blank(&parts.debug.link.checksum, zeros);
    blank(&parts.debug.embedded_pdb, zeros);
    image_plan_init(&frame->usual, &parts);
}

/* The shape covers the usual frame itself. So a later ilk that wrote another one would pass over
 * this part, instead of making a wrong image from it. */
void frame_plan(ImageFrame *frame, const ModuleContents *contents)
{
    const Module *module = contents->module;
    plan_usual_frame(frame, module);
    for (const ImageRun *run = frame->usual.runs; run < frame->usual.runs + RUN_KINDS; run++)
        frame->shape =
            hash_bytes(hash_number(frame->shape, run->file_offset), buffer_span(&run->bytes));
    frame->shape = hash_number(hash_image_settings(frame->shape, module), contents->data_outline);
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_FIELD_RVA))
        frame->shape =
            hash_number(frame->shape,
                        image_is_writable(&module->image, metadata_number(&module->metadata,
                                                                          FIELD_RVA_ADDRESS, row)));
}

void frame_visit_gaps(const ImageFrame *frame,
                      void (*visit)(void *context, uint32_t offset, uint32_t size), void *context)
{
    CLEANUP(vector_deinit) SortItems places = {0};
    VECTOR_RESERVE(&places, frame->pieces.count + 1);
    VECTOR_EACH (piece, &frame->pieces)
        VECTOR_PUSH(&places, (SortItem){piece->offset, piece->size});
    VECTOR_PUSH(&places, (SortItem){frame->image_size, 0});
    sort_by_key(places.items, places.count);
    uint32_t covered = 0;
    VECTOR_EACH (place, &places) {
        if (place->key > covered)
            visit(context, covered, (uint32_t)place->key - covered);
        covered = MAXIMUM(covered, (uint32_t)place->key + place->value);
    }
}

void frame_xor_usual(const ImageFrame *frame, uint32_t offset, uint8_t *bytes, uint32_t size)
{
    for (const ImageRun *run = frame->usual.runs; run < frame->usual.runs + RUN_KINDS; run++) {
        size_t end = MINIMUM((size_t)offset + size, run->file_offset + run->bytes.size);
        for (size_t at = MAXIMUM(offset, run->file_offset); at < end; at++)
            bytes[at - offset] ^= run->bytes.data[at - run->file_offset];
    }
}
