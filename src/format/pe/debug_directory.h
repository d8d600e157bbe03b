/* The debug directory, through which an image names or embeds its PDB. */
#pragma once

#include "base/buffer.h"
#include "base/guid.h"
#include "format/pe/image.h"

/* The identity of the PDB that fits an image. */
typedef struct PdbLink {
    bool present;
    bool portable; /* Or else a Windows PDB. */
    Span path;
    Guid guid;
    uint32_t age;
    uint32_t stamp;
    Span checksum_algorithm; /* Empty if there is no checksum. */
    Span checksum;
} PdbLink;

typedef struct DebugDirectory {
    PdbLink link;
    bool reproducible;
    bool is_damaged;   /* A damaged directory reads as empty, since the runtime does not need it. */
    Span embedded_pdb; /* Deflated. Empty if there is none. */
    uint32_t embedded_pdb_size;

    /* Of a directory that was read: the bytes that store the link's stamp, and its GUID and age. */
    Span stored_stamp, stored_id;
} DebugDirectory;

/* The result borrows from the image. Entries that describe precompiled code are passed over. */
DebugDirectory debug_directory_read(const Image *image);

/* The data of each entry, whatever its type; empty if it lies outside the file. */
size_t debug_directory_entry_count(const Image *image);
Span debug_directory_entry_data(const Image *image, size_t index);

/* Appends the entries and their data to a section that starts at the given address and file offset.
 * Returns where the entries lie. */
PeRange debug_directory_write(const DebugDirectory *directory, Buffer *section, uint32_t rva,
                              uint32_t file_offset);

/* Copies the image to an empty buffer, with a debug directory that has only this link. The copy is
 * for tools to read, and is not fit to run. */
void image_copy_with_link(const Image *image, const PdbLink *link, Buffer *copy);
