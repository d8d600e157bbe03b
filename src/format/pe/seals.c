#include "format/pe/seals.h"

enum {
    TIME_STAMP_OFFSET = 4, /* In the file header. The rest are in the optional header. */
    CHECKSUM_OFFSET = 64,
    DIRECTORIES_OFFSET_32 = 96,
    DIRECTORIES_OFFSET_64 = 112,
};

void image_set_time_stamp(Buffer *file, const Image *image, uint32_t stamp)
{
    store_u32(buffer_own(file, image->file_header.data + TIME_STAMP_OFFSET), stamp);
}

bool image_has_checksum(const Image *image)
{
    return load_u32(image->optional_header.data + CHECKSUM_OFFSET);
}

/* An image that has a CLI header has every earlier directory entry too. */
void image_clear_seals(Buffer *file, const Image *image)
{
    uint8_t *header = buffer_own(file, image->optional_header.data);
    size_t directories = image->settings.is_64_bit ? DIRECTORIES_OFFSET_64 : DIRECTORIES_OFFSET_32;
    store_u32(header + CHECKSUM_OFFSET, 0);
    memset(header + directories + PE_DIRECTORY_CERTIFICATES * sizeof(PeRange), 0, sizeof(PeRange));
    if (image->strong_name.size)
        memset(buffer_own(file, image->strong_name.data), 0, image->strong_name.size);
}

/* The sum of all 16-bit words, with each carry added in again, plus the file's size. */
void image_set_checksum(Buffer *file, const Image *image)
{
    uint64_t sum = file->size % 2 ? file->data[file->size - 1] : 0;
    for (size_t offset = 0; offset + 1 < file->size; offset += 2)
        sum += load_u16(file->data + offset);
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    store_u32(buffer_own(file, image->optional_header.data + CHECKSUM_OFFSET),
              (uint32_t)(sum + file->size));
}
