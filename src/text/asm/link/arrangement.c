#include "text/asm/link/arrangement.h"

#include "base/base64.h"
#include "format/layout/row_order.h"
#include "text/asm/link/linker.h"

#define OF_ANOTHER_TEXT "it belongs to another text"

static bool read_from_text(const LayoutSource *source, Layout *layout, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    return base64_decode(&bytes, buffer_span(&source->encoded))
               ? layout_unpack(layout, buffer_span(&bytes), error)
               : FAIL(error, "it is damaged: its lines are not Base64");
}

static bool read_from_file(Linker *linker, const LayoutSource *source, Layout *layout, Error *error)
{
    const char *path =
        source_path_from(linker->source, source->place, source->file, false, &linker->arena);
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    return mapped_file_init_in(&file, linker->source->memory, path, error) &&
           layout_unpack(layout, file.bytes, error) &&
           (!source->checksum || source->checksum == layout_checksum(file.bytes) ||
            FAIL(error, OF_ANOTHER_TEXT));
}

static bool read_layout(Linker *linker, Layout *layout, Error *error)
{
    const Program *program = linker->program;
    const LayoutSource *source = &program->layout;
    if (!source->place)
        return FAIL(error, "its note has been removed, but not the `fingerprint` note");
    if (!(source->file.size ? read_from_file(linker, source, layout, error)
                            : read_from_text(source, layout, error)))
        return false;
    return !program->has_fingerprint || program->fingerprint == layout->owner ||
           FAIL(error, OF_ANOTHER_TEXT);
}

void arrangement_load(Linker *linker)
{
    const Program *program = linker->program;
    Arrangement *arrangement = &linker->arrangement;
    Error error;
    if (!(program->layout.place || program->has_fingerprint) ||
        extends_compiled_module(linker->options))
        return;
    if (!read_layout(linker, &arrangement->layout, &error)) {
        layout_deinit(&arrangement->layout);
        LINK_WARNING(linker, program->layout.place,
                     "the layout is not used, so references get new tokens, and any signature or "
                     "appended data is lost: %s",
                     error.message);
        return;
    }
    token_keeper_init(&arrangement->tokens, &arrangement->layout, &linker->tables,
                      program->pins.count);
    symbol_keeper_init(&arrangement->symbols, &arrangement->layout);
}

void arrangement_deinit(Arrangement *arrangement)
{
    symbol_keeper_deinit(&arrangement->symbols);
    token_keeper_deinit(&arrangement->tokens);
    layout_deinit(&arrangement->layout);
}

void arrangement_order_rows(Linker *linker)
{
    Arrangement *arrangement = &linker->arrangement;
    token_keeper_fill_slots(&arrangement->tokens);
    if (arrangement->tokens.layout)
        row_order_apply(&arrangement->layout.assembly, &linker->tables);
    else
        builder_sort_rows(&linker->tables);
    token_keeper_choose_in_tables(&arrangement->tokens);
}
