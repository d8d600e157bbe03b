#include "target/cordebug/containment.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/macros.h"

enum {
    PAGE = 4096,
    NULL_REACH = 1 << 16, /* A fault below this comes from a null pointer. */
};

/* Signals belong to the whole process, and so does the library. */
static atomic_bool is_lost, forgives_stray_reads;
static _Atomic uint64_t call_edges; /* It is odd during a call on the counted thread. */
static pthread_t counted_thread;

/* A call of a method of an object that is being destroyed aborts. */
static const int faults[] = {SIGSEGV, SIGABRT};
static struct sigaction earlier_actions[NSIG];

static _Thread_local sigjmp_buf *way_out;
static _Thread_local bool is_counted;

/* A write to the page still faults. */
static bool map_zeros_at(char *address)
{
    return (uintptr_t)address >= NULL_REACH &&
           mmap(address - (uintptr_t)address % PAGE, PAGE, PROT_READ,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != MAP_FAILED;
}

/* The jump passes over the library's frames alone, so none of our cleanups is skipped. */
static void on_fault(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (forgives_stray_reads && number == SIGSEGV && details->si_code == SEGV_MAPERR &&
        map_zeros_at(details->si_addr))
        return;
    if (way_out)
        siglongjmp(*way_out, 1);
    if (number == SIGSEGV && details->si_code == SI_TKILL)
        return; /* The call that was to be abandoned has just returned. */
    sigaction(number, &earlier_actions[number], NULL);
    if (number == SIGABRT || details->si_code == SI_USER)
        raise(number);
}

void containment_begin(void)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER};
    struct sigaction before;
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (sigaction(faults[i], &action, &before) == 0 && before.sa_sigaction != on_fault)
            earlier_actions[faults[i]] = before;
    counted_thread = pthread_self();
    is_counted = true;
}

bool contained_call(WordMethod *method, const uintptr_t words[CALL_WORD_COUNT], int32_t *result)
{
    if (is_lost)
        return false;
    sigjmp_buf here, *outer = way_out;
    call_edges += is_counted && !outer;
    way_out = &here;
    if (sigsetjmp(here, 0) == 0)
        *result = method(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
    else
        is_lost = true;
    way_out = outer;
    call_edges += is_counted && !outer;
    return !is_lost;
}

bool library_is_lost(void)
{
    return is_lost;
}

void containment_forgive_stray_reads(bool is_on)
{
    forgives_stray_reads = is_on;
}

uint64_t contained_call_number(void)
{
    uint64_t edges = call_edges;
    return edges % 2 ? edges : 0;
}

void contained_call_abandon(void)
{
    pthread_kill(counted_thread, SIGSEGV);
}
