#include "os/faults.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "os/file.h"
#include "os/system.h"

static void (*end_for_mapped_file)(const char *path);

void fault_exit(int status, const char *const *message)
{
    static atomic_flag is_exiting = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_exiting))
        pause();
    while (*message && descriptor_write(STDERR_FILENO, span_of(*message)))
        message++;
    _exit(status);
}

static void on_bus_error(int number, siginfo_t *fault, void *context)
{
    (void)context;
    const char *path = fault->si_code == BUS_ADRERR ? mapped_file_path_at(fault->si_addr) : NULL;
    if (path)
        end_for_mapped_file(path);
    signal(number, SIG_DFL);
    raise(number);
}

void faults_catch_for_mapped_files(void (*end)(const char *path))
{
    end_for_mapped_file = end;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              NULL);
}

/* Unlike SIG_IGN, an empty handler is not inherited by the programs that ilk runs. */
static void do_nothing(int number)
{
    (void)number;
}

void faults_survive_file_size_limit(void)
{
    struct sigaction before;
    if (sigaction(SIGXFSZ, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART},
                  NULL);
}
