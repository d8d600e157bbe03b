/* Telling the processes that run the user's code from the tools that lead to them. */
#pragma once

#include "target/launch/processes.h"

typedef enum ProcessRole {
    ROLE_USER_CODE,
    ROLE_BUILD_TOOL,   /* The SDK, or a tool from a package. */
    ROLE_BUILD_SERVER, /* The compiler's server, which is meant to outlive the build. */
} ProcessRole;

ProcessRole process_role(ProcessId process, bool is_the_command);
