/* libFuzzer's way in. It passes over the arguments that start with two dashes, which are ours. */
#include "cells.h"
#include "harness.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    harness_start(*arguments);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    harness_run(span_make(data, size));
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    unsigned short random[3] = {1, (unsigned short)(seed >> 1), (unsigned short)(seed >> 16)};
    return seed % 2 && change_a_cell(data, size, random) ? size
                                                         : LLVMFuzzerMutate(data, size, most);
}
