/* What to run, and in what surroundings. */
#pragma once

#include "os/stream.h"

/* Everything here is borrowed, and must last until the next run. */
typedef struct LaunchOptions {
    const char *path;             /* An assembly, an apphost or a single-file app; or null. */
    const char *const *arguments; /* Up to a null. */
    bool may_be_command;          /* The path may also name a command that starts such a program. */
    bool stops_at_entry;
    bool follows_children; /* The .NET processes that the program starts are debugged too. */

    const char *folder; /* Null for the current one. */

    /* Changes to our own environment, up to a null: NAME=VALUE, or NAME to remove it. */
    const char *const *environment;

    bool captures_output;  /* ilk then reads the output, and standard input is empty. */
    bool takes_input;      /* With that, standard input has what launch_give_input writes. */
    const Stream *streams; /* Or else the standard streams, or null for our own. */
    bool takes_interrupts; /* Ctrl-C at our terminal reaches the program too. */

    /* Optional. It is kept open for a program that outlives ilk, whose reads would fail otherwise.
     */
    Stream other_end_of_input;
} LaunchOptions;

/* The argument with which ilk runs itself to call supervisor_serve. */
#define SUPERVISOR_OPTION "--supervisor"

typedef enum Hosting {
    HOSTED_BY_DOTNET, /* The path is an assembly. */
    HOSTED_BY_ITSELF, /* It is an executable that loads the runtime. */
    HOSTED_BELOW,     /* It starts, at some depth, the processes that run the user's code. */
} Hosting;
