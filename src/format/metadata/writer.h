/* Lays out a builder's tables and heaps as metadata (ECMA-335 II.24). */
#pragma once

#include "base/error.h"
#include "format/metadata/builder.h"

/* In the order in which Roslyn writes them. */
typedef enum StreamKind {
    STREAM_PDB,
    STREAM_TABLES,
    STREAM_STRINGS,
    STREAM_USER_STRINGS,
    STREAM_GUIDS,
    STREAM_BLOBS,
    STREAM_OTHER,
} StreamKind;

/* The name of a stream of a known kind. Uncompressed tables are named UNCOMPRESSED_TABLES. */
Span stream_name(StreamKind kind);
#define UNCOMPRESSED_TABLES "#-"

typedef struct StreamStyle {
    StreamKind kind;
    bool is_unpadded; /* The size in its header leaves out the padding that follows it. */
    Span name, bytes; /* Only for STREAM_OTHER. */
} StreamStyle;

enum {
    MOST_STREAMS = 32
};

/* The choices that the format leaves to a writer, and that say nothing about the program. */
typedef struct MetadataStyle {
    uint32_t root_version, root_reserved, root_flags;
    uint32_t version_padding; /* Zeros after the version string, beyond those that align it. */
    StreamStyle streams[MOST_STREAMS]; /* A heap that is needed and not listed comes last. */
    size_t stream_count;
    uint32_t end_padding;

    /* The table stream. */
    bool is_uncompressed;
    uint32_t tables_reserved, tables_version, row_id_bits;
    uint32_t heap_flags;   /* Bits to set in HeapSizes, apart from those that must be. */
    uint64_t empty_tables; /* Those that are marked as present even without rows. */
    uint64_t sorted_tables;
    uint32_t rows_padding; /* Zeros after the last row. */
} MetadataStyle;

/* Roslyn's style for tables with these numbers of rows. */
MetadataStyle metadata_default_style(const uint32_t rows[TABLE_COUNT], bool is_pdb);

#define PORTABLE_PDB_VERSION SPAN("PDB v1.0")

/* The contents of a Portable PDB's #Pdb stream. The PDB id is left zero, for the caller to fill
 * in. */
typedef struct PdbHeader {
    const Builder *assembly;
    Token entry_point;
} PdbHeader;

typedef struct MetadataParts {
    const Builder *builder; /* Its rows must be sorted. */
    const MetadataStyle *style;
    Span version;
    const PdbHeader *pdb; /* Null for an assembly. */
} MetadataParts;

/* Writes to an empty buffer. */
MUST_CHECK bool metadata_write(const MetadataParts *parts, Buffer *output, Error *error);
