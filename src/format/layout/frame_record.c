#include "base/digest.h"
#include "base/varint.h"
#include "format/layout/frame_private.h"

enum {
    /* Roslyn's frame differs from the usual one in a few fields, such as the time stamp. */
    MOST_BYTES_OF_ROSLYNS_OWN = 24,
    LARGEST_IMAGE = 1 << 30,
};

/* Such parts hold addresses, which a frame would not keep in step with an edit. */
static bool has_native_parts(const Image *image)
{
    return image->vtable_fixups.size || image->directories[PE_DIRECTORY_THREAD_DATA].size ||
           image->directories[PE_DIRECTORY_EXPORTS].size ||
           !(image->settings.cli_flags & CLI_IL_ONLY);
}

/* The sizes that would put each part where it is, if the image is laid out as Roslyn does. */
static void measure_parts(ImageFrame *frame, const Image *image)
{
    PeSettings settings = image_il_only_settings(image);
    uint32_t metadata = image_rva_of(image, (size_t)(image->metadata.data - image->bytes.data));
    uint32_t code = image_code_rva(&settings, 0), data_start = UINT32_MAX;
    frame->code_size = metadata > code ? MINIMUM(metadata - code, frame->image_size) : 0;
    frame->resources_size = (uint32_t)image->managed_resources.size;
    VECTOR_EACH (piece, &frame->pieces)
        if (piece->column == FIELD_RVA_ADDRESS)
            data_start = MINIMUM(data_start, piece->offset);
    ImageSection text = image_section(image, 0);
    uint64_t text_end = (uint64_t)text.file_offset + MINIMUM(text.memory_size, text.file_size);
    frame->data_size =
        text_end > data_start && text.file_size ? (uint32_t)(text_end - data_start) : 0;
}

/* Returns false if a piece lies beyond the sections. */
static bool record_places(ImageFrame *frame, Buffer *codes)
{
    CLEANUP(buffer_deinit) Buffer scratch = {0};
    VECTOR_EACH (piece, &frame->pieces) {
        uint32_t header_size = piece_unusual_header_size(piece, &scratch);
        if (header_size)
            frame->shape = hash_number(frame->shape, piece_narrow(piece, header_size));
        uint32_t extra = piece->column == FIELD_RVA_ADDRESS ? piece->size : piece->header_size;
        put_number(codes, step_between(frame_expected_offset(frame, piece), piece->offset) << 1 |
                              (extra != 0));
        if (extra)
            put_number(codes, extra);
        frame_pass_piece(frame, piece);
        if ((uint64_t)piece->offset + piece->size > frame->image_size)
            return false;
    }
    return true;
}

typedef struct GapRecorder {
    const ImageFrame *frame;
    const Image *image;
    Buffer *output;
    size_t unusual_bytes; /* Apart from the strong name. */
} GapRecorder;

static void record_gap(void *context, uint32_t offset, uint32_t size)
{
    GapRecorder *recorder = context;
    const uint8_t *original = recorder->image->bytes.data + offset;
    uint8_t *bytes = memcpy(buffer_extend(recorder->output, size), original, size);
    frame_xor_usual(recorder->frame, offset, bytes, size);
    for (uint32_t i = 0; i < size; i++)
        recorder->unusual_bytes +=
            bytes[i] && !span_reaches(recorder->image->strong_name, original + i);
}

bool frame_record(Layout *layout, const ModuleContents *original)
{
    const Image *image = &original->module->image;
    CLEANUP(frame_deinit) ImageFrame frame = {.image_size = (uint32_t)image_loaded_end(image)};
    CLEANUP(buffer_deinit) Buffer codes = {0};
    if (has_native_parts(image) || image->bytes.size > LARGEST_IMAGE ||
        !pieces_list(&frame.pieces, original) || !record_places(&frame, &codes))
        return false;
    measure_parts(&frame, image);
    frame_plan(&frame, original);

    Buffer *output = &layout->frame;
    buffer_u64(output, hash_bytes(0, span_make(image->bytes.data, frame.image_size)));
    buffer_u64(output, frame.shape);
    const uint32_t sizes[] = {frame.code_size, frame.resources_size, frame.data_size,
                              frame.image_size};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        put_number(output, sizes[i]);
    buffer_add(output, buffer_span(&codes));
    GapRecorder recorder = {&frame, image, output, 0};
    frame_visit_gaps(&frame, record_gap, &recorder);
    return recorder.unusual_bytes <= MOST_BYTES_OF_ROSLYNS_OWN;
}
