#include "target/cordebug/registers.h"

#include "target/cordebug/process_private.h"

/* In gdb's order, with their places in the context. */
static const struct {
    const char *name;
    uint8_t number;
    bool survives_calls;
} integers[] = {
    {"rax", 0, false}, {"rbx", 3, true},  {"rcx", 1, false},  {"rdx", 2, false},
    {"rsi", 6, false}, {"rdi", 7, false}, {"rbp", 5, true},   {"rsp", 4, true},
    {"r8", 8, false},  {"r9", 9, false},  {"r10", 10, false}, {"r11", 11, false},
    {"r12", 12, true}, {"r13", 13, true}, {"r14", 14, true},  {"r15", 15, true},
};

static const char *const vectors[] = {"xmm0",  "xmm1",  "xmm2",  "xmm3", "xmm4",  "xmm5",
                                      "xmm6",  "xmm7",  "xmm8",  "xmm9", "xmm10", "xmm11",
                                      "xmm12", "xmm13", "xmm14", "xmm15"};

bool clr_frame_registers(const ClrFrame *frame, bool is_calling, Registers *registers)
{
    ThreadContext context = {0};
    if (!frame_context(frame, CONTEXT_CONTROL_AND_INTEGERS | CONTEXT_VECTORS, &context))
        return false;
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        if (!is_calling || integers[i].survives_calls)
            VECTOR_PUSH(registers, (Register){integers[i].name,
                                              .value = context.registers[integers[i].number]});
    VECTOR_PUSH(registers, (Register){"rip", .value = context.instruction});
    if (is_calling)
        return true;
    VECTOR_PUSH(registers, (Register){"eflags", .value = context.flags});
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        VECTOR_PUSH(registers,
                    (Register){vectors[i], context.vectors[i][0], context.vectors[i][1], true});
    return true;
}
