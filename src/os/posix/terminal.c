#include "os/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "os/program.h"

bool terminal_is_at(StandardStream stream)
{
    return isatty((int)stream);
}

const char *terminal_type(void)
{
    return program_variable("TERM");
}

bool terminal_size_at(StandardStream stream, int *rows, int *columns)
{
    struct winsize size;
    if (ioctl((int)stream, TIOCGWINSZ, &size) != 0)
        return false;
    *rows = size.ws_row;
    *columns = size.ws_col;
    return true;
}

_Static_assert(sizeof(struct termios) <= sizeof(TerminalModes), "TerminalModes holds a termios");

bool terminal_get_modes(StandardStream stream, TerminalModes *modes)
{
    struct termios native = {0};
    if (tcgetattr((int)stream, &native) != 0)
        return false;
    memcpy(modes, &native, sizeof native);
    return true;
}

void terminal_set_modes(StandardStream stream, const TerminalModes *modes)
{
    struct termios native;
    memcpy(&native, modes, sizeof native);
    tcsetattr((int)stream, TCSANOW, &native);
}
