#include "os/terminal.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/windows/console.h"

static UINT first_code_page;
static HANDLE changed_screen;
static DWORD first_mode;

HANDLE standard_handle(StandardStream stream)
{
    return GetStdHandle(standard_handle_number(stream));
}

static void flush_and_restore(void)
{
    fflush(stdout);
    console_restore();
}

void console_prepare(void)
{
    HANDLE screen =
        standard_handle(terminal_is_at(STANDARD_OUTPUT) ? STANDARD_OUTPUT : STANDARD_ERROR);
    if (!GetConsoleMode(screen, &first_mode))
        return;
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    if (SetConsoleMode(screen, first_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
        changed_screen = screen;
    atexit(flush_and_restore);
}

void console_restore(void)
{
    if (first_code_page)
        SetConsoleOutputCP(first_code_page);
    if (changed_screen)
        SetConsoleMode(changed_screen, first_mode);
}

bool terminal_is_at(StandardStream stream)
{
    return GetConsoleMode(standard_handle(stream), &(DWORD){0});
}

const char *terminal_type(void)
{
    return changed_screen ? "windows" : "dumb";
}

bool terminal_size_at(StandardStream stream, int *rows, int *columns)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(standard_handle(stream), &screen))
        return false;
    *rows = screen.srWindow.Bottom - screen.srWindow.Top + 1;
    *columns = screen.srWindow.Right - screen.srWindow.Left + 1;
    return true;
}

bool terminal_get_modes(StandardStream stream, TerminalModes *modes)
{
    DWORD mode;
    if (!GetConsoleMode(standard_handle(stream), &mode))
        return false;
    modes->opaque[0] = mode;
    return true;
}

void terminal_set_modes(StandardStream stream, const TerminalModes *modes)
{
    SetConsoleMode(standard_handle(stream), (DWORD)modes->opaque[0]);
}
