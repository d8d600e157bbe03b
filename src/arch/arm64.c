/* The table for Arm64. The encodings are those of the Arm Architecture Reference Manual, part C4.
 */
#include "arch/capstone.h"
#include "arch/result.h"
#include "base/macros.h"
#include "format/pe/format.h"

enum {
    WIDTH = 4,
    PAGE_BITS = 12,
};

/* The bits that make an instruction one of a kind. */
typedef struct BitPattern {
    uint32_t mask, value;
} BitPattern;

static const BitPattern ADRP = {0x9F000000, 0x90000000}, ADD = {0xFFC00000, 0x91000000},
                        LDR = {0xFFC00000, 0xF9400000}, MOVZ = {0xFF800000, 0xD2800000},
                        MOVK = {0xFF800000, 0xF2800000}, BL = {0xFC000000, 0x94000000},
                        BR = {0xFFFFFC1F, 0xD61F0000}, BLR = {0xFFFFFC1F, 0xD63F0000};

static bool is(uint32_t instruction, BitPattern encoding)
{
    return (instruction & encoding.mask) == encoding.value;
}

static uint32_t field(uint32_t instruction, unsigned lowest, unsigned bits)
{
    return instruction >> lowest & ((1U << bits) - 1);
}

static int64_t signed_field(uint32_t instruction, unsigned lowest, unsigned bits)
{
    return (int64_t)field(instruction, lowest, bits) -
           ((int64_t)field(instruction, lowest + bits - 1, 1) << bits);
}

static uint32_t destination(uint32_t instruction)
{
    return field(instruction, 0, 5);
}

static uint32_t source(uint32_t instruction)
{
    return field(instruction, 5, 5);
}

/* Zero, which is no instruction, outside the code. */
static uint32_t instruction_at(Span code, uint64_t offset)
{
    return offset < code.size && code.size - offset >= WIDTH ? load_u32(code.data + offset) : 0;
}

/* For b and bl, b.cond, cbz and cbnz, and tbz and tbnz. */
static bool find_branch(uint32_t instruction, int64_t *distance)
{
    static const struct {
        BitPattern encoding;
        unsigned lowest, bits;
    } branches[] = {{{0x7C000000, 0x14000000}, 0, 26},
                    {{0xFF000000, 0x54000000}, 5, 19},
                    {{0x7E000000, 0x34000000}, 5, 19},
                    {{0x7E000000, 0x36000000}, 5, 14}};
    for (size_t i = 0; i < COUNT_OF(branches); i++)
        if (is(instruction, branches[i].encoding)) {
            *distance = signed_field(instruction, branches[i].lowest, branches[i].bits) * WIDTH;
            return true;
        }
    return false;
}

/* An address takes several instructions. These two find one that is complete at `offset`. */

/* Precompiled code has `adrp` for the page, and then `add` or `ldr` for the rest. */
static bool find_paged_address(Span code, uint64_t address, uint32_t offset, uint64_t *found)
{
    uint32_t page = instruction_at(code, (uint64_t)offset - WIDTH),
             rest = instruction_at(code, offset);
    if (!is(page, ADRP) || !(is(rest, ADD) || is(rest, LDR)) || source(rest) != destination(page))
        return false;
    uint64_t pages = (uint64_t)signed_field(page, 5, 19) << 2 | field(page, 29, 2);
    *found = ((((address + offset - WIDTH) >> PAGE_BITS) + pages) << PAGE_BITS) +
             field(rest, 10, 12) * (is(rest, LDR) ? sizeof(uint64_t) : 1);
    return true;
}

static bool continues_constant(uint32_t instruction, uint32_t other)
{
    return is(instruction, MOVK) && destination(instruction) == destination(other);
}

/* The JIT's code has `movz` for the first 16 bits, and `movk` for each further part. */
static bool find_built_address(Span code, uint32_t offset, uint64_t *found)
{
    uint32_t last = instruction_at(code, offset);
    if (!is(last, MOVK) || continues_constant(instruction_at(code, offset + WIDTH), last))
        return false;
    *found = 0;
    for (uint64_t at = offset; offset - at < (uint64_t)4 * WIDTH; at -= WIDTH) {
        uint32_t part = instruction_at(code, at);
        *found |= (uint64_t)field(part, 5, 16) << 16 * field(part, 21, 2);
        if (!continues_constant(part, last))
            return is(part, MOVZ) && destination(part) == destination(last);
    }
    return false;
}

static void name_built_address(Buffer *text, Span code, uint64_t address, uint32_t offset,
                               const AddressNamer *namer)
{
    uint32_t own = instruction_at(code, offset), next = instruction_at(code, offset + WIDTH);
    bool is_cell = is(own, LDR) || (is(next, LDR) && source(next) == destination(own));
    uint64_t found;
    if (find_paged_address(code, address, offset, &found) ||
        find_built_address(code, offset, &found))
        address_namer_comment(namer, text, found, is_cell);
}

/* A branch's target is its last operand. */
static void name_branch(Buffer *text, Span code, uint64_t address, uint64_t target,
                        const AddressNamer *namer)
{
    if (target >= code.size) {
        address_namer_comment(namer, text, address + target, false);
        return;
    }
    text->size = span_find_last(buffer_span(text), ' ');
    buffer_format(text, " <+%u>", (unsigned)target);
}

static uint32_t spell_instruction(Buffer *text, Span code, uint64_t address, uint32_t offset,
                                  const AddressNamer *namer)
{
    if (code.size - offset < WIDTH) {
        buffer_format(text, ".byte 0x%02x", span_at(code, offset));
        return 1;
    }
    uint32_t instruction = instruction_at(code, offset);
    int64_t distance;
    if (!capstone_spell(text, instruction, address + offset))
        buffer_format(text, ".inst 0x%08x", instruction);
    else if (find_branch(instruction, &distance))
        name_branch(text, code, address, offset + (uint64_t)distance, namer);
    else
        name_built_address(text, code, address, offset, namer);
    return WIDTH;
}

static bool is_call(uint32_t instruction)
{
    return is(instruction, BL) || is(instruction, BLR);
}

static uint32_t measure_instruction(Span code, uint32_t offset, MachineFlow *flow)
{
    uint32_t instruction = instruction_at(code, offset);
    int64_t distance;
    bool may_jump_back =
        is(instruction, BR) || (find_branch(instruction, &distance) && distance <= 0);
    *flow = is_call(instruction) ? MACHINE_CALLS
            : may_jump_back      ? MACHINE_MAY_JUMP_BACK
                                 : MACHINE_GOES_ON;
    return WIDTH;
}

/* The callee need not preserve x8, so this reads the last instruction before the call that set it.
 * A buffer in the caller's frame has `add x8, fp, #offset`. */
bool arm64_find_result_buffer(const AfterCall *call, uint64_t *address)
{
    enum {
        RESULT_REGISTER = 8,
        FRAME_POINTER = 29,
    };
    int64_t distance;
    for (uint64_t at = call->code.size - (uint64_t)2 * WIDTH; at < call->code.size; at -= WIDTH) {
        uint32_t instruction = instruction_at(call->code, at);
        if (is_call(instruction) || find_branch(instruction, &distance))
            return false;
        if (destination(instruction) != RESULT_REGISTER)
            continue;
        *address =
            load_u64(thread_context_register(call->context, "fp")) + field(instruction, 10, 12);
        return is(instruction, ADD) && source(instruction) == FRAME_POINTER;
    }
    return false;
}

/* The runtime's CONTEXT, which is that of Windows. */
enum {
    CONTEXT_SIZE = 912,
    CONTEXT_FLAGS_OFFSET = 0,
    CPSR_OFFSET = 4,
    X0_OFFSET = 8, /* Up to x30, and then sp and pc. */
    V0_OFFSET = 272,

    CONTEXT_CONTROL = 0x400001,
    CONTEXT_INTEGER = 0x400002,
    CONTEXT_FLOATING_POINT = 0x400004,
};

_Static_assert((int)CONTEXT_SIZE <= (int)LARGEST_CONTEXT_SIZE, "a ThreadContext must hold it");

#define X(number, survival) "x" #number, REGISTER_INTEGER, X0_OFFSET + 8 * (number), survival
#define V(number) "v" #number, REGISTER_VECTOR, V0_OFFSET + 16 * (number), LOST_IN_CALLS

/* In gdb's order, with the JIT's names for x29 and x30. */
static const RegisterInfo registers[] = {
    {X(0, LOST_IN_CALLS)},
    {X(1, LOST_IN_CALLS)},
    {X(2, LOST_IN_CALLS)},
    {X(3, LOST_IN_CALLS)},
    {X(4, LOST_IN_CALLS)},
    {X(5, LOST_IN_CALLS)},
    {X(6, LOST_IN_CALLS)},
    {X(7, LOST_IN_CALLS)},
    {X(8, LOST_IN_CALLS)},
    {X(9, LOST_IN_CALLS)},
    {X(10, LOST_IN_CALLS)},
    {X(11, LOST_IN_CALLS)},
    {X(12, LOST_IN_CALLS)},
    {X(13, LOST_IN_CALLS)},
    {X(14, LOST_IN_CALLS)},
    {X(15, LOST_IN_CALLS)},
    {X(16, LOST_IN_CALLS)},
    {X(17, LOST_IN_CALLS)},
    {X(18, LOST_IN_CALLS)},
    {X(19, SURVIVES_CALLS)},
    {X(20, SURVIVES_CALLS)},
    {X(21, SURVIVES_CALLS)},
    {X(22, SURVIVES_CALLS)},
    {X(23, SURVIVES_CALLS)},
    {X(24, SURVIVES_CALLS)},
    {X(25, SURVIVES_CALLS)},
    {X(26, SURVIVES_CALLS)},
    {X(27, SURVIVES_CALLS)},
    {X(28, SURVIVES_CALLS)},
    {"fp", REGISTER_INTEGER, X0_OFFSET + 8 * 29, SURVIVES_CALLS},
    {"lr", REGISTER_INTEGER, X0_OFFSET + 8 * 30, LOST_IN_CALLS},
    {"sp", REGISTER_INTEGER, X0_OFFSET + 8 * 31, SURVIVES_CALLS},
    {"pc", REGISTER_INSTRUCTION, X0_OFFSET + 8 * 32, SURVIVES_CALLS},
    {"cpsr", REGISTER_FLAGS, CPSR_OFFSET, LOST_IN_CALLS},
    {V(0)},
    {V(1)},
    {V(2)},
    {V(3)},
    {V(4)},
    {V(5)},
    {V(6)},
    {V(7)},
    {V(8)},
    {V(9)},
    {V(10)},
    {V(11)},
    {V(12)},
    {V(13)},
    {V(14)},
    {V(15)},
    {V(16)},
    {V(17)},
    {V(18)},
    {V(19)},
    {V(20)},
    {V(21)},
    {V(22)},
    {V(23)},
    {V(24)},
    {V(25)},
    {V(26)},
    {V(27)},
    {V(28)},
    {V(29)},
    {V(30)},
    {V(31)},
};

const Architecture architecture_arm64 = {
    .name = "arm64",
    .pe_machine = PE_MACHINE_ARM64,
    .registers = registers,
    .register_count = COUNT_OF(registers),
    .stack_pointer = "sp",
    .has_link_register = true,
    .flag_names = {[28] = "V", "C", "Z", "N"},
    .single_step_flag = 1 << 21,
    .context = {CONTEXT_SIZE, CONTEXT_FLAGS_OFFSET, CONTEXT_CONTROL | CONTEXT_INTEGER,
                CONTEXT_FLOATING_POINT},
    .prepare_spelling = capstone_load,
    .spell_instruction = spell_instruction,
    .measure_instruction = measure_instruction,
    .find_result = result_find_arm64,
};
