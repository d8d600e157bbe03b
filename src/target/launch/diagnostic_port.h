/* Meets each .NET process that a command starts, before that process's runtime is up.
 *
 * DOTNET_DiagnosticPorts, which descendants inherit, makes every runtime connect to us and wait.
 * That is earlier than it looks for a debugger, so there is time to prepare for it. */
#pragma once

#include "os/stream.h"
#include "target/launch/environment.h"
#include "target/launch/processes.h"

#define DIAGNOSTIC_PORTS_VARIABLE "DOTNET_DiagnosticPorts"

typedef struct DiagnosticPort DiagnosticPort;

/* Has the runtimes below a command call this listener. The variables come from `arena`. */
void diagnostic_port_announce(const Listener *listener, Environment *environment, Arena *arena);

/* Takes over the listener's socket, but leaves its file. */
DiagnosticPort *diagnostic_port_create(const Listener *listener);

/* Accepts null. */
void diagnostic_port_destroy(DiagnosticPort *port);

/* It is ready when diagnostic_port_take has something to do. */
Waitable diagnostic_port_waitable(const DiagnosticPort *port);

/* The id of a process that has just arrived, or zero. It waits for diagnostic_port_release. */
ProcessId diagnostic_port_take(DiagnosticPort *port);
void diagnostic_port_release(DiagnosticPort *port, ProcessId process);
