#include "os/clock.h"

#include "os/system.h"

double clock_seconds(void)
{
    return (double)uv_hrtime() / 1e9;
}
