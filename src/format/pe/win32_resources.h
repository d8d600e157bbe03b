/* Win32 resources: the tree in an image, and the .res file that holds them outside one. */
#pragma once

#include "base/buffer.h"
#include "base/vector.h"
#include "format/pe/image.h"

/* A name in UTF-16, or else a number. */
typedef struct Win32Id {
    Span name;
    uint32_t number;
} Win32Id;

enum {
    WIN32_TYPE,
    WIN32_NAME,
    WIN32_LANGUAGE,
    WIN32_LEVELS
};

typedef struct Win32Resource {
    Win32Id path[WIN32_LEVELS];
    Span data;
} Win32Resource;

/* The resources borrow from the image or the file that they were read from. */
typedef VECTOR(Win32Resource) Win32Resources;

MUST_CHECK bool win32_resources_from_image(Win32Resources *resources, const Image *image,
                                           Error *error);
MUST_CHECK bool win32_resources_from_file(Win32Resources *resources, Span file, Error *error);

void win32_resources_to_file(const Win32Resources *resources, Buffer *file);

/* Fills an empty section that will lie at `rva`. Sorts the resources, as the tree must be. */
void win32_resources_to_section(Win32Resources *resources, Buffer *section, uint32_t rva);

/* Sorts by type, name and language, which is the order of a resource section. */
void win32_resources_sort(Win32Resources *resources);
