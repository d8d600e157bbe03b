/* Which methods are rewritten so that they can stop at every instruction (see
 * analysis/spill/spill.h), and what the new code of each is like. rewriting.h gets that code into
 * the process. */
#pragma once

#include "analysis/spill/spill.h"
#include "debug/modules/place.h"
#include "debug/session/thread_stacks.h"

/* One method's rewritten IL. It lasts as long as the process. */
typedef struct Rewrite {
    Typing typing;
    Spill spill;
    const char *refusal; /* Why it cannot be made; or null. */
    bool is_wanted;      /* It is in the process, or will be before that next runs. */
} Rewrite;

/* In a place, method 0 stands for all of a module. */
typedef struct Exact {
    const ExactMode *mode;
    const DebugModules *modules;
    Places queue; /* What is wanted, and has not been sent. */
    Places sent;
    const char *refusal; /* Why nothing can be rewritten in this process; or null. */

    Place last_explained; /* The method that was last said not to be exact. */

    ThreadStacks stacks; /* Room for the larger frames. */

    References *references;
    bool has_run_on;    /* The program has run since `references` was made; its files may differ. */
    unsigned last_lent; /* The id of the last module that `references` was given. */
    Map by_method;
    VECTOR(Rewrite *) rewrites;
    Arena arena;
} Exact;

/* Forgets all but `mode` and `modules`, and is ready for another process. */
void exact_reset(Exact *exact);

/* The method's rewrite, computed on first use from the module alone. So it also describes the code
 * that an earlier debugger has left in a frame. */
Rewrite *exact_rewrite(Exact *exact, Place place);

/* The modules that are loaded, and those that they would load. */
References *exact_references(Exact *exact);

/* A Typing for rewriting a whole module, whose methods are not worth a Rewrite each. */
Typing exact_typing(Exact *exact, const DebugModule *module);
MUST_CHECK bool exact_spill(Typing *typing, Place place, Spill *spill, Error *error);

/* Why the method cannot be rewritten, as a clause that ends a sentence; null if it can. */
const char *exact_obstacle(Exact *exact, Place place);

/* Queues the method, if it can be rewritten and has not been. */
void exact_want(Exact *exact, Place place);
bool exact_is_wanted(Exact *exact, Place place);

/* Queues a rewrite again, after the runtime has replaced the version that was sent. */
void exact_want_again(Exact *exact, Place place);

/* Queues all the methods of a new module, if the exact mode asks for that. */
void exact_enter_module(Exact *exact, DebugModule *module, bool counts_as_users);
void exact_leave_module(Exact *exact, const DebugModule *module);

void exact_refuse_module(Exact *exact, DebugModule *module, const char *reason);
