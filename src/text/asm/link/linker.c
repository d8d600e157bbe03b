#include "text/asm/link/linker.h"

#include <stdarg.h>

enum {
    /* Stands for the address of the constant data until the image is planned. */
    PROVISIONAL_DATA_RVA = 0x40000000,
    LEAST_METHODS_FOR_THREADS = 2048,
};

void linker_deinit(Linker *linker)
{
    arrangement_deinit(&linker->arrangement);
    builder_deinit(&linker->tables);
    vector_deinit(&linker->field_items);
    references_release(&linker->references);
    vector_deinit(&linker->classes);
    vector_deinit(&linker->unusual_methods);
    vector_deinit(&linker->pools);
    vector_deinit(&linker->records);
    native_parts_deinit(&linker->native);
    Map *maps[] = {&linker->members,   &linker->assembly_refs, &linker->data_labels,
                   &linker->overrides, &linker->bodies,        &linker->reported};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_deinit(maps[i]);
    Buffer *buffers[] = {&linker->code,      &linker->writable_data, &linker->constant_data,
                         &linker->resources, &linker->blob,          &linker->key};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_deinit(buffers[i]);
    arena_deinit(&linker->arena);
}

/* Presizes the large maps, since rehashing is slow once a map outgrows the processor's cache. */
static void reserve_room(Linker *linker)
{
    size_t members = 0;
    VECTOR_EACH (class, &linker->classes)
        members += (*class)->fields.count + (*class)->methods.count;
    map_reserve(&linker->members, members);
    map_reserve(&linker->tables.strings.offsets, members);
    map_reserve(&linker->tables.blobs.offsets, members / 2);
    map_reserve(&linker->data_labels, linker->program->data.count);
}

static void list_unusual_methods(Linker *linker)
{
    VECTOR_EACH (method, &linker->program->methods)
        if ((*method)->data.count || (*method)->native)
            VECTOR_PUSH(&linker->unusual_methods, *method);
}

void link_program(Linker *linker)
{
    arrangement_load(linker);
    link_imports(linker);
    number_classes(linker);
    reserve_room(linker);
    name_classes(linker);
    pin_types(linker);
    absorb_pseudo_attributes(linker);
    list_unusual_methods(linker);
    place_data(linker);
    link_classes(linker);
    bind_data(linker, PROVISIONAL_DATA_RVA);
    link_associations(linker);
    link_generics(linker);
    link_code(linker);
    link_manifest(linker);
}

size_t most_link_workers(const Linker *linker)
{
    return linker->program->methods.count < LEAST_METHODS_FOR_THREADS;
}

void link_say(Linker *linker, TextPlace place, Severity severity, const char *format, ...)
{
    if (linker->tentative) {
        linker->dangling = true;
        return;
    }
    Error text;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(&text, format, arguments);
    va_end(arguments);
    if (!map_insert(&linker->reported, span_of(text.message))->value++)
        diagnostics_add(linker->diagnostics, place, severity, text.message);
}

Span link_content(Linker *linker, const Content *content)
{
    if (!content->file.size)
        return content->bytes;
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error error;
    const char *path =
        source_path_from(linker->source, content->place, content->file,
                         !is_exact_at(linker->program, content->place), &linker->arena);
    linker->embeds_output |= file_same(path, linker->options->output);
    if (!mapped_file_init_in(&file, linker->source->memory, path, &error))
        LINK_ERROR(linker, content->place, "%s", error.message);
    else if (file.bytes.size > COMPRESSED_MAX)
        LINK_ERROR(linker, content->place, "%.*s is too large to embed", SPAN_ARGS(content->file));
    else
        return arena_copy(&linker->arena, file.bytes);
    return (Span){0};
}
