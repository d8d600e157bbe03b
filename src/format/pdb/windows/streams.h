/* The streams of a Windows PDB that lead to all the others: the info stream, with the PDB's
 * identity and the names of streams; the string table; and the DBI stream, which lists the
 * compilands. A compiland is an object file to a native linker, and a class to a .NET compiler.
 *
 * Every span lasts as long as the PdbStreams. */
#pragma once

#include "base/cursor.h"
#include "base/effort.h"
#include "base/guid.h"
#include "base/map.h"
#include "format/pdb/windows/msf.h"

/* Can be released when zeroed, and after a failure. */
typedef struct PdbStreams {
    Msf msf;
    Guid guid;
    uint32_t age;
    Map named;           /* From a stream's name to its number. */
    Span strings;        /* The contents of the string table, `/names`. */
    Span compilands;     /* For compiland_read. */
    Span global_symbols; /* Symbol records. */
    /* Many entries can lead to one long stream or string, so reading those draws on this budget. */
    Effort effort;
} PdbStreams;

MUST_CHECK bool pdb_streams_init(PdbStreams *streams, Span file, uint64_t budget, Error *error);
void pdb_streams_deinit(PdbStreams *streams);

/* Each is empty if there is no such thing, or if the budget is spent. */
Span pdb_streams_named(PdbStreams *streams, Span name);
Span pdb_streams_string(PdbStreams *streams, uint32_t offset);

/* Passes over a hash table's header, and returns the number of the entries that follow. */
uint32_t hash_table_header(Cursor *table);

typedef struct Compiland {
    Span symbols;
    Span lines;         /* Subsections in the C13 format. */
    bool has_c11_lines; /* The format that came before. */
} Compiland;

/* Reads the next entry of `compilands`. Fails the cursor if the entry does not fit its stream. */
Compiland compiland_read(PdbStreams *streams, Cursor *list);
