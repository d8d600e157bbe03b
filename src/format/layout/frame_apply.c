#include "base/digest.h"
#include "base/varint.h"
#include "format/layout/frame_private.h"

enum {
    MEMORY_SIZE_OFFSET = 8 /* In a section's header. */
};

static bool take_place(ImageFrame *frame, ImagePiece *piece, Cursor *input)
{
    uint64_t code = take_number(input);
    uint32_t extra = code & 1 ? take_at_most(input, frame->image_size) : 0;
    if (piece->column == FIELD_RVA_ADDRESS) {
        piece->bytes = span_trim_zeros(piece->bytes);
        piece->size = extra;
    } else if (piece->column == METHOD_RVA && extra) {
        frame->shape = hash_number(frame->shape, piece_narrow(piece, extra));
    }
    piece->offset = after_step(frame_expected_offset(frame, piece), code >> 1);
    frame_pass_piece(frame, piece);
    return piece->bytes.size <= piece->size && piece->header_size <= piece->offset &&
           (uint64_t)piece->offset + piece->size <= frame->image_size;
}

/* Leaves the cursor at the bytes between the pieces. */
static bool read_frame(ImageFrame *frame, Cursor *input, const ModuleContents *assembled)
{
    cursor_skip(input, sizeof(uint64_t));
    uint64_t shape = cursor_u64(input);
    if (assembled->module->image.vtable_fixups.size || !pieces_list(&frame->pieces, assembled))
        return false;
    /* The original may have apart what the assembler has let share its bytes. */
    uint64_t most = (uint64_t)input->bytes.size + assembled->module->image.bytes.size;
    VECTOR_EACH (piece, &frame->pieces)
        most += piece->size;
    frame->code_size = take_at_most(input, most);
    frame->resources_size = take_at_most(input, most);
    frame->data_size = take_at_most(input, most);
    frame->image_size = take_at_most(input, most);
    if (input->failed)
        return false;
    VECTOR_EACH (piece, &frame->pieces)
        if (!take_place(frame, piece, input))
            return false;
    frame_plan(frame, assembled);
    return frame->shape == shape;
}

typedef struct GapWriter {
    const ImageFrame *frame;
    Cursor *input;
    Buffer *image;
} GapWriter;

static void write_gap(void *context, uint32_t offset, uint32_t size)
{
    const GapWriter *writer = context;
    buffer_overwrite(writer->image, offset, cursor_span(writer->input, size));
    frame_xor_usual(writer->frame, offset, writer->image->data + offset, size);
}

/* Pieces that shared their bytes in the original may no longer agree. */
static bool is_intact(const ImagePiece *piece, const Buffer *image)
{
    Span placed = span_make(image->data + piece->offset, piece->size);
    return span_starts_with(placed, piece->bytes) &&
           !span_trim_zeros(span_skip(placed, piece->bytes.size)).size;
}

/* Moves a body to the padding at the end of its section. `last` is the body that went there before,
 * or null. */
static bool move_to_padding(ImagePiece *body, const ImagePiece *last, const Image *view,
                            Buffer *image)
{
    if (last && span_equal(last->bytes, body->bytes)) {
        body->offset = last->offset;
        return true;
    }
    size_t index = image_section_at_offset(view, body->offset);
    if (body->column != METHOD_RVA || body->header_size || index == image_section_count(view))
        return false;
    ImageSection section = image_section(view, index);
    uint64_t start = ALIGN_UP((uint64_t)section.memory_size, 4), end = start + body->size;
    if (end > section.file_size)
        return false;
    body->offset = section.file_offset + (uint32_t)start;
    if (span_trim_zeros(span_make(image->data + body->offset, body->size)).size)
        return false;
    buffer_overwrite(image, body->offset, body->bytes);
    const uint8_t *header = view->section_headers.data + index * PE_SECTION_HEADER_SIZE;
    store_u32(buffer_own(image, header + MEMORY_SIZE_OFFSET), (uint32_t)end);
    return true;
}

static bool part_shared_bodies(ImageFrame *frame, const Image *view, Buffer *image)
{
    const ImagePiece *last = NULL;
    VECTOR_EACH (piece, &frame->pieces) {
        if (is_intact(piece, image))
            continue;
        if (!move_to_padding(piece, piece->column == METHOD_RVA ? last : NULL, view, image))
            return false;
        last = piece;
    }
    return true;
}

static bool locate_pieces(const ImageFrame *frame, const Module *module, Buffer *image)
{
    const Image *view = &module->image;
    VECTOR_EACH (piece, &frame->pieces) {
        if (piece->column == COLUMN_COUNT)
            continue;
        bool is_resource = piece->column == MANIFEST_RESOURCE_OFFSET;
        if (piece->row > module->metadata.columns[piece->column].rows ||
            (is_resource && !span_reaches(view->managed_resources, image->data + piece->offset)))
            return false;
        metadata_store_u32(
            &module->metadata, image, piece->column, piece->row,
            is_resource ? (uint32_t)(image->data + piece->offset - view->managed_resources.data)
                        : image_rva_of(view, piece->offset - piece->header_size));
    }
    return true;
}

bool frame_apply(const Layout *layout, const ModuleContents *assembled, Buffer *image)
{
    CLEANUP(frame_deinit) ImageFrame frame = {0};
    Cursor input = cursor_over(buffer_span(&layout->frame));
    if (!read_frame(&frame, &input, assembled))
        return false;
    buffer_fill(image, 0, frame.image_size);
    frame_visit_gaps(&frame, write_gap, &(GapWriter){&frame, &input, image});
    VECTOR_EACH (piece, &frame.pieces)
        buffer_overwrite(image, piece->offset, piece->bytes);
    CLEANUP(module_deinit) Module framed = {0};
    Error ignored;
    return cursor_finished(&input) && module_read(&framed, buffer_span(image), &ignored) &&
           part_shared_bodies(&frame, &framed.image, image) &&
           locate_pieces(&frame, &framed, image);
}

bool frame_is_original(const Layout *layout, Span image)
{
    Cursor input = cursor_over(buffer_span(&layout->frame));
    return cursor_u64(&input) == hash_bytes(0, image) && !input.failed;
}
