/* Places field data and method bodies in the image. */
#include "asm/linker.h"
#include "syntax/defaults.h"

/* Compilers align each item so that it can be read as an array of any number. People who write
 * several by hand may rely on one following the other, so there only a note adds padding. */
static void place_item(Linker *linker, const DataItem *item, Buffer *section, uint32_t rva)
{
    bool is_compiled = linker->program->from_disassembler && item->label.size;
    uint32_t alignment = item->alignment ? item->alignment
                         : is_compiled   ? DEFAULT_DATA_ALIGNMENT
                                         : 1;
    while (section->size % alignment != item->remainder)
        buffer_u8(section, 0);
    if (item->label.size) {
        MapEntry *entry = map_insert(&linker->data_addresses, item->label);
        if (entry->value)
            LINK_ERROR(linker, item->place, "there is other data with the label `%.*s`",
                       SPAN_ARGS(item->label));
        entry->value = rva + section->size;
    }
    buffer_add(section, item->bytes);
}

static void place_items(Linker *linker, bool writable, Buffer *section, uint32_t rva)
{
    VECTOR_EACH (method, &linker->program->methods)
        LIST_EACH (item, &(*method)->data)
            if (item->writable == writable)
                place_item(linker, item, section, rva);
    LIST_EACH (item, &linker->program->data)
        if (item->writable == writable)
            place_item(linker, item, section, rva);
}

void link_data(Linker *linker)
{
    const PeSettings *settings = &linker->program->settings;
    place_items(linker, true, &linker->writable_data, image_writable_data_rva(settings));
    linker->code_rva = image_code_rva(settings, linker->writable_data.size);
    place_items(linker, false, &linker->code, linker->code_rva);
}

uint32_t data_address(Linker *linker, const Field *field)
{
    uint32_t address = (uint32_t)map_get(&linker->data_addresses, field->data_label);
    if (!address)
        LINK_ERROR(linker, field->is.place, "there is no `.data` with the label `%.*s`",
                   SPAN_ARGS(field->data_label));
    return address;
}

static void link_body(Linker *linker, const Method *method, MethodBody *body)
{
    Code *code = method->code;
    for (const Fixup *fixup = code->fixups.items; fixup < code->fixups.items + code->fixups.count;
         fixup++)
        store_u32(code->bytes.items + fixup->offset, resolve(linker, fixup->target));
    body->code = span_make(code->bytes.items, code->bytes.count);
    body->max_stack = code->max_stack;
    body->init_locals = code->init_locals;
    body->locals = resolve(linker, code->locals);
    body->clauses.count = 0;
    for (Handler *handler = code->handlers.items;
         handler < code->handlers.items + code->handlers.count; handler++) {
        handler->clause.caught = resolve(linker, handler->caught);
        VECTOR_PUSH(&body->clauses, handler->clause);
    }
    *builder_cell(&linker->tables, METHOD_RVA, token_row(method->is.token)) =
        linker->code_rva + (uint32_t)method_body_write(body, &linker->code);
}

void link_code(Linker *linker)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    VECTOR_EACH (each, &linker->program->methods) {
        const Method *method = *each;
        if (method->code)
            link_body(linker, method, &body);
        if (linker->program->pdb.link.present)
            code_layout_add(&linker->layout, token_row(method->is.token),
                            unmarked_name(linker, &method->is),
                            method->code ? body.code : (Span){0});
    }
}
