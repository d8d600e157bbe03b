/* Places the method bodies in the image, in the order of their rows. */
#include "os/workers.h"
#include "text/asm/link/linker.h"

enum {
    CLASSES_PER_JOB = 128
};

/* As Roslyn does, bodies with a tiny header share their bytes if they are equal. */
static size_t place_body(Linker *linker, const MethodBody *body)
{
    size_t end_before = linker->code.size, start = method_body_write(body, &linker->code);
    if (!linker->options->folds_bodies &&
        (!method_body_is_tiny(body) || conventions_of(linker->options).without_shared_bodies))
        return start;
    MapEntry *equal = map_insert(&linker->bodies, buffer_since(&linker->code, start));
    if (equal->value)
        linker->code.size = end_before;
    else
        equal->value = start + 1;
    return equal->value - 1;
}

static Token token_in_code(Linker *linker, Reference *reference)
{
    return token_keeper_choose(&linker->arrangement.tokens, resolve(linker, reference));
}

/* Returns the body's offset in the code. */
static size_t link_body(Linker *linker, Code *code, MethodBody *body)
{
    for (const Fixup *fixup = code->fixups.items; fixup < code->fixups.items + code->fixups.count;
         fixup++)
        store_u32(code->bytes.items + fixup->offset, token_in_code(linker, fixup->target));
    body->code = span_make(code->bytes.items, code->bytes.count);
    body->max_stack = code->max_stack;
    body->init_locals = code->init_locals;
    body->locals = code->locals_token = token_in_code(linker, code->locals);
    body->clauses.count = 0;
    for (Handler *handler = code->handlers.items;
         handler < code->handlers.items + code->handlers.count; handler++) {
        handler->clause.caught = token_in_code(linker, handler->caught);
        VECTOR_PUSH(&body->clauses, handler->clause);
    }
    return place_body(linker, body);
}

/* Zeros follow the raw body, so that the next bytes are not read as the rest of its header. */
static size_t link_raw_body(Linker *linker, Span bytes)
{
    buffer_align(&linker->code, sizeof(uint32_t));
    size_t start = linker->code.size;
    buffer_add(&linker->code, bytes);
    buffer_u64(&linker->code, 0);
    return start;
}

static void link_method_code(Linker *linker, const Method *method, MethodBody *body,
                             uint32_t code_rva)
{
    uint32_t row = token_row(method->is.token);
    if (method->code || method->raw_body.data) {
        size_t offset = method->code ? link_body(linker, method->code, body)
                                     : link_raw_body(linker, method->raw_body);
        *builder_cell(&linker->tables, METHOD_RVA, row) = code_rva + (uint32_t)offset;
    }
}

static void prefetch_targets(const Method *method)
{
    const Code *code = method ? method->code : NULL;
    for (uint32_t i = 0; code && i < code->fixups.count; i++)
        prefetch(code->fixups.items[i].target);
    if (code)
        prefetch(code->bytes.items);
}

typedef struct CodeSurvey {
    const Linker *linker;
    CodeLayout sums[MOST_WORKERS];
} CodeSurvey;

static void survey_classes(void *context, size_t job, size_t worker)
{
    CodeSurvey *survey = context;
    const Classes *classes = &survey->linker->classes;
    CodeLayout sum = {0};
    for (size_t i = job * CLASSES_PER_JOB; i < MINIMUM((job + 1) * CLASSES_PER_JOB, classes->count);
         i++) {
        LIST_EACH (method, &classes->items[i]->methods) {
            const Code *code = method->code;
            code_layout_add(
                &sum, token_row(method->is.token), unmarked_name(survey->linker, &method->is),
                code ? &(MethodBody){.code = span_make(code->bytes.items, code->bytes.count),
                                     .locals = code->locals_token}
                     : NULL);
        }
    }
    code_layout_merge(&survey->sums[worker], &sum);
}

void survey_code(Linker *linker)
{
    CodeSurvey survey = {.linker = linker};
    size_t jobs = (linker->classes.count + CLASSES_PER_JOB - 1) / CLASSES_PER_JOB;
    workers_run_all(
        &(Jobs){jobs, &survey, survey_classes, .most_workers = most_link_workers(linker)});
    for (size_t i = 0; i < COUNT_OF(survey.sums); i++)
        code_layout_merge(&linker->code_layout, &survey.sums[i]);
}

void link_code(Linker *linker)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    uint32_t code_rva = image_code_rva(&linker->program->settings, linker->writable_data.size);
    VECTOR_EACH (class, &linker->classes) {
        LIST_EACH (method, &(*class)->methods) {
            prefetch_targets(method->next);
            link_method_code(linker, method, &body, code_rva);
        }
    }
}
