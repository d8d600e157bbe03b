/* Lays out and writes a PE image, as Roslyn does.
 *
 * Metadata holds the RVAs of code and data. Writable data and code come first in the image, so
 * their RVAs are known before the metadata is built. Constant data comes last, and only a plan of
 * the image tells where. */
#pragma once

#include "format/pe/debug_directory.h"
#include "format/pe/native.h"
#include "format/pe/win32_resources.h"

enum {
    LARGEST_DATA_ALIGNMENT = 128
};

uint32_t image_writable_data_rva(const PeSettings *settings);
uint32_t image_code_rva(const PeSettings *settings, size_t writable_data_size);

/* The large parts of an image, which the writer only places and copies. */
typedef enum BulkPart {
    BULK_WRITABLE_DATA,
    BULK_CODE,
    BULK_METADATA,
    BULK_RESOURCES,
    BULK_CONSTANT_DATA,
    BULK_PART_COUNT
} BulkPart;

typedef struct ImageParts {
    PeSettings settings;
    uint32_t entry_point;
    Span bulk[BULK_PART_COUNT];
    uint32_t constant_data_alignment; /* If it is to be more than eight. */
    DebugDirectory debug;
    Win32Resources *win32_resources;
    NativeParts *native;
} ImageParts;

/* Bytes that the writer makes up. Zeros at the start of a run may lie under another part. */
typedef struct ImageRun {
    Buffer bytes;
    uint32_t rva, file_offset;
} ImageRun;

typedef enum RunKind {
    RUN_HEADERS,
    RUN_CLI_HEADER,
    RUN_DIRECTORIES, /* The debug directory and the parts for native code. */
    RUN_WIN32_RESOURCES,
    RUN_RELOCATIONS,
    RUN_KINDS
} RunKind;

/* An image without its bulk parts. Every byte outside those and the runs is zero. */
typedef struct ImagePlan {
    ImageRun runs[RUN_KINDS];
    uint32_t bulk_offsets[BULK_PART_COUNT];
    uint32_t constant_data_rva;
    size_t file_size;
} ImagePlan;

/* Uses only the sizes of the bulk parts. The time stamp and the strong name are left zero. */
void image_plan_init(ImagePlan *plan, const ImageParts *parts);
void image_plan_deinit(ImagePlan *plan);

/* Writes to an empty buffer. */
void image_write(const ImageParts *parts, Buffer *file);
