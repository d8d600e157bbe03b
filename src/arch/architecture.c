#include "arch/architecture.h"

#include "base/macros.h"

static const Architecture *const architectures[] = {&architecture_x64, &architecture_arm64};

const Architecture *architecture_of_host(void)
{
    size_t own = 0;
    while (own + 1 < COUNT_OF(architectures) &&
           strcmp(architectures[own]->name, ILK_ARCHITECTURE) != 0)
        own++;
    return architectures[own];
}

const Architecture *architecture_of_machine(uint16_t pe_machine)
{
    for (size_t i = 0; i < COUNT_OF(architectures); i++)
        if (architectures[i]->pe_machine == pe_machine)
            return architectures[i];
    return NULL;
}

bool architecture_prepare_spelling(const Architecture *architecture, Error *error)
{
    return !architecture->prepare_spelling || architecture->prepare_spelling(error);
}

void address_namer_comment(const AddressNamer *namer, Buffer *text, uint64_t address, bool is_cell)
{
    size_t start = text->size;
    namer->name(namer->context, text, address, is_cell);
    if (text->size > start)
        buffer_insert(text, start, SPAN("  ; "));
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
