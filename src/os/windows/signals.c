/* Windows has no signals, but its console sends control events, each on a new thread. Ctrl-C is the
 * interrupt. Ctrl-Break and closing the console are the ending signals. */
#include "os/signals.h"

#include <signal.h>
#include <stdatomic.h>

#include "os/global_lock.h"
#include "os/held_signals.h"
#include "os/windows/console.h"
#include "os/windows/control_events.h"

enum {
    SIGNAL_OF_CLOSED_PIPE = 13
};

typedef enum InterruptUse {
    INTERRUPT_ENDS_AT_ONCE,
    INTERRUPT_IS_ENDING_SIGNAL,
    INTERRUPT_IS_CAUGHT, /* By interrupt_listener, or else it is dropped. */
} InterruptUse;

static _Atomic(const SignalListener *) ending_listener, interrupt_listener;
static _Atomic InterruptUse interrupt_use;
static atomic_int holders, held_signal;
static atomic_bool ignores_events;

static void tell_listener(const SignalListener *listener, int number)
{
    if (listener)
        listener->hear(listener->context, number);
}

static void take_signal(int number)
{
    if (number == SIGINT && interrupt_use == INTERRUPT_IS_CAUGHT)
        tell_listener(interrupt_listener, number);
    else if (holders)
        held_signal = number;
    else if (ending_listener && (number != SIGINT || interrupt_use == INTERRUPT_IS_ENDING_SIGNAL))
        tell_listener(ending_listener, number);
    else
        ending_signal_deliver(number);
}

/* Once the console is closed, the process ends as soon as this returns, or after a few seconds. */
static BOOL WINAPI on_control_event(DWORD event)
{
    if (!ignores_events || event >= CTRL_CLOSE_EVENT)
        take_signal(event == CTRL_C_EVENT ? SIGINT : SIGTERM);
    if (event >= CTRL_CLOSE_EVENT)
        Sleep(INFINITE);
    return true;
}

/* Attaching to another console removes the handlers, so it is never taken for granted. */
void control_events_catch(void)
{
    global_lock();
    SetConsoleCtrlHandler(on_control_event, false);
    SetConsoleCtrlHandler(on_control_event, true);
    global_unlock();
}

void control_events_ignore(void)
{
    ignores_events = true;
    control_events_catch();
}

void held_signals_init(HeldSignals *held)
{
    held->blocked = 1;
    holders++;
}

void held_signals_deinit(HeldSignals *held)
{
    int number = held->blocked && !--holders ? atomic_exchange(&held_signal, 0) : 0;
    held->blocked = 0;
    if (number)
        take_signal(number);
}

bool held_signal_is_pending(void)
{
    return held_signal;
}

/* A program that ilk starts inherits what ilk did, since ilk never changes that. */
void inherited_signals_save(void)
{
}

void ending_signals_catch(const SignalListener *listener)
{
    ending_listener = listener;
}

void ending_signals_release(void)
{
    ending_listener = NULL;
}

void ending_signals_add_interrupt(void)
{
    interrupt_use = INTERRUPT_IS_ENDING_SIGNAL;
}

/* Every interrupt goes to all programs in the console. */
void ending_signals_add_interrupt_unless_typed(void)
{
    interrupts_catch(NULL);
}

void ending_signals_report_closed_pipe(void)
{
    take_signal(SIGNAL_OF_CLOSED_PIPE);
}

void ending_signal_deliver(int number)
{
    console_restore();
    TerminateProcess(GetCurrentProcess(),
                     number == SIGNAL_OF_CLOSED_PIPE ? EXIT_FAILURE : STATUS_CONTROL_C_EXIT);
}

void interrupts_catch(const SignalListener *listener)
{
    interrupt_listener = listener;
    interrupt_use = INTERRUPT_IS_CAUGHT;
}

void raise_interrupt(void)
{
    take_signal(SIGINT);
}

/* Windows has no job control. */
void raise_suspension(void)
{
}

int system_start_background_thread(uv_thread_t *thread, uv_thread_cb run, void *argument)
{
    return uv_thread_create(thread, run, argument);
}

bool signal_parse(Span text, int *number, Error *error)
{
    (void)text;
    *number = 0;
    return FAIL(error, "Windows has no signals");
}

const char *signal_description(int number)
{
    (void)number;
    return "";
}

bool signal_always_suspends(int number)
{
    (void)number;
    return false;
}
