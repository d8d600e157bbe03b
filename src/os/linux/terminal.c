#include "os/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool terminal_is_at(StandardStream stream)
{
    return isatty((int)stream);
}

int terminal_columns_at(StandardStream stream)
{
    struct winsize size;
    return ioctl((int)stream, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
