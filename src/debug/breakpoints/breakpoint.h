/* The user's breakpoints, and their sites: the places where each is set. A breakpoint without sites
 * is pending, and every module that loads is searched for more. */
#pragma once

#include "debug/breakpoints/location.h"
#include "debug/breakpoints/site.h"

typedef enum BreakpointKind {
    BREAK_AT_CODE,
    BREAK_ON_THROW,
    BREAK_ON_USER_UNHANDLED, /* An exception leaves the user's code, and other code catches it. */
} BreakpointKind;

/* The hits on which a breakpoint acts: those from `first` to `last` that are multiples of
 * `step`. */
typedef struct HitRule {
    uint32_t first, last, step;

    /* Zero unless `ignore` made the rule, and different each time it does. Such a rule counts from
     * the moment that it is set, when each process has had a different number of hits. */
    uint32_t ignore_serial;
} HitRule;

#define EVERY_HIT ((HitRule){1, UINT32_MAX, 1, 0})

/* `5` or `==5`, `>5`, `>=5`, `<5`, `<=5`, `%5`; or nothing, for every hit. */
MUST_CHECK bool hit_rule_parse(HitRule *rule, Span text, Error *error);

/* What precedes the count in such a text. */
Span hit_rule_relation(Span text);

typedef struct Breakpoint {
    unsigned number; /* Zero for a goal: a place to run to, which any stop removes. */
    BreakpointKind kind;
    const char *text; /* As the user typed it: the location, or the types of exception. */
    Location location;
    uint32_t process_id; /* The process that the location's address belongs to; or zero. */
    VECTOR(Site) sites;
    bool was_bound; /* It has had a site. */
    bool is_enabled;
    bool is_temporary;     /* Its first stop deletes it. */
    const char *condition; /* Or empty. */
    const char *message;   /* Or empty. It is shown in place of a stop. */
    const char *commands;  /* Lines for the prompt to carry out when it stops; or empty. */
    HitRule rule;
    const char *hit_expression; /* Or empty. A hit rule whose count is evaluated at each hit. */
    uint32_t hits;              /* Counts only hits at which the condition held. */
    uint32_t hits_before_ignore;
    Arena arena;
} Breakpoint;

/* The breakpoint's hit rule, in terms of this process's count of hits. */
HitRule breakpoint_rule_in_force(const Breakpoint *breakpoint);

void breakpoint_set_condition(Breakpoint *breakpoint, Span condition);
void breakpoint_set_hit_expression(Breakpoint *breakpoint, Span expression);
void breakpoint_set_message(Breakpoint *breakpoint, Span message);
void breakpoint_set_commands(Breakpoint *breakpoint, Span commands);

/* The process must stand still, and session_arm_breakpoints must follow. */
void breakpoint_enable(Breakpoint *breakpoint, bool is_enabled);

/* Counts a hit, and returns whether the rule accepts it. */
bool breakpoint_count_hit(Breakpoint *breakpoint, HitRule rule);

/* Calls one of a listener's functions, each of which may be null. */
#define TELL(listener, news, ...) \
    ((listener)->news ? (listener)->news((listener)->context, __VA_ARGS__) : (void)0)

typedef struct BreakpointListener {
    /* A newly loaded module gave the breakpoint its sites from `first_site` on. */
    void (*bound)(void *context, const Breakpoint *breakpoint, size_t first_site);

    /* The code cannot stop at `from`, so the site moved to the nearest sequence point, `to`. */
    void (*moved)(void *context, const Breakpoint *breakpoint, Place from, Place to,
                  const char *reason);

    void *context;
} BreakpointListener;

typedef struct Breakpoints {
    VECTOR(Breakpoint *) all;
    unsigned last_number;
    uint32_t process_id; /* Of the process in which they are set. */
    Exact *exact;
    size_t room; /* The number of sites that the runtime's table has room for. */
    BreakpointListener listener;
    Notices notices;
} Breakpoints;

void breakpoints_deinit(Breakpoints *breakpoints);

/* Adds a breakpoint and finds its sites in `modules`; session_arm_breakpoints then sets them.
 * Returns null on failure. */
Breakpoint *breakpoints_add(Breakpoints *breakpoints, Span text, const Location *location,
                            const DebugModules *modules, Error *error);
MUST_CHECK bool breakpoints_add_goal(Breakpoints *breakpoints, const Location *location,
                                     const DebugModules *modules, Error *error);
Breakpoint *breakpoints_add_catch(Breakpoints *breakpoints, BreakpointKind kind, Span types);

/* Copies `model`, a breakpoint of another session, over the breakpoint with the same number. If
 * there is none, a new breakpoint is added, which finds its sites or stays pending. */
void breakpoints_put_copy(Breakpoints *breakpoints, const Breakpoint *model,
                          const DebugModules *modules);

/* Gives null on a failure. */
Breakpoint *breakpoints_find(const Breakpoints *breakpoints, unsigned number, Error *error);

void breakpoints_delete(Breakpoints *breakpoints, Breakpoint *breakpoint);

/* Deletes the breakpoint that was just added, and lets the next have its number. */
void breakpoints_withdraw(Breakpoints *breakpoints, Breakpoint *breakpoint);

void breakpoints_delete_goals(Breakpoints *breakpoints);
void breakpoints_delete_all(Breakpoints *breakpoints);

/* Breakpoints at machine addresses mean nothing in another process, so this keeps them from being
 * set again. */
void breakpoints_forget_addresses(Breakpoints *breakpoints);

/* Whether any breakpoint on a method name would be searched for in this module. */
bool breakpoints_seek_methods(const Breakpoints *breakpoints, const DebugModule *module);

/* Finds every breakpoint's sites in a module that is new or has grown, and returns whether there
 * are any. */
bool breakpoints_enter_module(Breakpoints *breakpoints, DebugModule *module);

/* Sets the sites in the process. Call session_arm_breakpoints instead, which handles inlining. */
void breakpoints_arm(Breakpoints *breakpoints);

/* Grows the runtime's breakpoint table; see site_make_room. Call it before the process runs. */
void breakpoints_make_room(Breakpoints *breakpoints);

/* Both remove a module's sites from the process. breakpoints_leave_module also forgets them. */
void breakpoints_disarm(Breakpoints *breakpoints, const DebugModule *module);
void breakpoints_leave_module(Breakpoints *breakpoints, const DebugModule *module);

/* For the runtime's breakpoint events. breakpoints_with_handle returns null if the breakpoint has
 * been deleted since the event was raised. */
Breakpoint *breakpoints_with_handle(Breakpoints *breakpoints, const TargetBreakpoint *handle,
                                    Site **site);
void breakpoints_on_refusal(Breakpoints *breakpoints, const TargetBreakpoint *handle);
