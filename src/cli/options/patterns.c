#include "cli/options/patterns.h"

#include "cli/output/report.h"

int option_take_pattern(const OptionUse *use, NamePattern *pattern, Arena *arena)
{
    Error error;
    return pattern_parse(pattern, span_of(use->value), arena, &error)
               ? KEEP_PARSING
               : report_bad_call(use->command->name, "%s", error.message);
}
