/* The COM object that the debugging library calls, on a thread of its own. It turns each call into
 * a TargetEvent for the control thread, and does nothing else. */
#pragma once

#include "os/channel.h"
#include "target/cordebug/com.h"

/* Gives a reference to the object, or null. */
ICorDebugManagedCallback *callbacks_create(Error *error);

/* Gives up that reference. Accepts null. */
void callbacks_release(ICorDebugManagedCallback *callbacks);

/* From now on its events tell only their kind. A callback can still be under way after a pause,
 * and the library crashes if one inspects an object while we detach. */
void callbacks_stop_inspecting(ICorDebugManagedCallback *callbacks);

/* The channel on which the events arrive. Each event holds a reference to its subject, and the
 * receiver frees its text. */
const Channel *callbacks_channel(ICorDebugManagedCallback *callbacks);

static inline Waitable callbacks_waitable(ICorDebugManagedCallback *callbacks)
{
    return channel_waitable(callbacks_channel(callbacks));
}
