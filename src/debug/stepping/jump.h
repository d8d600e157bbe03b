/* Setting the next statement. */
#pragma once

#include "debug/session/session.h"

/* The place in the selected thread's innermost frame that a location names. */
MUST_CHECK bool session_find_jump(Session *session, const Location *location, Place *place,
                                  Error *error);

/* Makes `place` the next statement. The program stays stopped. */
MUST_CHECK bool session_jump(Session *session, Place place, Error *error);
