#include "debug/modules/disassembly.h"

#include "debug/modules/slots.h"
#include "text/dis/instruction.h"

static void replace_operand(Buffer *text, const DebugModule *module, const Instruction *instruction)
{
    if (!operand_is_token(instruction->info->operand))
        return;
    Span line = buffer_span(text), mnemonic = instruction->info->mnemonic;
    text->size = span_search(line, mnemonic) + mnemonic.size;
    while (span_at(line, text->size) == ' ')
        text->size++;
    Token token = (Token)instruction->operand;
    const char *operand = map_get_pointer(&module->operand_texts, MAP_KEY(token));
    buffer_text(text, operand ? operand : "?");
}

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
        if (place.module->is_dynamic_method)
            replace_operand(&text, place.module, &instruction);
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
