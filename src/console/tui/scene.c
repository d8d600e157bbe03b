#include "console/tui/pages.h"

#include <stdlib.h>

#include "base/memory.h"

void page_add_row(Scene *scene, Pane pane, Buffer *line, Row row)
{
    Page *page = &scene->pages[pane];
    if (row.emphasis == EMPHASIS_CURRENT)
        page->home = page->rows.count;
    row.text = arena_copy(&scene->arena, buffer_span(line));
    VECTOR_PUSH(&page->rows, row);
    line->size = 0;
}

void page_set_remark(Scene *scene, Pane pane, const char *remark)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_MARGIN, span_of(remark));
    scene->pages[pane].remark = arena_copy(&scene->arena, buffer_span(&line));
}

void scene_fill(Scene *scene, const View *view)
{
    Error why_not;
    const Frame *frame = session_require_frame(view->session, &why_not);
    Place place = session_current_place(view->session);
    if (frame)
        add_state_pages(scene, view, frame);
    else
        page_set_remark(scene, PANE_CALLS, why_not.message);
    if (place.module)
        add_code_pages(scene, view->session, place, frame);
}

static void row_code(Codec *codec, Row *row)
{
    codec_span(codec, &row->text);
    CODEC_ENUM(codec, &row->emphasis, EMPHASIS_CURRENT);
    codec_u32(codec, &row->breakpoint);
    codec_span(codec, &row->location);
}

static void page_code(Codec *codec, Page *page)
{
    codec_string(codec, &page->subject);
    codec_span(codec, &page->remark);
    uint32_t count = codec_bounded(codec, (uint32_t)page->rows.count, UINT32_MAX);
    for (uint32_t i = 0; i < count && !codec->input.failed; i++) {
        if (!codec->output)
            VECTOR_PUSH(&page->rows, (Row){0});
        row_code(codec, &page->rows.items[i]);
    }
    page->home =
        codec_bounded(codec, (uint32_t)page->home, (uint32_t)MAXIMUM(page->rows.count, 1) - 1);
}

void scene_code(Codec *codec, Scene *scene)
{
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        page_code(codec, &scene->pages[pane]);
}

Scene *scene_create(void)
{
    return memory_allocate(1, sizeof(Scene));
}

void scene_destroy(Scene *scene)
{
    if (!scene)
        return;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        vector_deinit(&scene->pages[pane].rows);
    arena_deinit(&scene->arena);
    free(scene);
}
