/* The IL text. A place is a pointer into it.
 *
 * The text that is parsed is the one input file as it is, or else what the preprocessor has made of
 * all the files. Then each segment of it knows where it came from. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "base/vector.h"
#include "os/memory_files.h"

typedef const uint8_t *Place;

typedef struct SourceFile {
    struct SourceFile *next;
    const char *path;
    const char *document; /* Its name in the PDB, if it is added to a compiled module. */
    bool is_generated;    /* It is that module's text, whose lines the user never sees. */
    MappedFile mapped;
    Buffer converted;
    Span text;
    VECTOR(struct Checkpoint) checkpoints; /* Empty until source_index_lines. */
} SourceFile;

typedef struct Segment {
    size_t offset;
    Place origin;
    bool is_copy; /* Or else all of it stands for the name at `origin`. */
} Segment;

/* A zeroed one is ready. */
typedef struct Source {
    const MemoryFiles *memory; /* Optional. Files are sought there first. */
    Span text;
    LIST(SourceFile) files;
    Buffer expanded;
    VECTOR(Segment) segments;
    Arena arena;
} Source;

void source_deinit(Source *source);

/* Adds a file, unless it is there already. Only an input may be a pipe. Null on failure. */
MUST_CHECK SourceFile *source_open(Source *source, const char *path, bool is_input, Error *error);

/* Adds a file whose text is at hand, and borrows that. */
SourceFile *source_add(Source *source, const char *path, Span text);

void source_index_lines(Source *source);

typedef struct Position {
    const SourceFile *file;
    Place place;           /* In that file. */
    uint32_t line, column; /* From 1. The column counts characters. */
} Position;

/* For a place in the text or in one of the files. The lines must have been indexed. */
Position source_position(const Source *source, Place place);

/* The whole line, without its ending. */
Span position_line(const Position *position);

/* Says that this part of the text has been read, so that it need not stay in memory. Reading it
 * again is allowed, and slower. */
void source_let_go(const Source *source, Place start, Place end);

/* A file that the text names: beside the file that holds `place`, or else, if that is allowed,
 * from the current folder. */
const char *source_path_from(const Source *source, Place place, Span name, bool or_current,
                             Arena *arena);
