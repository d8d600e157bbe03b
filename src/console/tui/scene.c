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
    const Frame *frame = session_selected_frame(view->session, &why_not);
    Place place = session_current_place(view->session);
    if (frame)
        add_state_pages(scene, view, frame);
    else
        page_set_remark(scene, PANE_CALLS, why_not.message);
    if (place.module)
        add_code_pages(scene, view->session, place, frame);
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
