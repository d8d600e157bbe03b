#include "os/text_editor.h"

#include "os/program.h"
#include "os/windows/win32.h"

/* The user's command may have arguments, so a shell reads it. The path reaches it in a variable. */
bool text_editor_run(const char *path, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *editor = program_variable("VISUAL")   ? "%VISUAL%"
                         : program_variable("EDITOR") ? "%EDITOR%"
                                                      : "notepad";
    const char *command = arena_format(&arena, "\"%s \"%%ILK_EDITED%%\"\"", editor);
    return (_wputenv_s(L"ILK_EDITED", wide_text(&arena, path)) == 0 &&
            _wsystem(wide_text(&arena, command)) == 0) ||
           FAIL(error, "the editor failed; VISUAL or EDITOR names the one to use");
}
