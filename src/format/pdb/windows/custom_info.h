/* The records that the C# and VB compilers attach to a method, for what CodeView cannot express.
 * Roslyn calls them custom debug information. */
#pragma once

#include "base/span.h"

typedef enum CustomInfoKind {
    CUSTOM_USING_COUNTS,   /* How many imports each enclosing namespace has. */
    CUSTOM_FORWARD,        /* The method whose imports this one shares. */
    CUSTOM_FORWARD_MODULE, /* The method that lists the extern aliases. */
    CUSTOM_HOISTED_SCOPES,
    CUSTOM_STATE_MACHINE, /* In a kickoff method, the name of its state machine's class. */
    CUSTOM_DYNAMIC_LOCALS,
    CUSTOM_SLOT_MAP,
    CUSTOM_LAMBDA_MAP,
    CUSTOM_TUPLE_NAMES,
    CUSTOM_STATE_MAP,
    CUSTOM_KIND_COUNT
} CustomInfoKind;

/* The contents of each record, borrowed. Empty if the method has none of that kind. */
typedef struct CustomInfo {
    Span records[CUSTOM_KIND_COUNT];
} CustomInfo;

/* Records of an unknown kind or version are passed over. Fails if a record has a wrong size. */
MUST_CHECK bool custom_info_read(CustomInfo *info, Span bytes);
