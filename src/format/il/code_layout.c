#include "format/il/code_layout.h"

#include "format/il/opcode.h"

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

void code_layout_add(CodeLayout *layout, uint32_t row, Span name, Span code)
{
    uint64_t places = mix(0, row), spelling = 0;
    Cursor cursor = cursor_over(code);
    Instruction instruction;
    Error undecodable;
    while (cursor_remaining(&cursor) && instruction_decode(&cursor, &instruction, &undecodable))
        places = mix(places, instruction.end);
    for (size_t i = 0; i < name.size; i++)
        spelling = mix(spelling, name.data[i]);
    CodeLayout method = {code.size ? places : 0, (uint32_t)spelling, (uint32_t)mix(spelling, row)};
    code_layout_merge(layout, &method);
}

void code_layout_merge(CodeLayout *layout, const CodeLayout *part)
{
    layout->places += part->places;
    layout->names += part->names;
    layout->placed_names += part->placed_names;
}

bool code_layout_fits(const CodeLayout *before, const CodeLayout *after)
{
    bool reordered = before->names == after->names && before->placed_names != after->placed_names;
    return before->places == after->places && !reordered;
}
