/* Running the program in the editor's terminal. It stays our supervisor's child, and only borrows
 * the streams of another ilk, which the editor starts there. */
#include <signal.h>

#include "base/path.h"
#include "dap/adapter.h"
#include "dap/dap.h"

enum {
    TERMINAL_MILLISECONDS = 60000
};

bool terminal_borrow(Adapter *adapter, Error *error)
{
    Arena *arena = &adapter->launch_arena;
    CLEANUP(listener_deinit) Listener listener = {0};
    if (!listener_init(&listener, error))
        return false;
    const char *folder = adapter->session.target.folder;
    json_t *arguments =
        json_pack("{s:s, s:s, s:[o, s, s, s]}", "kind", adapter->terminal_kind, "title", "ilk",
                  "args", json_of_text(span_of(path_of_own_executable(arena))), "dap",
                  "--" DAP_LEND_TERMINAL_OPTION, listener.path);
    json_put_string(arguments, "cwd", path_absolute(arena, folder ? folder : "."));
    send_request(adapter, "runInTerminal", arguments);
    int sources[] = {listener.socket, adapter->session.interruptions};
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

/* If Ctrl-C ended this, the shell would compete with the program for what is typed. */
bool dap_lend_terminal(const char *socket, Error *error)
{
    CLEANUP(stream_close) int connection = stream_connect(socket, error);
    if (connection < 0)
        return false;
    if (!streams_send_standard(connection))
        return FAIL(error, "cannot hand the terminal to the debugger");
    signal(SIGINT, SIG_IGN);
    wait_readable(&connection, 1, WAIT_FOREVER);
    return true;
}
