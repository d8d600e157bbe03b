/* Changes that know the format. Most changes of a random byte only get an image refused. */
#pragma once

#include "base/span.h"

/* Changes one cell of the tables of an image or a PDB, or one byte of what a cell leads to. False
 * if the input has no tables. `random` is for nrand48. */
bool change_a_cell(uint8_t *data, size_t size, unsigned short random[3]);
