/* The borrower attaches itself to the lender's console, so that the program which it starts runs in
 * that console and gets its Ctrl-C. */
#include "os/terminal_lending.h"

#include "os/windows/console.h"
#include "os/windows/control_events.h"
#include "os/windows/streams.h"

typedef struct Loan {
    DWORD process_id;
    HANDLE streams[STANDARD_STREAM_COUNT]; /* As the lender knows them. */
} Loan;

bool terminal_lend(const char *path, Error *error)
{
    control_events_ignore();
    console_restore();
    CLEANUP(stream_close) Stream connection = stream_connect(path, error);
    if (!stream_is_open(connection))
        return false;
    Loan loan = {.process_id = GetCurrentProcessId()};
    for (StandardStream each = 0; each < STANDARD_STREAM_COUNT; each++)
        loan.streams[each] = standard_handle(each);
    if (!stream_write(connection, span_make(&loan, sizeof loan)))
        return FAIL(error, "cannot hand the terminal to the debugger");
    wait_for(stream_waitable(connection), WAIT_FOREVER);
    return true;
}

bool borrowed_terminal_init(BorrowedTerminal *terminal, const Listener *listener)
{
    *terminal = (BorrowedTerminal){.lender = listener_accept(listener)};
    Loan loan;
    if (!stream_read_exactly(terminal->lender, &loan, sizeof loan))
        return false;
    FreeConsole();
    AttachConsole(loan.process_id);
    control_events_ignore();
    CLEANUP(handle_close) HANDLE lender = OpenProcess(PROCESS_DUP_HANDLE, false, loan.process_id);
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++) {
        HANDLE copy = NULL;
        DuplicateHandle(lender, loan.streams[i], GetCurrentProcess(), &copy, 0, false,
                        DUPLICATE_SAME_ACCESS);
        terminal->streams[i] = stream_of_handles(copy, copy, false);
    }
    return lender;
}

void borrowed_terminal_deinit(BorrowedTerminal *terminal)
{
    if (stream_is_open(terminal->lender))
        FreeConsole();
    stream_close(&terminal->lender);
    for (size_t i = 0; i < STANDARD_STREAM_COUNT; i++)
        stream_close(&terminal->streams[i]);
}

/* The console does that by itself. */
void borrowed_terminal_send_signals_to(BorrowedTerminal *terminal, uint32_t group)
{
    (void)terminal;
    (void)group;
}
