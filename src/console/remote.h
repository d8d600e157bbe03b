/* The prompt's requests to the selected inferior's worker. The worker has an Interpreter of its
 * own, and what that prints is passed back to be printed here. */
#pragma once

#include "console/command.h"
#include "console/completions.h"
#include "console/tui/scene.h"
#include "debug/workers/worker.h"

/* All of this is for ilk's own control thread. */
DebuggerFace prompt_face(Interpreter *interpreter);

MUST_CHECK bool remote_execute(Interpreter *interpreter, Span line, Error *error);

/* Shows where a process was when it was attached to. */
MUST_CHECK bool remote_show_attached(Interpreter *interpreter, Error *error);

/* Does nothing unless a process is stopped. */
void remote_show_display(Interpreter *interpreter, AutoDisplay display);

/* These two use ilk's own session if no inferior answers. */
void remote_complete(Interpreter *interpreter, Span line, Completions *completions);
void remote_fill_scene(Interpreter *interpreter, Scene *scene);
