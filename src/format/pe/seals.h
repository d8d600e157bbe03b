/* The fields of an image that vouch for its contents, and go stale when those change. In each
 * function, `image` is a view of `file`. */
#pragma once

#include "format/pe/image.h"

void image_set_time_stamp(Buffer *file, const Image *image, uint32_t stamp);

bool image_has_checksum(const Image *image);

/* Zeroes the checksum, the strong-name signature and the entry that locates the certificates. */
void image_clear_seals(Buffer *file, const Image *image);

/* Computes the checksum of the whole file. That field must be zero. */
void image_set_checksum(Buffer *file, const Image *image);
