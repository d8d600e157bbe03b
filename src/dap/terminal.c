/* Running the program in the editor's terminal. The program stays a child of ilk's supervisor, and
 * only borrows the streams of another ilk process, which the editor starts in that terminal. */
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
    const char *folder = session_launch_options(adapter->session)->folder;
    json_t *arguments =
        json_pack("{s:s, s:s, s:[o, s, s, s]}", "kind", adapter->terminal_kind, "title", "ilk",
                  "args", json_of_text(span_of(path_of_own_executable(arena))), "dap",
                  "--" DAP_LEND_TERMINAL_OPTION, listener.path);
    json_put_string(arguments, "cwd", path_absolute(arena, folder ? folder : "."));
    send_request(adapter, "runInTerminal", arguments);
    Waitable sources[] = {listener_waitable(&listener),
                          channel_waitable(&debugger_control(adapter->debugger)->interruptions)};
    return (wait_for_any(sources, COUNT_OF(sources), TERMINAL_MILLISECONDS) == 0 &&
            borrowed_terminal_init(&adapter->terminal, &listener)) ||
           FAIL(error, "the editor did not open a terminal for the program");
}

void terminal_return(Adapter *adapter)
{
    borrowed_terminal_deinit(&adapter->terminal);
}

void terminal_name_program(Adapter *adapter)
{
    borrowed_terminal_send_signals_to(&adapter->terminal,
                                      debugger_process_group(adapter->debugger));
}

bool dap_lend_terminal(const char *socket, Error *error)
{
    return terminal_lend(socket, error);
}
