#include "format/il/code_layout.h"

#include "base/digest.h"
#include "format/il/opcode.h"

void code_layout_add(CodeLayout *layout, uint32_t row, Span name, const MethodBody *body)
{
    Span code = body ? body->code : (Span){0};
    uint64_t places = hash_number(0, row), spelling = 0;
    Cursor cursor = cursor_over(code);
    Instruction instruction;
    while (cursor_remaining(&cursor) && instruction_read(&cursor, &instruction))
        places = hash_number(places, instruction.end);
    for (size_t i = 0; i < name.size; i++)
        spelling = hash_number(spelling, name.data[i]);
    CodeLayout method = {code.size ? places : 0, (uint32_t)spelling,
                         (uint32_t)hash_number(spelling, row),
                         body && body->locals ? hash_number(hash_number(0, row), body->locals) : 0};
    code_layout_merge(layout, &method);
}

void code_layout_merge(CodeLayout *layout, const CodeLayout *part)
{
    layout->places += part->places;
    layout->names += part->names;
    layout->placed_names += part->placed_names;
    layout->locals += part->locals;
}

bool code_layout_fits(const CodeLayout *before, const CodeLayout *after)
{
    bool reordered = before->names == after->names && before->placed_names != after->placed_names;
    return before->places == after->places && !reordered;
}
