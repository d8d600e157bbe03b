#include "format/metadata/module.h"

#include "format/metadata/flags.h"

bool module_init(Module *module, const char *path, Error *error)
{
    return module_init_in(module, NULL, path, error);
}

bool module_init_in(Module *module, const MemoryFiles *memory, const char *path, Error *error)
{
    *module = (Module){.path = path, .memory = memory};
    return mapped_file_init_input_in(&module->file, memory, path, error) &&
           (module_read(module, module->file.bytes, error) || FAIL_WITHIN(error, "%s", path));
}

bool module_read(Module *module, Span bytes, Error *error)
{
    if (!image_init(&module->image, bytes, error))
        return false;
    module->debug = debug_directory_read(&module->image);
    return metadata_init(&module->metadata, module->image.metadata, error);
}

void module_deinit(Module *module)
{
    metadata_deinit(&module->metadata);
    mapped_file_deinit(&module->file);
}

Span module_body_bytes(const Module *module, uint32_t method)
{
    uint32_t rva = metadata_number(&module->metadata, METHOD_RVA, method);
    return rva ? image_from_rva(&module->image, rva) : (Span){0};
}

bool module_has_native_methods(const Module *module)
{
    const Metadata *metadata = &module->metadata;
    if (module->image.settings.cli_flags & CLI_IL_ONLY)
        return false;
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        uint32_t kind = metadata_number(metadata, METHOD_IMPL_FLAGS, method) & IMPL_CODE_TYPE_MASK;
        if (kind == IMPL_NATIVE && metadata_number(metadata, METHOD_RVA, method))
            return true;
    }
    return false;
}

Span module_stored_resource(const Module *module, uint32_t resource)
{
    Cursor area = cursor_at(module->image.managed_resources,
                            metadata_number(&module->metadata, MANIFEST_RESOURCE_OFFSET, resource));
    Cursor size = area;
    return cursor_span(&area, sizeof(uint32_t) + (uint64_t)cursor_u32(&size));
}

Span metadata_call_signature(const Metadata *metadata, Token token)
{
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(token));
    switch (token_table(token)) {
    case TABLE_METHOD:
        return metadata_blob(metadata, METHOD_SIGNATURE, token_row(token));
    case TABLE_MEMBER_REF:
        return metadata_blob(metadata, MEMBER_REF_SIGNATURE, token_row(token));
    case TABLE_STAND_ALONE_SIG:
        return metadata_blob(metadata, STAND_ALONE_SIG_SIGNATURE, token_row(token));
    default:
        return (Span){0};
    }
}

uint32_t metadata_parameter(const Metadata *metadata, uint32_t method, uint32_t sequence)
{
    Rows rows = metadata_list(metadata, METHOD_PARAMS, method);
    uint32_t first = metadata_number(metadata, PARAM_SEQUENCE, rows_at(rows, 0));
    uint32_t likely = rows_at(rows, sequence - first);
    if (likely && metadata_number(metadata, PARAM_SEQUENCE, likely) == sequence)
        return likely;
    ROWS_EACH (row, rows)
        if (metadata_number(metadata, PARAM_SEQUENCE, row) == sequence)
            return row;
    return 0;
}

bool metadata_type_is(const Metadata *metadata, Token type, const char *space, const char *name)
{
    bool defined = token_table(type) == TABLE_TYPE_DEF;
    uint32_t row = defined || token_table(type) == TABLE_TYPE_REF ? token_row(type) : 0;
    return span_is(metadata_string(metadata, defined ? TYPE_DEF_NAME : TYPE_REF_NAME, row), name) &&
           span_is(
               metadata_string(metadata, defined ? TYPE_DEF_NAMESPACE : TYPE_REF_NAMESPACE, row),
               space);
}

Token metadata_method_owner(const Metadata *metadata, Token method)
{
    if (token_table(method) == TABLE_MEMBER_REF)
        return metadata_token(metadata, MEMBER_REF_PARENT, token_row(method));
    return token_make(TABLE_TYPE_DEF,
                      metadata_list_owner(metadata, TYPE_DEF_METHODS, token_row(method)));
}

Token metadata_attribute_type(const Metadata *metadata, uint32_t attribute)
{
    return metadata_method_owner(metadata,
                                 metadata_token(metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, attribute));
}

uint32_t metadata_find_attribute(const Metadata *metadata, Token owner, const char *space,
                                 const char *name)
{
    if (owner)
        ROWS_EACH (row, metadata_find(metadata, CUSTOM_ATTRIBUTE_PARENT, owner))
            if (metadata_type_is(metadata, metadata_attribute_type(metadata, row), space, name))
                return row;
    return 0;
}

uint32_t metadata_debuggable_attribute(const Metadata *metadata)
{
    return metadata_find_attribute(metadata, token_make(TABLE_ASSEMBLY, 1), "System.Diagnostics",
                                   "DebuggableAttribute");
}

/* With either DebuggableAttribute constructor, the first argument byte enables JIT tracking and the
 * second disables optimisation. The runtime honours the second only if the first is set. */
bool metadata_disables_optimization(const Metadata *metadata)
{
    Span value =
        metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, metadata_debuggable_attribute(metadata));
    return span_at(value, 2) & 1 && span_at(value, 3);
}

bool metadata_is_reference_assembly(const Metadata *metadata)
{
    uint32_t flags = metadata_number(metadata, ASSEMBLY_FLAGS, 1);
    return (flags & ASSEMBLY_PLATFORM_MASK) == ASSEMBLY_NO_PLATFORM ||
           metadata_find_attribute(metadata, token_make(TABLE_ASSEMBLY, 1),
                                   "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute");
}
