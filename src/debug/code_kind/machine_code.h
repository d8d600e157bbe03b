/* A method's machine code as lines of text, each with the IL that it comes from. */
#pragma once

#include "debug/session/session.h"
#include "target/native_code.h"

typedef struct MachineLine {
    uint32_t offset, end;

    /* From one offset that the compiler has mapped up to the next. Where there is no such IL, both
     * are NATIVE_PROLOG, NATIVE_EPILOG or NATIVE_UNMAPPED. */
    IlRange il;
    Span text; /* The mnemonic and the operands. */
    Span bytes;
} MachineLine;

typedef struct MachineCode {
    Place method;
    uint64_t address;
    VECTOR(MachineLine) lines;
    const MachineLine *current; /* The frame's next instruction, or a caller's call; or null. */
    bool is_rewritten;          /* It was compiled from the debugger's own version of the IL. */
    Arena arena;
} MachineCode;

/* Disassembles the method that holds `place`. Among its native code versions, this prefers the
 * selected frame's, then any frame's, then any that was compiled. `current` is set only for the
 * selected frame. machine_code_deinit is safe after a failure too. */
MUST_CHECK bool machine_code_init(MachineCode *code, Session *session, Place place, Error *error);

/* The same for the code that holds an address. The process must stand still, if there is one. */
MUST_CHECK bool machine_code_init_at(MachineCode *code, Session *session, uint64_t address,
                                     Error *error);
void machine_code_deinit(MachineCode *code);

/* Null if the address is outside the code. */
const MachineLine *machine_code_line_at(const MachineCode *code, uint64_t address);

Place machine_line_place(const MachineCode *code, const MachineLine *line);

/* Whether the line comes from a different IL range than the line before it. */
static inline bool machine_line_starts_run(const MachineCode *code, const MachineLine *line)
{
    return line == code->lines.items || line->il.start != line[-1].il.start;
}
