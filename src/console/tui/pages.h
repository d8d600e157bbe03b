/* The parts that make a scene. */
#pragma once

#include "console/command.h"
#include "console/tui/scene.h"
#include "console/view.h"

/* Adds a row whose text is `line`, and empties that. */
void page_add_row(Scene *scene, Pane pane, Buffer *line, Row row);
void page_set_remark(Scene *scene, Pane pane, const char *remark);

/* `frame` is the one that stands at `place`, or null before a run. */
void add_code_pages(Scene *scene, Session *session, Place place, const Frame *frame);
void add_watch_page(Scene *scene, Session *session, const AutoDisplays *displays);
void add_state_pages(Scene *scene, const View *view, const Frame *frame);
