/* The ways in which another assembler's behaviour may differ from that of `ilk asm`. */
#pragma once

#include <stdbool.h>

typedef struct AssemblerConventions {
    bool keeps_max_stack;   /* A `.maxstack` that is too low is not raised. */
    bool truncates_numbers; /* A number that is too large loses its high bits, with a warning. */
    bool without_data_alignment; /* `.data` is not aligned for the fields that lie there. */
    bool without_shared_bodies;  /* Equal bodies with tiny headers are each written. */
    bool without_pdb_for_lines;  /* `.line` alone gives no PDB. */
    bool without_runtime_config; /* A program gets no runtimeconfig.json. */
} AssemblerConventions;

/* The conventions of Microsoft's assembler. */
extern const AssemblerConventions ilasm_conventions;
