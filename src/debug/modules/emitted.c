#include "debug/modules/emitted.h"

#include "format/il/body.h"
#include "format/metadata/flags.h"
#include "format/metadata/signature.h"
#include "format/metadata/writer.h"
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

static void write_image(Span bodies, Span metadata, Buffer *image)
{
    Win32Resources no_resources = {0};
    CLEANUP(native_parts_deinit) NativeParts native = {0};
    ImageParts parts = {.settings = library_settings(),
                        .bulk = {[BULK_CODE] = bodies, [BULK_METADATA] = metadata},
                        .win32_resources = &no_resources,
                        .native = &native};
    image_write(&parts, image);
}

bool emitted_module_image(DebugModule *module, Target *target, Buffer *image, Error *error)
{
    CLEANUP(buffer_deinit) Buffer metadata = {0};
    if (!target_module_read_metadata(module->handle, &metadata))
        return FAIL(error, "the runtime does not give the metadata of an emitted module");
    if (!place_bodies(module, target, &metadata, error))
        return false;
    write_image(buffer_span(&module->bodies), buffer_span(&metadata), image);
    return true;
}

/* Each parameter's type is a TypeRef that has the type's whole text for a name. */
static uint32_t add_signature(Builder *builder, const LoneMethod *method)
{
    CLEANUP(buffer_deinit) Buffer signature = {0};
    buffer_u8(&signature, 0);
    buffer_compressed(&signature, (uint32_t)method->parameter_types.count);
    buffer_u8(&signature, ELEMENT_VOID);
    VECTOR_EACH (type, &method->parameter_types) {
        buffer_u8(&signature, ELEMENT_CLASS);
        Token reference = ADD_ROW(builder, TABLE_TYPE_REF, 0, builder_string(builder, *type), 0);
        buffer_compressed(&signature, coded_index_encode(CODED_TYPE_DEF_OR_REF, reference));
    }
    return builder_blob(builder, buffer_span(&signature));
}

bool lone_method_image(const LoneMethod *method, Buffer *image, Error *error)
{
    CLEANUP(builder_deinit) Builder builder = {0};
    CLEANUP(buffer_deinit) Buffer body = {0}, metadata = {0};
    PeSettings settings = library_settings();
    uint32_t address = image_code_rva(&settings, 0) +
                       (uint32_t)method_body_write(&(MethodBody){.code = method->code}, &body);
    uint32_t signature = add_signature(&builder, method);
    ADD_ROW(&builder, TABLE_MODULE, 0, builder_string(&builder, SPAN("DynamicMethod")),
            builder_guid(&builder, method->build), 0, 0);
    ADD_ROW(&builder, TABLE_TYPE_DEF, 0, builder_string(&builder, SPAN("<Module>")), 0, 0, 1, 1);
    ADD_ROW(&builder, TABLE_METHOD, address, 0, METHOD_STATIC,
            builder_string(&builder, method->name), signature, 1);
    MetadataStyle style = metadata_default_style(builder.rows, false);
    if (!metadata_write(&(MetadataParts){&builder, &style, .version = SPAN("v4.0.30319")},
                        &metadata, error))
        return false;
    write_image(buffer_span(&body), buffer_span(&metadata), image);
    return true;
}
