#include "cli/endings.h"

#include <jansson.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "os/file.h"
#include "os/memory_limit.h"
#include "os/stream.h"

static const char *error_start;

static bool say(const char *text)
{
    return stream_write(STDERR_FILENO, span_of(text));
}

/* Several threads may fail at once, and the first speaks for all. */
_Noreturn static void fail_now(const char *subject, const char *what)
{
    static atomic_flag is_failing = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_failing))
        pause();
    (void)(say(error_start) && say(subject) && say(what));
    _exit(EXIT_BAD_INPUT);
}

static void fail_without_memory(void)
{
    fail_now("", "out of memory\n");
}

static void *allocate_for_json(size_t size)
{
    return memory_resize(NULL, size, 1);
}

void end_cleanly_without_memory(const char *prefix)
{
    error_start = prefix;
    memory_when_exhausted(fail_without_memory);
    memory_fit_limit();
    json_set_alloc_funcs(allocate_for_json, free);
}

static void on_bus_error(int number, siginfo_t *fault, void *context)
{
    (void)context;
    const char *path = fault->si_code == BUS_ADRERR ? mapped_file_path_at(fault->si_addr) : NULL;
    if (path)
        fail_now(path, ": the file was cut short, or its disk failed, while it was being read\n");
    signal(number, SIG_DFL);
    raise(number);
}

/* Unlike SIG_IGN, this is not handed on to the programs that we run. */
static void pass_over(int number)
{
    (void)number;
}

static void catch_unless_ignored(int number, void (*handler)(int))
{
    struct sigaction before;
    if (sigaction(number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void end_cleanly_at_signals(void)
{
    catch_unless_ignored(SIGXFSZ, pass_over);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

int end_with_output_flushed(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    Error error;
    file_failure(&error, "write", "standard output");
    fprintf(stderr, "%s%s\n", error_start, error.message);
    return EXIT_BAD_INPUT;
}
