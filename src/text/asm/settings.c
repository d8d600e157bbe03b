#include "text/asm/settings.h"

#include "base/path.h"
#include "format/metadata/flags.h"
#include "os/real_path.h"

/* Stands in the GUID heap until the image's hash is known. */
static const Guid mvid_placeholder = {{1}};

static void apply_key(Linker *linker, const StrongNameKey *key)
{
    Program *program = linker->program;
    if (!program->assembly) {
        LINK_ERROR(linker, NULL, "only an assembly can be signed, and the text has no `.assembly`");
        return;
    }
    CLEANUP(buffer_deinit) Buffer public_key = {0};
    strong_name_public_key(key, &public_key);
    Span declared = program->assembly->public_key;
    if (program->has_fingerprint && declared.size &&
        !span_equal(declared, buffer_span(&public_key)))
        LINK_WARNING(linker, NULL,
                     "the key is not the one that the assembly had, so its public key token "
                     "changes, and references to it may no longer bind");
    program->assembly->public_key = arena_copy(&linker->arena, buffer_span(&public_key));
    program->assembly->is.flags |= ASSEMBLY_HAS_PUBLIC_KEY;
    program->settings.strong_name_size = (uint32_t)key->modulus.size;
    program->has_strong_name_size = true;
    if (strong_name_key_can_sign(key))
        program->settings.cli_flags |= CLI_STRONG_NAME_SIGNED;
}

static uint64_t setting_or(Setting setting, uint64_t written)
{
    return setting.given ? setting.value : written;
}

static void apply_image_options(PeSettings *settings, const ImageOptions *options)
{
    settings->subsystem = (uint16_t)setting_or(options->subsystem, settings->subsystem);
    settings->cli_flags = (uint32_t)setting_or(options->cli_flags, settings->cli_flags);
    settings->file_alignment =
        (uint32_t)setting_or(options->file_alignment, settings->file_alignment);
    settings->image_base = setting_or(options->image_base, settings->image_base);
    settings->stack_reserve = setting_or(options->stack_reserve, settings->stack_reserve);
    if (options->subsystem_version.given) {
        settings->subsystem_major = (uint16_t)(options->subsystem_version.value >> 16);
        settings->subsystem_minor = (uint16_t)options->subsystem_version.value;
    }
    if (options->machine) {
        settings->machine = options->machine;
        settings->is_64_bit = options->is_64_bit;
        settings->characteristics |= PE_LARGE_ADDRESS_AWARE;
    }
    settings->dll_characteristics |= options->dll_characteristics;
    settings->cli_flags |= options->prefers_32_bit ? CLI_32_BIT_REQUIRED | CLI_32_BIT_PREFERRED : 0;
    settings->characteristics |= options->without_relocations ? PE_RELOCATIONS_STRIPPED : 0;
}

static bool has_entry_point(const Program *program)
{
    VECTOR_EACH (method, &program->methods)
        if ((*method)->entry_point)
            return true;
    LIST_EACH (file, &program->files)
        if (file->is_entry_point)
            return true;
    return false;
}

static void settle_kind(Linker *linker, ImageKind kind)
{
    Program *program = linker->program;
    bool runs = has_entry_point(program);
    if (kind == IMAGE_PROGRAM && !runs)
        LINK_ERROR(linker, NULL, "a program needs an `.entrypoint`; use -DLL for a library");
    if (runs && !program->assembly && !program->has_format_note)
        LINK_WARNING(
            linker, NULL,
            "the text has no `.assembly NAME {}`, so the runtime will not load the result");
    if (kind == IMAGE_PROGRAM)
        program->settings.characteristics &= (uint16_t)~PE_DLL;
    else if (kind == IMAGE_LIBRARY || (!program->has_characteristics && !runs))
        program->settings.characteristics |= PE_DLL;
}

static void fit_addresses(Linker *linker, PeSettings *settings)
{
    if (settings->is_64_bit || MAXIMUM(settings->image_base, settings->stack_reserve) <= UINT32_MAX)
        return;
    LINK_WARNING(linker, NULL,
                 "`.imagebase` or `.stackreserve` is too large for a 32-bit image, so the usual "
                 "values are used");
    settings->image_base = PE_DEFAULT_SETTINGS.image_base;
    settings->stack_reserve = PE_DEFAULT_SETTINGS.stack_reserve;
}

static void apply_metadata_options(Linker *linker, const ImageOptions *options)
{
    Program *program = linker->program;
    if (options->assembly_name && program->assembly)
        program->assembly->is.name = span_of(options->assembly_name);
    if (options->metadata_version)
        program->metadata_version = span_of(options->metadata_version);
    if (options->win32_resources)
        program->win32_resources =
            (Content){.file = span_of(path_absolute(&linker->arena, options->win32_resources))};
    program->reproducible |= options->reproducible;
    linker->tables.has_deleted_rows = program->has_deleted_rows;
    linker->tables.version = (uint32_t)options->table_version.value;
}

/* References and settings alone make nothing that a program could use. */
static bool defines_nothing(const Program *program)
{
    const Class *global = program_global_class(program);
    return !program->assembly && !program->module.name.data && !global->next &&
           !global->methods.count && !global->fields.count && !program->resources.count;
}

void settle_program(Linker *linker, const StrongNameKey *key)
{
    Program *program = linker->program;
    const ImageOptions *options = &linker->options->image;
    if (defines_nothing(program) && !linker->options->extension.names_the_assembly)
        LINK_ERROR(linker, NULL,
                   "the text defines nothing: it has no `.assembly`, `.module`, "
                   "`.class`, `.method` or `.field`");
    if (!program->module.name.data)
        program->module.name = path_name(span_of(linker->options->output));
    if (!program->has_mvid)
        program->mvid = mvid_placeholder;
    apply_metadata_options(linker, options);
    apply_image_options(&program->settings, options);
    settle_kind(linker, options->kind);
    fit_addresses(linker, &program->settings);
    if (key)
        apply_key(linker, key);
    if (!program->has_strong_name_size && program->assembly && program->assembly->public_key.size)
        program->settings.strong_name_size = strong_name_size(program->assembly->public_key);
}
