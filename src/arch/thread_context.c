#include "arch/thread_context.h"

#include <string.h>

#include "base/span.h"

void thread_context_init(ThreadContext *context, const Architecture *architecture,
                         bool with_vectors)
{
    const ContextLayout *layout = &architecture->context;
    *context = (ThreadContext){
        .size = layout->size,
        .parts = layout->integer_parts | (with_vectors ? layout->vector_parts : 0),
        .architecture = architecture,
    };
    store_u32(context->bytes + layout->parts_offset, context->parts);
}

static Register read_register(const ThreadContext *context, const RegisterInfo *info)
{
    const uint8_t *bytes = context->bytes + info->offset;
    return (Register){info, info->kind == REGISTER_FLAGS ? load_u32(bytes) : load_u64(bytes),
                      info->kind == REGISTER_VECTOR ? load_u64(bytes + sizeof(uint64_t)) : 0};
}

const uint8_t *thread_context_register(const ThreadContext *context, const char *name)
{
    const RegisterInfo *info = context->architecture->registers;
    while (strcmp(info->name, name) != 0)
        info++;
    return context->bytes + info->offset;
}

static uint64_t value_of_kind(const ThreadContext *context, RegisterKind kind)
{
    return read_register(context, architecture_register(context->architecture, kind)).value;
}

uint64_t thread_context_instruction(const ThreadContext *context)
{
    return value_of_kind(context, REGISTER_INSTRUCTION);
}

bool thread_context_is_single_stepping(const ThreadContext *context)
{
    return value_of_kind(context, REGISTER_FLAGS) & context->architecture->single_step_flag;
}

void thread_context_resume_in(ThreadContext *context, const ThreadContext *frame, uint64_t address)
{
    for (size_t i = 0; i < context->architecture->register_count; i++) {
        const RegisterInfo *info = &context->architecture->registers[i];
        if (info->kind == REGISTER_INTEGER)
            memcpy(context->bytes + info->offset, frame->bytes + info->offset, sizeof(uint64_t));
        else if (info->kind == REGISTER_INSTRUCTION)
            memcpy(context->bytes + info->offset, &address, sizeof address);
    }
}

void thread_context_list_registers(const ThreadContext *context, bool is_calling,
                                   Registers *registers)
{
    for (size_t i = 0; i < context->architecture->register_count; i++) {
        const RegisterInfo *info = &context->architecture->registers[i];
        if (!is_calling || info->survival == SURVIVES_CALLS ||
            (info->survival == SURVIVES_ON_WINDOWS && strcmp(ILK_SYSTEM, "win") == 0))
            VECTOR_PUSH(registers, read_register(context, info));
    }
}
