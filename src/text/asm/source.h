/* The IL text. A TextPlace is a pointer into it.
 *
 * The text that is parsed is either a single input file, unchanged, or the preprocessor's output
 * for all the files. In that case, segments map each part of the text back to its origin. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "base/vector.h"
#include "os/memory_files.h"

typedef const uint8_t *TextPlace;

typedef struct SourceFile {
    struct SourceFile *next;
    const char *path;
    const char *document; /* Its name in the PDB, if it is added to a compiled module. */
    bool is_generated;    /* The file is that module's disassembly, which the user never sees. */
    MappedFile mapped;
    Buffer converted;
    Span text;
    VECTOR(struct Checkpoint) checkpoints; /* Empty until source_index_lines. */
} SourceFile;

typedef struct Segment {
    size_t offset;
    TextPlace origin;
    bool is_copy; /* If false, the segment is the expansion of the macro at `origin`. */
} Segment;

/* A zeroed Source is ready. */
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

/* Adds a file whose text is already in memory, and borrows the text. */
SourceFile *source_add(Source *source, const char *path, Span text);

void source_index_lines(Source *source);

typedef struct Position {
    const SourceFile *file;
    TextPlace place;       /* In that file. */
    uint32_t line, column; /* From 1. The column counts characters. */
} Position;

/* For a place in the text or in one of the files. The lines must have been indexed. */
Position source_position(const Source *source, TextPlace place);

/* The whole line, without its ending. */
Span position_line(const Position *position);

/* Releases the memory of a part of the text that has been read. It can still be read, but
 * slowly. */
void source_let_go(const Source *source, TextPlace start, TextPlace end);

/* Resolves a file name in the text: beside the file that holds `place`, or else, if `or_current`,
 * in the current folder. */
const char *source_path_from(const Source *source, TextPlace place, Span name, bool or_current,
                             Arena *arena);
