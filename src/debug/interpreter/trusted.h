/* Trusted calls: func-evals that the interpreter has the runtime make on its behalf.
 *
 * Cultures, reflection, the clock and the like need native code. When the machine reaches such
 * code, it looks among its frames for a trusted method: a framework method that changes nothing but
 * the framework's own caches, and whose arguments cannot lead it into the program's code. The
 * stopped thread then makes that one call. The call may move objects, so the evaluation starts
 * again, and reuses the recorded result when it reaches the same call. */
#pragma once

#include "base/list.h"
#include "debug/interpreter/methods.h"
#include "debug/values/context.h"

/* The trusted calls of one evaluation. Ready for use when zeroed, and valid until the program runs
 * again. */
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
