/* A process has one console for both input and output, so the program shares ours. */
#include "os/interactive/key_relay.h"

KeyRelay *key_relay_create(void)
{
    return NULL;
}

void key_relay_destroy(KeyRelay *relay)
{
    (void)relay;
}

void key_relay_start(KeyRelay *relay)
{
    (void)relay;
}

void key_relay_stop(KeyRelay *relay, Buffer *unread)
{
    (void)relay;
    (void)unread;
}

Stream key_relay_program_end(const KeyRelay *relay)
{
    (void)relay;
    return (Stream){0};
}

Stream key_relay_own_end(const KeyRelay *relay)
{
    (void)relay;
    return (Stream){0};
}
