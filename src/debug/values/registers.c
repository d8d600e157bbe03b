#include "debug/values/registers.h"

#include <inttypes.h>

#include "debug/code_kind/address.h"
#include "target/cordebug/registers.h"

static bool read_registers(const Frame *frame, Registers *registers)
{
    return clr_frame_registers(frame->handle, frame->number || frame->native_call.is_made,
                               registers);
}

static Value value_of_register(const Register *each)
{
    return value_scalar(each->is_vector ? ELEMENT_R8 : ELEMENT_I8, each->value);
}

void frame_list_registers(Session *session, const Frame *frame, Children *registers)
{
    CLEANUP(vector_deinit) Registers all = {0};
    if (read_registers(frame, &all))
        VECTOR_EACH (each, &all)
            VECTOR_PUSH(registers,
                        (Child){each->name, arena_format(&session->arena, "$%s", each->name),
                                .value = value_of_register(each)});
}

static void spell_flags(Buffer *text, uint64_t flags)
{
    static const char *const names[] = {"CF", [2] = "PF",  [4] = "AF", [6] = "ZF",
                                        "SF", [10] = "DF", "OF"};
    buffer_char(text, '[');
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (names[bit] && flags >> bit & 1)
            buffer_format(text, " %s", names[bit]);
    buffer_text(text, " ]");
}

static void spell_meaning(Buffer *text, const Context *context, const Register *each)
{
    Value value = value_of_register(each);
    if (strcmp(each->name, "eflags") == 0)
        spell_flags(text, each->value);
    else if (each->is_vector || !address_name(text, context->session, each->value))
        value_spell(context, text, &value, (ValueStyle){.detail = DETAIL_BRIEF});
}

void frame_spell_registers(Session *session, const Frame *frame, RegisterTexts *texts)
{
    CLEANUP(vector_deinit) Registers all = {0};
    Context context = context_of_frame(session, frame);
    if (!read_registers(frame, &all))
        return;
    VECTOR_EACH (each, &all) {
        CLEANUP(buffer_deinit) Buffer meaning = {0};
        spell_meaning(&meaning, &context, each);
        const char *bits = each->is_vector
                               ? arena_format(&session->arena, "0x%016" PRIx64 "%016" PRIx64,
                                              each->high, each->value)
                               : arena_format(&session->arena, "0x%" PRIx64, each->value);
        VECTOR_PUSH(texts, (RegisterText){each->name, bits,
                                          arena_string(&session->arena, buffer_span(&meaning)),
                                          each->is_vector});
    }
}
