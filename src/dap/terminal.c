/* Running the program in the editor's terminal. It stays our supervisor's child, and only borrows
 * the streams of another ilk, which the editor starts there. */
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "dap/adapter.h"
#include "dap/dap.h"
#include "os/real_path.h"

enum {
    TERMINAL_MILLISECONDS = 60000
};

bool terminal_borrow(Adapter *adapter, Error *error)
{
    Arena *arena = &adapter->launch_arena;
    CLEANUP(listener_deinit) Listener listener = {0};
    if (!listener_init(&listener, error))
        return false;
    const char *folder = adapter->session->target.folder;
    json_t *arguments =
        json_pack("{s:s, s:s, s:[o, s, s, s]}", "kind", adapter->terminal_kind, "title", "ilk",
                  "args", json_of_text(span_of(path_of_own_executable(arena))), "dap",
                  "--" DAP_LEND_TERMINAL_OPTION, listener.path);
    json_put_string(arguments, "cwd", path_absolute(arena, folder ? folder : "."));
    send_request(adapter, "runInTerminal", arguments);
    int sources[] = {listener.socket, debugger_control(adapter->debugger)->interruptions.receiver};
    if (wait_readable(sources, COUNT_OF(sources), TERMINAL_MILLISECONDS) == 0)
        adapter->terminal = listener_accept(&listener);
    return (adapter->terminal > 0 &&
            streams_receive(adapter->terminal, adapter->terminal_streams)) ||
           FAIL(error, "the editor did not open a terminal for the program");
}

void terminal_return(Adapter *adapter)
{
    stream_close(&adapter->terminal);
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        stream_close(&adapter->terminal_streams[i]);
}

/* If the lender has gone, so has the terminal. */
void terminal_name_program(Adapter *adapter)
{
    pid_t group = (pid_t)debugger_process_group(adapter->debugger);
    if (!stream_write(adapter->terminal, span_make(&group, sizeof group)))
        stream_close(&adapter->terminal);
}

/* The lender is the terminal's foreground job, and so gets what is meant for the program. Ctrl-Z is
 * dropped, since the shell would then compete with the program for what is typed. */
static void pass_on_signals(int adapter, int signals)
{
    pid_t group = 0;
    for (struct signalfd_siginfo signalled;;) {
        int sources[] = {adapter, group ? signals : NO_DESCRIPTOR};
        if (wait_readable(sources, COUNT_OF(sources), WAIT_FOREVER) == 0) {
            if (read(adapter, &group, sizeof group) != sizeof group)
                return;
        } else if (read(signals, &signalled, sizeof signalled) > 0 &&
                   signalled.ssi_signo != SIGTSTP) {
            killpg(group, (int)signalled.ssi_signo);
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

bool dap_lend_terminal(const char *socket, Error *error)
{
    CLEANUP(stream_close) int signals = catch_terminal_signals();
    CLEANUP(stream_close) int connection = stream_connect(socket, error);
    if (connection < 0)
        return false;
    if (!streams_send_standard(connection))
        return FAIL(error, "cannot hand the terminal to the debugger");
    pass_on_signals(connection, signals);
    return true;
}
