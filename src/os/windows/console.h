/* The console, which belongs to every program that runs in it. */
#pragma once

#include "os/windows/win32.h"

/* Has the console take UTF-8 and escape sequences until console_restore, which also runs at exit.
 */
void console_prepare(void);
void console_restore(void);

HANDLE standard_handle(StandardStream stream);

/* The value of GetStdHandle's argument for the stream. */
static inline DWORD standard_handle_number(StandardStream stream)
{
    return STD_INPUT_HANDLE - (DWORD)stream;
}
