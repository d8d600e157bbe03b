#include "os/terminal_lending.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/linux/descriptors.h"

/* One byte, with three descriptors beside it. */
typedef struct RightsMessage {
    struct msghdr message;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char rights[CMSG_SPACE(sizeof(int[STANDARD_STREAM_COUNT]))];
} RightsMessage;

static struct cmsghdr *rights_message_init(RightsMessage *packet)
{
    *packet = (RightsMessage){.part = {&packet->byte, 1}};
    packet->message = (struct msghdr){.msg_iov = &packet->part,
                                      .msg_iovlen = 1,
                                      .msg_control = packet->rights,
                                      .msg_controllen = sizeof packet->rights};
    return (struct cmsghdr *)packet->rights;
}

static bool send_standard_streams(int connection)
{
    const int streams[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    RightsMessage packet;
    struct cmsghdr *rights = rights_message_init(&packet);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof streams);
    memcpy(CMSG_DATA(rights), streams, sizeof streams);
    return sendmsg(connection, &packet.message, MSG_NOSIGNAL) == 1;
}

static bool receive_streams(int connection, int streams[STANDARD_STREAM_COUNT])
{
    RightsMessage packet;
    const struct cmsghdr *rights = rights_message_init(&packet);
    size_t size = sizeof(int[STANDARD_STREAM_COUNT]);
    if (recvmsg(connection, &packet.message, MSG_CMSG_CLOEXEC) != 1 ||
        rights->cmsg_len != CMSG_LEN(size))
        return false;
    memcpy(streams, CMSG_DATA(rights), size);
    return true;
}

bool borrowed_terminal_init(BorrowedTerminal *terminal, const Listener *listener)
{
    *terminal = (BorrowedTerminal){.lender = listener_accept(listener)};
    int descriptors[STANDARD_STREAM_COUNT];
    if (!receive_streams(stream_descriptor(terminal->lender), descriptors))
        return false;
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        terminal->streams[i] = stream_of(descriptors[i]);
    return true;
}

void borrowed_terminal_deinit(BorrowedTerminal *terminal)
{
    stream_close(&terminal->lender);
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        stream_close(&terminal->streams[i]);
}

/* If the lender has gone, so has the terminal. */
void borrowed_terminal_send_signals_to(BorrowedTerminal *terminal, uint32_t group)
{
    if (!stream_write(terminal->lender, span_make(&group, sizeof group)))
        stream_close(&terminal->lender);
}

/* Ctrl-Z is dropped, since the shell would then compete with the program for what is typed. */
static void pass_on_signals(Stream borrower, Stream signals)
{
    uint32_t group = 0;
    for (struct signalfd_siginfo signalled;;) {
        Waitable sources[] = {stream_waitable(borrower),
                              group ? stream_waitable(signals) : NEVER_READY};
        if (wait_for_any(sources, COUNT_OF(sources), WAIT_FOREVER) == 0) {
            if (!stream_read_exactly(borrower, &group, sizeof group))
                return;
        } else if (stream_read_exactly(signals, &signalled, sizeof signalled) &&
                   signalled.ssi_signo != SIGTSTP) {
            killpg((pid_t)group, (int)signalled.ssi_signo);
        }
    }
}

static int catch_terminal_signals(void)
{
    static const int numbers[] = {SIGINT, SIGQUIT, SIGHUP, SIGWINCH, SIGTSTP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&signals, numbers[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

bool terminal_lend(const char *path, Error *error)
{
    CLEANUP(stream_close) Stream signals = stream_of(catch_terminal_signals());
    CLEANUP(stream_close) Stream connection = stream_connect(path, error);
    if (!stream_is_open(connection))
        return false;
    if (!send_standard_streams(stream_descriptor(connection)))
        return FAIL(error, "cannot hand the terminal to the debugger");
    pass_on_signals(connection, signals);
    return true;
}
