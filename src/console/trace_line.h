/* The lines of a trace, as text or as JSON. */
#pragma once

#include "debug/modules/disassembly.h"
#include "debug/session/session.h"

/* Writes text, not JSON, when zeroed. */
typedef struct TraceSpeller {
    bool as_json;

    /* Of the method that was last spelled. */
    unsigned module_id;
    uint32_t method;
    Disassembly disassembly;
} TraceSpeller;

void trace_speller_deinit(TraceSpeller *speller);

/* Appends a line for each instruction of the frame's next step: most often one. */
void trace_spell_step(TraceSpeller *speller, Buffer *lines, Session *session, const Frame *frame);
