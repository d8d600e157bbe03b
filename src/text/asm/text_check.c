#include "text/asm/text_check.h"

/* The last instruction that starts at the offset or before it; null if the body has none. */
static const Line *line_at(const Code *code, uint32_t offset)
{
    const Line *found = NULL;
    for (uint32_t i = 0; i < code->lines_of_text.count; i++)
        if (code->lines_of_text.items[i].point.offset <= offset)
            found = &code->lines_of_text.items[i];
    return found;
}

static void find_line(const Linker *linker, const Method *method, Finding *finding, Arena *arena)
{
    const Line *line = method->code ? line_at(method->code, finding->offset) : NULL;
    Position head = source_position(linker->source, method->is.place);
    finding->file = arena_string(arena, line ? line->file : span_of(head.file->path));
    finding->start = finding->end = (TextPosition){head.line, head.column};
    if (line) {
        finding->start = (TextPosition){line->point.line, line->point.column};
        finding->end = (TextPosition){line->point.end_line, line->point.end_column};
    }
}

/* A program that states no framework is given a runtimeconfig.json, and will run as that says. */
static FrameworkClues clues_for_running(const Module *module, const Linker *linker)
{
    FrameworkClues clues = framework_clues_of(&module->metadata);
    clues.runs_on_newest = linker->entry_point;
    return clues;
}

bool check_product(const Product *product, const Linker *linker, CheckReport *report, Error *error)
{
    CLEANUP(module_deinit) Module module = {.path = linker->options->output};
    if (!module_read(&module, buffer_span(&product->image), error))
        return false;
    FrameworkClues clues = clues_for_running(&module, linker);
    if (!check_module_for_target(&module, linker->options->references, &clues, report, error))
        return false;
    if (report->missing_framework && map_get(&linker->reported, span_of(report->missing_framework)))
        report->missing_framework = NULL; /* The linker has already warned. */
    CLEANUP(map_deinit) Map methods = {0};
    VECTOR_EACH (method, &linker->program->methods)
        map_insert(&methods, MAP_KEY((*method)->is.token))->pointer = *method;
    VECTOR_EACH (finding, &report->findings) {
        Token token = token_make(TABLE_METHOD, finding->method);
        const Method *method = token ? map_get_pointer(&methods, MAP_KEY(token)) : NULL;
        if (method)
            find_line(linker, method, finding, &report->arena);
    }
    return true;
}
