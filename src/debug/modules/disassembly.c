#include "debug/modules/disassembly.h"

#include "debug/modules/slots.h"
#include "text/dis/instruction.h"

bool disassembly_init(Disassembly *disassembly, Place place, Error *error)
{
    *disassembly = (Disassembly){0};
    CLEANUP(method_body_deinit) MethodBody body = {0};
    if (!place_body(place, &body, error))
        return FAIL_WITHIN(error, "cannot disassemble the method");
    CLEANUP(slots_deinit) Slots slots = {0};
    slots_init(&slots, place, &disassembly->arena);
    InstructionStyle style = {.names = {slots.arguments.items, slots.arguments.count,
                                        slots.locals.items, slots.locals.count}};
    const Metadata *metadata = debug_module_metadata(place.module);
    CLEANUP(speller_deinit) Speller speller = {0};
    speller_init(&speller, metadata);
    speller_enter(&speller, metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method),
                  place.method);

    CLEANUP(buffer_deinit) Buffer text = {0};
    for (Cursor code = cursor_over(body.code); cursor_remaining(&code); text.size = 0) {
        Instruction instruction;
        size_t offset = code.offset;
        if (!instruction_decode(&code, &instruction, error))
            return FAIL_WITHIN(error, "IL_%04zx", offset);
        spell_instruction(&speller, &text, &instruction, &style);
        Span kept = arena_copy(&disassembly->arena, buffer_span(&text));
        VECTOR_PUSH(&disassembly->lines,
                    (IlLine){instruction.offset, instruction.end, kept, instruction.info->mnemonic,
                             span_make(body.code.data + instruction.offset,
                                       instruction.end - instruction.offset)});
    }
    return true;
}

void disassembly_deinit(Disassembly *disassembly)
{
    vector_deinit(&disassembly->lines);
    arena_deinit(&disassembly->arena);
}
