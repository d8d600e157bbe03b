/* The layout of an assembly and its PDB: the choices that their writer made, and that IL text does
 * not say. With it, unedited text gives the same bytes again. docs/layout.md has the format.
 *
 * Each file of this folder has both sides of one part: `_record` reads the part off the original,
 * and the rest applies it to what the text gives. A part says only where things go, and each is
 * passed over where an edit has made it unfit. So no part can undo an edit. */
#pragma once

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/error.h"

/* The parts that an assembly's metadata and a PDB both have. An empty one means Roslyn's choice. */
typedef struct MetadataLayout {
    Buffer row_order;             /* row_order.h */
    Buffer strings, blobs, guids; /* heap_order.h */
    Buffer streams;               /* streams.h */
} MetadataLayout;

/* A zeroed Layout is empty and ready. */
typedef struct Layout {
    uint64_t owner; /* The fingerprint in the text that this layout belongs to. */

    /* tokens.h */
    Buffer keys, unused_rows, user_strings, blank_parameters;
    Buffer choices_in_code, choices_in_tables;

    MetadataLayout assembly, pdb;
    Buffer pdb_id, pdb_guard, pdb_habits, sources, embedded_pdb; /* symbols.h */
    Buffer frame;                                                /* frame.h */
    Buffer tail;                                                 /* tail.h */
    Buffer patch;                                                /* patch.h */

    /* Set while recording, and not stored: the parts may not be enough to give the same bytes. */
    atomic_bool is_in_doubt;
} Layout;

void layout_deinit(Layout *layout);

void layout_pack(const Layout *layout, Buffer *file);

/* Fills an empty layout. */
MUST_CHECK bool layout_unpack(Layout *layout, Span file, Error *error);

enum {
    LAYOUT_CHECKED_OFFSET = 12, /* The magic number and the checksum of the rest come before. */
    LAYOUT_STORED_PARTS = 4,    /* These would not shrink. The other parts are deflated. */
};

/* Writes the magic number and the checksum over the start of a file. */
void layout_seal(Buffer *file);

/* The checksum that a file claims. A text names its layout by this number. */
uint64_t layout_checksum(Span file);
