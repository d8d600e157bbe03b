#include "os/program.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>

#include "base/vector.h"
#include "os/faults.h"
#include "os/windows/command_line.h"
#include "os/windows/console.h"
#include "os/windows/control_events.h"
#include "os/windows/win32.h"

static Arena arena;
static VECTOR(const char *) variables;

static void read_variables(void)
{
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *each = block; each && *each; each += wcslen(each) + 1)
        VECTOR_PUSH(&variables, narrow_text(&arena, each));
    VECTOR_PUSH(&variables, NULL);
    FreeEnvironmentStringsW(block);
}

/* The words that `main` gets are in the ANSI code page, which lacks most characters. */
const char **program_start(int count, char **words)
{
    (void)count;
    (void)words;
    for (int stream = 0; stream < STANDARD_STREAM_COUNT; stream++)
        _setmode(stream, O_BINARY);
    console_prepare();
    control_events_catch();
    read_variables();
    const char **given = command_line_split(&arena, narrow_text(&arena, GetCommandLineW()));
    return given + (*given != NULL);
}

const char *const *program_variables(void)
{
    return variables.items;
}

void fault_exit(int status, const char *const *message)
{
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_exiting))
        Sleep(INFINITE);
    while (*message && descriptor_write(STANDARD_ERROR, span_of(*message)))
        message++;
    console_restore();
    _Exit(status);
}
