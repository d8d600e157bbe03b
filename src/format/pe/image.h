/* A checked view of a managed PE image in its file layout. It borrows the bytes and owns nothing.
 */
#pragma once

#include "base/error.h"
#include "base/span.h"
#include "format/pe/format.h"

typedef struct Image {
    Span bytes;
    PeSettings settings;
    Span file_header, optional_header, section_headers;
    PeRange directories[PE_DIRECTORY_COUNT];
    uint32_t entry_point; /* A token, unless CLI_NATIVE_ENTRY_POINT is set. */
    Span metadata;
    Span managed_resources;
    Span strong_name;
    Span vtable_fixups;
    Span ready_to_run_header; /* Empty unless the image holds precompiled code. */
} Image;

MUST_CHECK bool image_init(Image *image, Span bytes, Error *error);

/* Whether the bytes start with the headers of a PE file that has no CLI header. */
bool image_is_native(Span bytes);

typedef struct ImageSection {
    Span name;
    uint32_t memory_size, rva, file_size, file_offset, flags;
} ImageSection;

size_t image_section_count(const Image *image);
ImageSection image_section(const Image *image, size_t index);

/* The offset at which the headers and the sections end. Anything after it is not loaded. */
size_t image_loaded_end(const Image *image);

/* The section that has the byte at this offset in the file; or image_section_count. */
size_t image_section_at_offset(const Image *image, size_t offset);

/* The RVA of the byte at this offset in the file; zero if it lies in no section. */
uint32_t image_rva_of(const Image *image, size_t offset);

/* The bytes from `rva` to the end of its section's data; empty if the file has none there. */
Span image_from_rva(const Image *image, uint32_t rva);

/* The number of zero bytes that the loader adds after the data of the section that holds `rva`. */
uint32_t image_zeros_after(const Image *image, uint32_t rva);

bool image_is_writable(const Image *image, uint32_t rva);

/* An empty range gives an empty span. */
MUST_CHECK bool image_range(const Image *image, PeRange range, Span *bytes);

/* The system and processor that a ReadyToRun image targets, named as in crossgen2's options. */
typedef struct ImageTarget {
    uint16_t machine;
    const char *system, *cpu;
} ImageTarget;

ImageTarget image_target(const Image *image);

/* The settings that the image had before it was precompiled, as the IL compiler wrote them. Any
 * that an image of IL cannot have are replaced by ones that it can. */
PeSettings image_il_only_settings(const Image *image);

/* Whether the space reserved for a strong-name signature has been filled. */
bool image_is_signed(const Image *image);
