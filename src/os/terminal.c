#include "os/terminal.h"

int terminal_columns_at(StandardStream stream)
{
    int rows, columns;
    return terminal_size_at(stream, &rows, &columns) ? columns : 0;
}
