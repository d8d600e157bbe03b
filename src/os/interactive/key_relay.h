/* A terminal for a program's standard input, which gets our terminal's keys only while we pass them
 * on. If both read the one terminal, a thread that waits for input would take the prompt's keys.
 *
 * Our terminal still does the echoing and the editing, in whatever modes the program asks for. */
#pragma once

#include "os/stream.h"

typedef struct KeyRelay KeyRelay;

/* Gives null if the system has no such terminals. The program then has to share ours. */
KeyRelay *key_relay_create(void);

/* These three accept null. */
void key_relay_destroy(KeyRelay *relay);

/* Keys are passed on between these two calls, though not for the first moment, so that those typed
 * during a quick step stay ours. key_relay_stop appends what the program has not read. */
void key_relay_start(KeyRelay *relay);
void key_relay_stop(KeyRelay *relay, Buffer *unread);

/* Both are borrowed. Reading the program's end fails once every copy of our end is closed. */
Stream key_relay_program_end(const KeyRelay *relay);
Stream key_relay_own_end(const KeyRelay *relay);
