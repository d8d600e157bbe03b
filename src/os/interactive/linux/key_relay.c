/* The program's terminal is a pseudo-terminal in the mode EXTPROC, which was made for telnet's line
 * mode. In it the kernel neither echoes nor edits, and tells us of each change of modes. */
#include "os/interactive/key_relay.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/channel.h"
#include "os/linux/descriptors.h"
#include "os/thread.h"

enum {
    PATIENCE_MILLISECONDS = 200,
    RETRY_MILLISECONDS = 10,
    CHUNK_SIZE = 1024,
};

struct KeyRelay {
    Stream master, slave;
    Channel stop;
    OsThread *thread;
    Buffer pending; /* Keys that wait until the program has read those before them. */
};

static void set_program_modes(const KeyRelay *relay, struct termios modes)
{
    modes.c_lflag |= EXTPROC;
    tcsetattr(stream_descriptor(relay->slave), TCSANOW, &modes);
}

static bool open_terminal(KeyRelay *relay)
{
    struct termios modes;
    int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    relay->master = stream_of(master);
    if (master < 0 || unlockpt(master) != 0 || tcgetattr(STDIN_FILENO, &modes) != 0)
        return false;
    relay->slave = stream_of(open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC));
    set_program_modes(relay, modes);
    return stream_is_open(relay->slave) && ioctl(master, TIOCPKT, &(int){true}) == 0;
}

KeyRelay *key_relay_create(void)
{
    KeyRelay *relay = memory_allocate(1, sizeof *relay);
    *relay = (KeyRelay){0};
    Error ignored;
    if (open_terminal(relay) && channel_init(&relay->stop, &ignored))
        return relay;
    key_relay_destroy(relay);
    return NULL;
}

void key_relay_destroy(KeyRelay *relay)
{
    if (!relay)
        return;
    stream_close(&relay->master);
    stream_close(&relay->slave);
    channel_deinit(&relay->stop);
    buffer_deinit(&relay->pending);
    free(relay);
}

/* A background job that touches its terminal is stopped. */
static bool is_in_foreground(void)
{
    pid_t group = tcgetpgrp(STDIN_FILENO);
    return group < 0 || group == getpgrp();
}

static void adopt_program_modes(const KeyRelay *relay)
{
    struct termios modes;
    if (tcgetattr(stream_descriptor(relay->slave), &modes) != 0)
        return;
    if (!(modes.c_lflag & EXTPROC))
        set_program_modes(relay, modes);
    modes.c_lflag &= ~(tcflag_t)EXTPROC;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

/* A packet is a byte that says what has changed, or TIOCPKT_DATA and what the program has written
 * to its standard input. */
static void take_packets(const KeyRelay *relay)
{
    uint8_t packet[CHUNK_SIZE];
    for (ssize_t size; (size = read(stream_descriptor(relay->master), packet, sizeof packet)) > 0;)
        if (packet[0] == TIOCPKT_DATA)
            stream_offer(stream_standard(STANDARD_OUTPUT), span_make(packet + 1, (size_t)size - 1));
        else if (packet[0] & TIOCPKT_IOCTL)
            adopt_program_modes(relay);
}

/* Ctrl-D reads as nothing, and the program's terminal makes that again of the key alone. Fails once
 * our terminal is gone. */
static bool take_keys(KeyRelay *relay)
{
    uint8_t keys[CHUNK_SIZE];
    struct termios modes;
    ssize_t size = read(STDIN_FILENO, keys, sizeof keys);
    if (size < 0 || tcgetattr(STDIN_FILENO, &modes) != 0)
        return false;
    if (size)
        buffer_add(&relay->pending, span_make(keys, (size_t)size));
    else if (modes.c_lflag & ICANON)
        buffer_u8(&relay->pending, modes.c_cc[VEOF]);
    return true;
}

/* One line at a time, as a terminal gives them. A Ctrl-D counts only if it is read alone. */
static void pass_keys(KeyRelay *relay)
{
    Buffer *keys = &relay->pending;
    if (!keys->size || is_ready(stream_waitable(relay->slave)))
        return;
    ssize_t size = write(stream_descriptor(relay->master), keys->data, keys->size);
    if (size <= 0)
        return;
    keys->size -= (size_t)size;
    memmove(keys->data, keys->data + size, keys->size);
}

static void relay_keys(void *argument)
{
    KeyRelay *relay = argument;
    Deadline patience = deadline_in(PATIENCE_MILLISECONDS);
    for (bool has_terminal = true; has_terminal;) {
        bool is_ours = is_in_foreground();
        bool reads = is_ours && !deadline_remaining(patience) && !relay->pending.size;
        Waitable sources[] = {channel_waitable(&relay->stop),
                              is_ours ? stream_waitable(relay->master) : NEVER_READY,
                              reads ? waitable_of(STDIN_FILENO) : NEVER_READY};
        size_t ready =
            wait_for_any(sources, COUNT_OF(sources), reads ? WAIT_FOREVER : RETRY_MILLISECONDS);
        if (ready == 0)
            return;
        if (ready == 1 && is_in_foreground())
            take_packets(relay);
        if (ready == 2 && is_in_foreground())
            has_terminal = take_keys(relay);
        pass_keys(relay);
    }
}

void key_relay_start(KeyRelay *relay)
{
    if (!relay)
        return;
    struct winsize size;
    if (ioctl(STDIN_FILENO, TIOCGWINSZ, &size) == 0)
        ioctl(stream_descriptor(relay->master), TIOCSWINSZ, &size);
    Error ignored;
    relay->thread = os_thread_start(relay_keys, relay, &ignored);
}

/* Through a descriptor of our own, since the program shares the flags of `slave`. */
static void take_back_keys(const KeyRelay *relay, Buffer *unread)
{
    CLEANUP(stream_close)
    Stream slave = stream_of(open(ptsname(stream_descriptor(relay->master)),
                                  O_RDONLY | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
    uint8_t keys[CHUNK_SIZE];
    for (ssize_t size; (size = read(stream_descriptor(slave), keys, sizeof keys)) > 0;)
        buffer_add(unread, span_make(keys, (size_t)size));
}

void key_relay_stop(KeyRelay *relay, Buffer *unread)
{
    if (!relay || !relay->thread)
        return;
    bool stop = true;
    channel_send(&relay->stop, &stop, sizeof stop);
    os_thread_join(relay->thread);
    relay->thread = NULL;
    if (channel_receive(&relay->stop, &stop, sizeof stop) && is_in_foreground())
        take_packets(relay);
    take_back_keys(relay, unread);
    buffer_add(unread, buffer_span(&relay->pending));
    relay->pending.size = 0;
}

Stream key_relay_program_end(const KeyRelay *relay)
{
    return relay->slave;
}

Stream key_relay_own_end(const KeyRelay *relay)
{
    return relay->master;
}
