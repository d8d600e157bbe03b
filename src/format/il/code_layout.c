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
    CodeLayout method = {code.size ? places : 0,
                         (uint32_t)spelling,
                         (uint32_t)spelling * row,
                         (uint32_t)hash_number(spelling, row),
                         1,
                         body && body->locals ? hash_number(hash_number(0, row), body->locals) : 0};
    code_layout_merge(layout, &method);
}

void code_layout_merge(CodeLayout *layout, const CodeLayout *part)
{
    layout->places += part->places;
    layout->names += part->names;
    layout->names_by_row += part->names_by_row;
    layout->methods += part->methods;
    layout->placed_names += part->placed_names;
    layout->locals += part->locals;
}

/* Renaming the method of one row changes the second sum by that row times the change of the first.
 * Any further change could be a method that has taken the row of one with the same shape. */
bool code_layout_fits(const CodeLayout *before, const CodeLayout *after)
{
    uint32_t change = after->names - before->names, row = after->methods;
    while (row && change * row != after->names_by_row - before->names_by_row)
        row--;
    return before->places == after->places && (row || !after->methods);
}

bool code_layout_fits_format_1(const CodeLayout *before, const CodeLayout *after)
{
    return before->places == after->places && before->placed_names == after->placed_names;
}
