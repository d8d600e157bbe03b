/* Options whose value names a type or a member. */
#pragma once

#include "analysis/search/pattern.h"
#include "cli/options/table.h"

/* For a handler: parses the value, or reports a mistake. Returns what the handler is to return. */
int option_take_pattern(const OptionUse *use, NamePattern *pattern, Arena *arena);
