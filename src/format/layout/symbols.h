/* The parts of the layout that only a PDB has: its identity, and its compressed streams. Another
 * compressor cannot make such a stream again. So the layout keeps it, and it is used while it
 * inflates to exactly what the text gives. */
#pragma once

#include "format/layout/layout.h"
#include "format/metadata/builder.h"
#include "format/pdb/pdb.h"

typedef struct SymbolOrigin {
    bool is_roslyn;       /* Only Roslyn is known to compute the checksum as the assembler does. */
    bool unpacks_sources; /* The text has the embedded sources as files, and so not compressed. */
} SymbolOrigin;

void symbols_record(Layout *layout, const Module *module, const Pdb *pdb, SymbolOrigin origin);

/* A fingerprint does not cover the PDB. Where the PDB is sure to come back the same, the layout has
 * a guard, so that an edit of the PDB alone gives a new MVID too. Without a guard, any link passes.
 */
void pdb_guard_record(Layout *layout, const PdbLink *link);
bool pdb_guard_passes(const Layout *layout, const PdbLink *link);

/* Sets the GUID and the stamp of a link from the hash of its PDB, as Roslyn does. */
void pdb_link_from_hash(PdbLink *link, Span hash);

/* A zeroed SymbolKeeper keeps nothing. */
typedef struct SymbolKeeper {
    const Layout *layout;
    Buffer embedded; /* The original PDB, if it was embedded. */
    Map sources;     /* From a Document row to its record in the layout, as a Span. */
    Arena arena;
} SymbolKeeper;

/* An embedded PDB is in the layout whole, so its other parts are recorded only now. */
void symbol_keeper_init(SymbolKeeper *keeper, Layout *layout);
void symbol_keeper_deinit(SymbolKeeper *keeper);

/* How the sequence points of a method name its locals. */
uint32_t symbol_keeper_locals(const SymbolKeeper *keeper, Token locals);

/* Puts the PDB's rows into their final form and order. */
void symbol_keeper_order_rows(const SymbolKeeper *keeper, Builder *pdb);

/* As embedded_source_write. */
void symbol_keeper_write_source(const SymbolKeeper *keeper, uint32_t document, Span source,
                                Buffer *record);

/* Gives the link the original's identity and checksum, if the PDB is the same. Its id must be zero.
 */
bool symbol_keeper_identify(const SymbolKeeper *keeper, Span pdb, PdbLink *link);

/* As deflate_compress. */
void symbol_keeper_deflate(const SymbolKeeper *keeper, Buffer *stream, Span pdb);
