/* The calls that the runtime makes on the machine's behalf.
 *
 * Cultures, reflection, the clock and the like need native code. When the machine comes to that, it
 * looks among its frames for a *trusted* method: one of the framework's that changes nothing but
 * the framework's own caches, and whose arguments cannot lead it into the program's code. The
 * stopped thread then makes that one call. That may move objects, so the evaluation starts again,
 * and takes the result from here when it comes to the same call. */
#pragma once

#include "base/list.h"
#include "debug/interpreter/methods.h"
#include "debug/values/context.h"

/* Those of one evaluation. A zeroed one is ready, and lasts until the program runs again. */
struct TrustedCalls {
    LIST(struct TrustedCall) made;
    struct TrustedCall *proposed;
    bool may_propose;
};

/* Whether trusted.def lists the method, or it is a setter of a type that is listed there. */
bool trusted_method(const Machine *machine, const LoadedMethod *method);

/* Proposes the outermost of the machine's calls that the runtime could make in its place. */
void trusted_propose_call(Machine *machine);

/* Has the runtime make the call that was proposed. */
MUST_CHECK bool trusted_make_call(const Context *context, TrustedCalls *calls, Error *error);

/* Whether the runtime has made this call already. If so, the frame gets its result. */
bool trusted_recall(Machine *machine, Activation *frame);
