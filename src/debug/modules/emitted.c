#include "debug/modules/emitted.h"

#include "format/il/body.h"
#include "format/pe/writer.h"

static PeSettings library_settings(void)
{
    PeSettings settings = PE_DEFAULT_SETTINGS;
    settings.characteristics |= PE_DLL;
    return settings;
}

/* Zero for a method that has no body, or whose type is not finished yet. */
static uint32_t add_body(DebugModule *module, Target *target, uint32_t method)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (!target_module_read_body(target, module->handle, token_make(TABLE_METHOD, method),
                                 &bytes) ||
        !method_body_read(&body, buffer_span(&bytes), &ignored))
        return 0;
    PeSettings settings = library_settings();
    return image_code_rva(&settings, 0) + (uint32_t)method_body_write(&body, &module->bodies);
}

/* The bytes are our own copy, so their cells can be written. */
static bool place_bodies(DebugModule *module, Target *target, Buffer *bytes, Error *error)
{
    CLEANUP(metadata_deinit) Metadata metadata = {0};
    if (!metadata_init(&metadata, buffer_span(bytes), error))
        return false;
    ROWS_EACH (method, metadata_all(&metadata, TABLE_METHOD)) {
        if (module->body_addresses.count < method)
            VECTOR_PUSH(&module->body_addresses, 0);
        uint32_t *address = &module->body_addresses.items[method - 1];
        if (!*address)
            *address = add_body(module, target, method);
        metadata_store_u32(&metadata, bytes, METHOD_RVA, method, *address);
    }
    return true;
}

bool emitted_module_image(DebugModule *module, Target *target, Buffer *image, Error *error)
{
    CLEANUP(buffer_deinit) Buffer metadata = {0};
    if (!target_module_read_metadata(module->handle, &metadata))
        return FAIL(error, "the runtime does not give the metadata of an emitted module");
    if (!place_bodies(module, target, &metadata, error))
        return false;
    Win32Resources no_resources = {0};
    CLEANUP(native_parts_deinit) NativeParts native = {0};
    ImageParts parts = {
        .settings = library_settings(),
        .bulk =
            {[BULK_CODE] = buffer_span(&module->bodies), [BULK_METADATA] = buffer_span(&metadata)},
        .win32_resources = &no_resources,
        .native = &native};
    image_write(&parts, image);
    return true;
}
