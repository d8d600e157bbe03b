#include "os/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/macros.h"

static _Atomic(const SignalListener *) ending_listener, interrupt_listener;

/* The signal's default action is back in place by now. */
static void on_ending_signal(int number)
{
    const SignalListener *listener = ending_listener;
    if (listener)
        listener->hear(listener->context, number);
    else
        raise(number);
}

static void catch_unless_ignored(int number, struct sigaction action)
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
        sigaction(number, &action, NULL);
}

static void catch_ending_signal(int number)
{
    struct sigaction action = {.sa_handler = on_ending_signal,
                               .sa_flags = SA_RESTART | SA_RESETHAND};
    catch_unless_ignored(number, action);
}

void ending_signals_catch(const SignalListener *listener)
{
    static const int numbers[] = {SIGHUP,  SIGQUIT,   SIGILL,  SIGTRAP, SIGABRT, SIGBUS,    SIGFPE,
                                  SIGUSR1, SIGSEGV,   SIGUSR2, SIGALRM, SIGTERM, SIGSTKFLT, SIGXCPU,
                                  SIGXFSZ, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR,  SIGSYS};
    ending_listener = listener;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        catch_ending_signal(numbers[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        catch_ending_signal(number);
    signal(SIGPIPE, SIG_IGN);
}

void ending_signals_release(void)
{
    ending_listener = NULL;
}

void ending_signals_add_interrupt(void)
{
    catch_ending_signal(SIGINT);
}

static void end_unless_typed(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (details->si_code == SI_KERNEL)
        return;
    signal(number, SIG_DFL);
    on_ending_signal(number);
}

void ending_signals_add_interrupt_unless_typed(void)
{
    struct sigaction action = {.sa_sigaction = end_unless_typed,
                               .sa_flags = SA_RESTART | SA_SIGINFO};
    catch_unless_ignored(SIGINT, action);
}

void ending_signals_report_closed_pipe(void)
{
    on_ending_signal(SIGPIPE);
}

void ending_signal_deliver(int number)
{
    signal(number, SIG_DFL);
    kill(getpid(), number);
}

static void on_interrupt(int number)
{
    const SignalListener *listener = interrupt_listener;
    if (listener)
        listener->hear(listener->context, number);
}

/* Without SA_RESTART, so that a read from the terminal fails with EINTR. */
void interrupts_catch(const SignalListener *listener)
{
    interrupt_listener = listener;
    struct sigaction action = {.sa_handler = listener ? on_interrupt : SIG_IGN};
    sigaction(SIGINT, &action, NULL);
}

/* It goes to the process, since the calling thread may have it blocked. */
void raise_interrupt(void)
{
    kill(getpid(), SIGINT);
}

void raise_suspension(void)
{
    raise(SIGTSTP);
}

#define KNOWN(name)      \
    {                    \
#name, SIG##name \
    }

static const struct {
    const char *name;
    int number;
} known_signals[] = {
    KNOWN(HUP),  KNOWN(INT),    KNOWN(QUIT), KNOWN(ILL),  KNOWN(TRAP),   KNOWN(ABRT), KNOWN(BUS),
    KNOWN(FPE),  KNOWN(KILL),   KNOWN(USR1), KNOWN(SEGV), KNOWN(USR2),   KNOWN(PIPE), KNOWN(ALRM),
    KNOWN(TERM), KNOWN(STKFLT), KNOWN(CHLD), KNOWN(CONT), KNOWN(STOP),   KNOWN(TSTP), KNOWN(TTIN),
    KNOWN(TTOU), KNOWN(URG),    KNOWN(XCPU), KNOWN(XFSZ), KNOWN(VTALRM), KNOWN(PROF), KNOWN(WINCH),
    KNOWN(IO),   KNOWN(POLL),   KNOWN(PWR),  KNOWN(SYS),
};

static int signal_named(Span name)
{
    const Span prefix = SPAN("SIG");
    if (name.size > prefix.size &&
        span_equal_in_any_case(span_make(name.data, prefix.size), prefix))
        name = span_skip(name, prefix.size);
    for (size_t i = 0; i < COUNT_OF(known_signals); i++)
        if (span_equal_in_any_case(name, span_of(known_signals[i].name)))
            return known_signals[i].number;
    return 0;
}

bool signal_parse(Span text, int *number, Error *error)
{
    *number = signal_named(text);
    if (*number)
        return true;
    size_t size = 0;
    while (isdigit(span_at(text, size)) && *number < NSIG)
        *number = *number * 10 + text.data[size++] - '0';
    return (size && size == text.size && *number < NSIG) ||
           FAIL(error, "expected a signal's name or number, such as SIGINT or 2");
}

const char *signal_description(int number)
{
    return strsignal(number);
}

bool signal_always_suspends(int number)
{
    return number == SIGSTOP;
}
