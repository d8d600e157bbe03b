/* Measuring how long something takes. */
#pragma once

/* Seconds since some fixed moment, on a clock that nobody can set. */
double clock_seconds(void);
