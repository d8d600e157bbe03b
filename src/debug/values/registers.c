#include "debug/values/registers.h"

#include <inttypes.h>

#include "debug/code_kind/address.h"
#include "debug/session/session_private.h"
#include "target/registers.h"

static bool read_registers(const Frame *frame, Registers *registers)
{
    return target_frame_registers(frame->handle, frame->number || frame->native_call.is_made,
                                  registers);
}

static bool is_vector(const Register *each)
{
    return each->info->kind == REGISTER_VECTOR;
}

static Value value_of_register(const Register *each)
{
    return value_scalar(is_vector(each) ? ELEMENT_R8 : ELEMENT_I8, each->value);
}

void frame_list_registers(Session *session, const Frame *frame, Children *registers)
{
    CLEANUP(vector_deinit) Registers all = {0};
    if (read_registers(frame, &all))
        VECTOR_EACH (each, &all)
            VECTOR_PUSH(registers, (Child){each->info->name,
                                           arena_format(&session->arena, "$%s", each->info->name),
                                           .value = value_of_register(each)});
}

static void spell_meaning(Buffer *text, const Context *context, const Register *each)
{
    Value value = value_of_register(each);
    if (each->info->kind == REGISTER_FLAGS)
        architecture_spell_flags(session_architecture(context->session), text, each->value);
    else if (is_vector(each) || !address_name(text, context->session, each->value))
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
        const char *bits = is_vector(each)
                               ? arena_format(&session->arena, "0x%016" PRIx64 "%016" PRIx64,
                                              each->high, each->value)
                               : arena_format(&session->arena, "0x%" PRIx64, each->value);
        VECTOR_PUSH(texts, (RegisterText){each->info->name, bits,
                                          arena_string(&session->arena, buffer_span(&meaning)),
                                          is_vector(each)});
    }
}
