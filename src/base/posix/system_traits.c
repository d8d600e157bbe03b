#include "base/system_traits.h"

const SystemTraits this_system = {.separator = '/', .list_separator = ':', .program_suffix = ""};
