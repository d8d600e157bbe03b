/* The assembly that blocks are woven into, and the sequence points that tie it to its source. */
#pragma once

#include "analysis/typing/typing.h"
#include "format/pdb/document.h"
#include "format/pdb/sequence_points.h"
#include "inline/host.h"
#include "syntax/speller.h"

/* A zeroed Compiled can be released. It must not move. */
typedef struct Compiled {
    Module module;
    Pdb pdb;
    References *references;
    Map twins;
    Speller speller;
} Compiled;

/* Succeeds even if the assembly has no PDB. */
MUST_CHECK bool compiled_init(Compiled *compiled, const MemoryFiles *memory, const char *path,
                              const References *given, Error *error);
void compiled_deinit(Compiled *compiled);

/* A sequence point, with byte positions in the host file. For another file's point they are
 * zero. */
typedef struct Point {
    uint32_t method, offset;
    uint32_t start, end;
    bool is_hidden;
} Point;

typedef VECTOR(Point) Points;

/* A host is a source file that holds blocks of IL, with the sequence points compiled from it. */
typedef struct Host {
    const Compiled *compiled;
    uint32_t document;
    const char *document_name;
    SourceText source;
    HostFile file;
    Points points; /* The non-hidden points: by start, then widest first, then by offset. */
} Host;

void host_deinit(Host *host);

Point host_convert_point(const Host *host, uint32_t method, const SequencePoint *point);

/* Fills in each host's points. `hosts` is indexed by document, and most entries are null. */
MUST_CHECK bool hosts_find_points(const Compiled *compiled, Host *const *hosts, Error *error);

/* The first point that starts at a position or after it; or null. `method` may be zero for any. */
const Point *host_point_from(const Host *host, uint32_t position, uint32_t method);

/* The first point that starts with word number `word`; or null. `method` may be zero for any. */
const Point *host_point_of(const Host *host, uint32_t word, uint32_t method);

static inline uint32_t host_word_of(const Host *host, const Point *point)
{
    return host_word_at(&host->file, point->start);
}
