/* A method's IL as lines of text. */
#pragma once

#include "debug/modules/place.h"

typedef struct IlLine {
    uint32_t offset, end;
    Span text; /* `IL_0004:  ldloc.s    total` */
    Span mnemonic, bytes;
} IlLine;

typedef struct Disassembly {
    VECTOR(IlLine) lines;
    Arena arena;
} Disassembly;

/* Disassembles the whole method that holds `place`. disassembly_deinit is safe after a failure
 * too. */
MUST_CHECK bool disassembly_init(Disassembly *disassembly, Place place, Error *error);
void disassembly_deinit(Disassembly *disassembly);

static inline bool il_range_holds(IlRange range, uint32_t offset)
{
    return range.start <= offset && offset < range.end;
}

static inline bool il_line_holds(const IlLine *line, uint32_t offset)
{
    return il_range_holds((IlRange){line->offset, line->end}, offset);
}
