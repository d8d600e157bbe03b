#include "arch/architecture.h"

#include "base/macros.h"

static const Architecture *const architectures[] = {&architecture_x64};

const Architecture *architecture_of_host(void)
{
    return &architecture_x64;
}

const Architecture *architecture_of_machine(uint16_t pe_machine)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i]->pe_machine == pe_machine)
            return architectures[i];
    return NULL;
}

const RegisterInfo *architecture_register(const Architecture *architecture, RegisterKind kind)
{
    const RegisterInfo *info = architecture->registers;
    while (info->kind != kind)
        info++;
    return info;
}

void architecture_spell_flags(const Architecture *architecture, Buffer *text, uint64_t flags)
{
    buffer_char(text, '[');
    for (size_t bit = 0; bit < COUNT_OF(architecture->flag_names); bit++)
        if (architecture->flag_names[bit] && flags >> bit & 1)
            buffer_format(text, " %s", architecture->flag_names[bit]);
    buffer_text(text, " ]");
}
