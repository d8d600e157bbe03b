#include "ngen/assembly.h"

#include "format/r2r/r2r.h"

static bool has_code(const Metadata *metadata)
{
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD))
        if (metadata_number(metadata, METHOD_RVA, method))
            return true;
    return false;
}

/* An AnyCPU assembly is marked as x86. One that only prefers 32 bits has both 32-bit flags. */
bool assembly_check_architecture(const Module *module, Span architecture, Error *error)
{
    const PeSettings *settings = &module->image.settings;
    uint32_t width = settings->cli_flags & (CLI_32_BIT_REQUIRED | CLI_32_BIT_PREFERRED);
    const char *own = image_target(&module->image).cpu;
    return (settings->machine == PE_MACHINE_I386 && width != CLI_32_BIT_REQUIRED) ||
           span_is(architecture, own) ||
           FAIL(error, "it is built for %s, not %.*s", own, SPAN_ARGS(architecture));
}

bool assembly_check_not_precompiled(const Module *module, Error *error)
{
    if (!module->image.ready_to_run_header.size)
        return true;
    CLEANUP(r2r_deinit) R2rImage image = {0};
    if (!r2r_init(&image, module->image.bytes, error) || !r2r_check(&image, error))
        return false;
    CLEANUP(buffer_deinit) Buffer version = {0};
    if (r2r_runtime_version(&image))
        buffer_format(&version, ".NET %u", r2r_runtime_version(&image));
    else
        buffer_format(&version, "ReadyToRun version %u.%u", image.major, image.minor);
    return FAIL(error, "it is already precompiled for %s on %s-%s, and no original is kept for it",
                buffer_string(&version), image.target.system, image.target.cpu);
}

bool assembly_check_compilable(const Module *module, Error *error)
{
    const Metadata *metadata = &module->metadata;
    if (!assembly_check_not_precompiled(module, error) ||
        !metadata_validate(metadata, metadata, error))
        return false;
    if (!metadata->rows[TABLE_ASSEMBLY])
        return FAIL(error, "it is a module with no manifest, not an assembly");
    if (metadata_find_attribute(metadata, token_make(TABLE_ASSEMBLY, 1),
                                "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute"))
        return FAIL(error, "it is a reference assembly, which never runs");
    if (!(module->image.settings.cli_flags & CLI_IL_ONLY))
        return FAIL(error, "it is a mixed-mode assembly, with native code of its own");
    return has_code(metadata) || FAIL(error, "it has no code");
}

bool assembly_wants_debuggable_code(const Module *module, const char **reason)
{
    uint32_t row = metadata_debuggable_attribute(&module->metadata);
    bool is_debuggable = metadata_disables_optimization(&module->metadata);
    *reason = is_debuggable ? "its DebuggableAttribute disables optimisation"
              : row         ? "its DebuggableAttribute allows optimisation"
                            : "it has no DebuggableAttribute";
    return is_debuggable;
}
