/* The user's text editor: the command in VISUAL or EDITOR, or else the system's usual one. */
#pragma once

#include "base/error.h"
#include "base/macros.h"

/* Runs the editor on our terminal, and waits for it. Fails unless it exits with zero. */
MUST_CHECK bool text_editor_run(const char *path, Error *error);
