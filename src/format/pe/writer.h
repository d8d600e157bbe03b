/* Lays out and writes a PE image.
 *
 * Metadata holds the RVAs of code and data. Code and data therefore come first in the image, so
 * that their RVAs are known before the metadata is built. */
#pragma once

#include "format/pe/debug_directory.h"
#include "format/pe/native.h"
#include "format/pe/win32_resources.h"

enum {
    IMAGE_CONTENT_ALIGNMENT = 128 /* Of the code and of the writable data. */
};

uint32_t image_writable_data_rva(const PeSettings *settings);
uint32_t image_code_rva(const PeSettings *settings, size_t writable_data_size);

typedef struct ImageParts {
    PeSettings settings;
    uint32_t entry_point;
    Span writable_data;
    Span code; /* Method bodies and constant data. */
    Span managed_resources;
    Span metadata;
    DebugDirectory debug;
    Win32Resources *win32_resources;
    NativeParts *native;
} ImageParts;

/* Offsets in the file. */
typedef struct ImagePlaces {
    size_t time_stamp, metadata, strong_name;
    size_t headers_end, sections_start;
} ImagePlaces;

/* Writes to an empty buffer, with a zero time stamp and zeros for the strong name. */
ImagePlaces image_write(const ImageParts *parts, Buffer *file);
