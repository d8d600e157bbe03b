/* Places the method bodies in the image. */
#include "text/asm/link/linker.h"

static size_t place_body(Linker *linker, const MethodBody *body)
{
    size_t end_before = linker->code.size, start = method_body_write(body, &linker->code);
    if (!linker->options->folds_bodies)
        return start;
    MapEntry *equal = map_insert(&linker->bodies, buffer_since(&linker->code, start));
    if (equal->value)
        linker->code.size = end_before;
    else
        equal->value = start + 1;
    return equal->value - 1;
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
        linker->code_rva + (uint32_t)place_body(linker, body);
}

/* Zeros follow the raw body, so that the next bytes are not read as the rest of its header. */
static void link_raw_body(Linker *linker, const Method *method)
{
    buffer_align(&linker->code, sizeof(uint32_t));
    *builder_cell(&linker->tables, METHOD_RVA, token_row(method->is.token)) =
        linker->code_rva + (uint32_t)linker->code.size;
    buffer_add(&linker->code, method->raw_body);
    buffer_u64(&linker->code, 0);
}

void link_code(Linker *linker)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    VECTOR_EACH (each, &linker->program->methods) {
        const Method *method = *each;
        if (method->code)
            link_body(linker, method, &body);
        else if (method->raw_body.data)
            link_raw_body(linker, method);
        if (linker->program->pdb.link.present)
            code_layout_add(&linker->layout, token_row(method->is.token),
                            unmarked_name(linker, &method->is),
                            method->code ? body.code : (Span){0});
    }
}
