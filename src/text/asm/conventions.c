#include "text/asm/conventions.h"

const AssemblerConventions ilasm_conventions = {
    .keeps_max_stack = true,
    .truncates_numbers = true,
    .without_data_alignment = true,
    .without_shared_bodies = true,
    .without_pdb_for_lines = true,
    .without_runtime_config = true,
};
