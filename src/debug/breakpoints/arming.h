/* Setting the breakpoints so that none is silently missed. The runtime sets one only in a method's
 * own code, and not in the copies that were inlined into its callers. */
#pragma once

#include "debug/session/session.h"

/* Sets the sites whose modules are loaded. The callers that may have inlined their methods are
 * deoptimised; or, if exact debugging is off, named in a notice. The process must stand still. */
void session_arm_breakpoints(Session *session);

/* Checks the inlining callers of every site again, as is needed after a change of mode. */
void session_recheck_inliners(Session *session);
