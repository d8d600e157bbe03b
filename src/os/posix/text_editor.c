#include "os/text_editor.h"

#include <stdlib.h>

/* The user's command may have arguments, so a shell reads it. The path reaches it in a variable. */
bool text_editor_run(const char *path, Error *error)
{
    return (setenv("ILK_EDITED", path, true) == 0 &&
            system("eval \"${VISUAL:-${EDITOR:-vi}}\" '\"$ILK_EDITED\"'") == 0) ||
           FAIL(error, "the editor failed; VISUAL or EDITOR names the one to use");
}
