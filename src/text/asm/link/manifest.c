/* The module, the assembly, and what they import and export. */
#include "format/metadata/serialised.h"
#include "text/asm/link/linker.h"

enum {
    RESOURCE_ALIGNMENT = 8
};

void note_entry_point(Linker *linker, Token token, TextPlace place)
{
    if (linker->entry_point)
        LINK_ERROR(linker, place, "the text has another `.entrypoint`, and can have only one");
    linker->entry_point = token;
}

static void add_debuggable_attribute(Linker *linker, Token assembly)
{
    Builder *tables = &linker->tables;
    Token type = core_type_token(linker, DEBUGGABLE_ATTRIBUTE, NULL);
    Token modes = core_type_token(linker, DEBUGGABLE_ATTRIBUTE "/DebuggingModes", NULL);
    CLEANUP(buffer_deinit) Buffer signature = {0}, value = {0};
    buffer_add(&signature,
               span_make((uint8_t[]){SIGNATURE_HAS_THIS, 1, ELEMENT_VOID, ELEMENT_VALUE_TYPE}, 4));
    buffer_compressed(&signature, coded_index_encode(CODED_TYPE_DEF_OR_REF, modes));
    Token constructor =
        (Token)member_entry(linker, type, SPAN(".ctor"), buffer_span(&signature))->value;
    if (!constructor)
        constructor =
            SHARE_ROW(tables, TABLE_MEMBER_REF, type, builder_string(tables, SPAN(".ctor")),
                      builder_blob(tables, buffer_span(&signature)));

    buffer_u16(&value, SERIALISED_PROLOGUE);
    buffer_u32(&value, linker->options->debug);
    buffer_u16(&value, 0); /* No named arguments. */
    ADD_ROW(tables, TABLE_CUSTOM_ATTRIBUTE, assembly, constructor,
            builder_blob(tables, buffer_span(&value)));
}

static void link_assembly(Linker *linker, Assembly *assembly)
{
    Builder *tables = &linker->tables;
    const uint16_t *version = assembly->version;
    uint32_t name = builder_string(tables, assembly->is.name);
    assembly->is.token = ADD_ROW(tables, TABLE_ASSEMBLY, assembly->hash_algorithm, version[0],
                                 version[1], version[2], version[3], final_flags(&assembly->is, 0),
                                 builder_blob(tables, assembly->public_key), name,
                                 builder_string(tables, assembly->culture));
    link_extras(linker, &assembly->is);
    if (linker->options->debug)
        add_debuggable_attribute(linker, assembly->is.token);
}

static void link_file(Linker *linker, ManifestEntry *file)
{
    Builder *tables = &linker->tables;
    file->is.token =
        ADD_ROW(tables, TABLE_FILE, final_flags(&file->is, 0),
                builder_string(tables, file->is.name), builder_blob(tables, file->content.bytes));
    if (file->is_entry_point)
        note_entry_point(linker, file->is.token, file->is.place);
    link_extras(linker, &file->is);
}

static bool is_exported_as(const ManifestEntry *type, const Reference *path)
{
    const Reference *outer = type->kept_in == TABLE_EXPORTED_TYPE ? type->keeper : NULL;
    return span_equal(type->is.name, path->name) && outer == path->parent;
}

static Token resolve_keeper(Linker *linker, const ManifestEntry *entry)
{
    if (!entry->keeper || entry->kept_in == TABLE_ASSEMBLY_REF)
        return resolve(linker, entry->keeper);
    bool in_file = entry->kept_in == TABLE_FILE;
    LIST_EACH (other, in_file ? &linker->program->files : &linker->program->exported_types)
        if (in_file ? span_equal(other->is.name, entry->keeper->name)
                    : is_exported_as(other, entry->keeper))
            return other->is.token;
    LINK_ERROR(linker, entry->is.place, "there is no `%s %.*s`",
               in_file ? ".file" : ".class extern", SPAN_ARGS(entry->keeper->name));
    return 0;
}

static void link_exported_types(Linker *linker)
{
    uint32_t row = 0;
    LIST_EACH (type, &linker->program->exported_types)
        type->is.token = token_make(TABLE_EXPORTED_TYPE, ++row);
    LIST_EACH (type, &linker->program->exported_types) {
        TypeName name = add_type_name(linker, type->is.name, false);
        ADD_ROW(&linker->tables, TABLE_EXPORTED_TYPE, final_flags(&type->is, 0), type->number,
                name.name, name.space, resolve_keeper(linker, type));
        link_extras(linker, &type->is);
    }
}

static void link_resource(Linker *linker, ManifestEntry *resource)
{
    if (!resource->keeper) {
        Span bytes = link_content(linker, &resource->content);
        buffer_align(&linker->resources, RESOURCE_ALIGNMENT);
        resource->number = (uint32_t)linker->resources.size;
        buffer_u32(&linker->resources, (uint32_t)bytes.size);
        buffer_add(&linker->resources, bytes);
    }
    Token keeper = resolve_keeper(linker, resource);
    resource->is.token = ADD_ROW(&linker->tables, TABLE_MANIFEST_RESOURCE, resource->number,
                                 final_flags(&resource->is, 0),
                                 builder_string(&linker->tables, resource->is.name), keeper);
    link_extras(linker, &resource->is);
}

void link_manifest(Linker *linker)
{
    Program *program = linker->program;
    Builder *tables = &linker->tables;
    program->module.token =
        ADD_ROW(tables, TABLE_MODULE, 0, builder_string(tables, program->module.name),
                builder_guid(tables, program->mvid), 0, 0);
    link_extras(linker, &program->module);
    if (program->assembly)
        link_assembly(linker, program->assembly);
    LIST_EACH (assembly, &program->assembly_refs)
        link_extras(linker, &assembly->is);
    LIST_EACH (file, &program->files)
        link_file(linker, file);
    link_exported_types(linker);
    LIST_EACH (resource, &program->resources)
        link_resource(linker, resource);
}
