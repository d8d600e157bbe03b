/* The parts of location_resolve. */
#pragma once

#include "debug/breakpoints/location.h"

MUST_CHECK bool resolve_line(const Location *location, DebugModule *module, Places *places,
                             Error *error);
MUST_CHECK bool resolve_method(const Location *location, DebugModule *module, Places *places,
                               Error *error);
