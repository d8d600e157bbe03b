#include "base/system_traits.h"

const SystemTraits this_system = {
    .separator = '\\',
    .list_separator = ';',
    .has_drives = true,
    .ignores_case = true,
    .ends_lines_with_return = true,
    .program_suffix = ".exe",
};
