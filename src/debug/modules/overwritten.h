/* Modules whose files have been overwritten in place (see target/module_file.h). Whatever
 * the runtime compiled of one from then on would mix two builds, so ilk has it compile nothing. */
#pragma once

#include "debug/session/session.h"

/* After attaching, when the modules' earlier contents are gone and only the files' times tell. */
void session_find_overwritten(Session *session);

/* Brings the module's `overwriting` up to date, and tells the user of the first. The process must
 * stand still. */
void module_check_overwriting(Session *session, DebugModule *module);
