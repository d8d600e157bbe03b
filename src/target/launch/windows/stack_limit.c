#include "target/launch/stack_limit.h"

#include "target/launch/windows/remote.h"

enum {
    GROWTH = 32,
    LARGEST_GROWN_SIZE = 1 << 30,
    USUAL_SIZE = 3 << 19,
};

/* A stack is only reserved until it is used. */
uint64_t stack_size_enlarge(ProcessId process, uint64_t size)
{
    (void)process;
    return size >= LARGEST_GROWN_SIZE ? size : MINIMUM(size * GROWTH, LARGEST_GROWN_SIZE);
}

/* A thread that has never run has its routine and that routine's argument in these registers. */
static bool replace_thread(HANDLE process, HANDLE thread, uint64_t entry, uint64_t stack_size)
{
    CONTEXT context = {.ContextFlags = CONTEXT_INTEGER};
    if (!GetThreadContext(thread, &context) || context.Rcx != entry)
        return false;
    // NOLINTBEGIN(*-int-to-ptr)
    CLEANUP(handle_close)
    HANDLE other = CreateRemoteThread(process, NULL, stack_size, (LPTHREAD_START_ROUTINE)entry,
                                      (void *)context.Rdx,
                                      CREATE_SUSPENDED | STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    // NOLINTEND(*-int-to-ptr)
    return other && TerminateThread(thread, 0);
}

/* The executable says how large the first thread's stack is. So a process that has yet to run gets
 * another first thread. One that has run, as below a followed command, keeps its stack. */
void main_stack_enlarge(MainStack *stack, ProcessId process)
{
    uint64_t image = process_image_address(process);
    IMAGE_OPTIONAL_HEADER64 header = process_module_headers(process, image).OptionalHeader;
    stack->soft_limit = header.SizeOfStackReserve;
    CLEANUP(vector_deinit) ProcessIds threads = {0};
    process_list_threads(process, &threads);
    if (threads.count != 1 || !stack->soft_limit)
        return;
    CLEANUP(handle_close) HANDLE handle = OpenProcess(PROCESS_ALL_ACCESS, false, (DWORD)process);
    CLEANUP(handle_close)
    HANDLE thread = OpenThread(THREAD_ALL_ACCESS, false, (DWORD)threads.items[0]);
    replace_thread(handle, thread, image + header.AddressOfEntryPoint,
                   stack_size_enlarge(process, stack->soft_limit));
}

/* `enlarged` is never set here, so there is no limit to restore. */
void main_stack_restore_limit(const MainStack *stack, ProcessId process)
{
    (void)stack, (void)process;
}

uint64_t main_stack_default_size(const MainStack *stack)
{
    return stack->soft_limit ? stack->soft_limit : USUAL_SIZE;
}
