#include "text/asm/target.h"

#include "text/asm/link/linker.h"

static void add_assembly(FrameworkClues *clues, const Assembly *assembly)
{
    const uint16_t *version = assembly->version;
    framework_clues_add_assembly(clues, assembly->is.name,
                                 version_make(version[0], version[1], version[2]));
}

static void add_attributes(FrameworkClues *clues, const Extras *extras)
{
    LIST_EACH (attribute, &extras->attributes)
        if (attribute->constructor && !attribute->owner &&
            attribute_is(attribute, TARGET_FRAMEWORK_NAMESPACE "." TARGET_FRAMEWORK_ATTRIBUTE))
            framework_clues_add_attribute(clues, attribute->value);
}

FrameworkClues program_framework_clues(const Program *program)
{
    FrameworkClues clues = {0};
    LIST_EACH (reference, &program->assembly_refs)
        add_assembly(&clues, reference);
    if (program->assembly && program->assembly->is.extras)
        add_attributes(&clues, program->assembly->is.extras);
    return clues;
}
