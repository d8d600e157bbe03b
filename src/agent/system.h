/* What each system's folder supplies to the agent. It has one connection at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Starts a thread that calls `serve` for each debugger of this user that connects to the name. */
bool listener_start(const char *name, size_t name_size, void (*serve)(void));

/* Removes the socket's file, if it has one. */
void listener_unlink(void);

/* For `serve`. They move that many bytes, or fail. */
bool connection_receive(void *bytes, size_t size);
bool connection_send(const void *bytes, size_t size);

void agent_lock(void);
void agent_unlock(void);
