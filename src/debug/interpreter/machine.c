#include "debug/interpreter/machine.h"

#include <stdlib.h>

#include "base/memory.h"
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/trusted.h"
#include "debug/interpreter/types.h"
#include "debug/session/session_private.h"
#include "target/heap.h"

enum {
    MOST_STACK_VALUES = 1 << 14,
    NULL_PAGES_SIZE = 1 << 16, /* An access below this is one through a null reference. */
    HANDLE_SPACING = 1 << 16,
};

static Machine *machine_create(Session *session)
{
    Machine *machine = memory_allocate(1, sizeof *machine);
    *machine =
        (Machine){session, target_epoch(session->target), .memory = {.target = session->target}};
    machine->values = memory_allocate(MOST_STACK_VALUES, sizeof(StackValue));
    machine->values_end = machine->values + MOST_STACK_VALUES;
    types_load_basics(machine);
    return machine;
}

void machine_destroy(Machine *machine)
{
    if (!machine)
        return;
    Map *maps[] = {&machine->types,   &machine->types_by_table, &machine->casts,
                   &machine->methods, &machine->overrides,      &machine->delegates};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_deinit(maps[i]);
    vector_deinit(&machine->handles);
    memory_deinit(&machine->memory);
    arena_deinit(&machine->arena);
    free(machine->values);
    free(machine);
}

Machine *session_machine(Session *session)
{
    if (!session->machine || session->machine->epoch != target_epoch(session->target)) {
        machine_destroy(session->machine);
        session->machine = machine_create(session);
    }
    return session->machine;
}

void machine_begin(Machine *machine, Overlay *overlay, Deadline deadline,
                   TrustedCalls *trusted_calls)
{
    machine->memory.overlay = overlay;
    machine->state = MACHINE_RUNNING;
    machine->trusted_calls = trusted_calls;
    machine->deadline = deadline;
    machine->is_out_of_time = false;
    machine->steps = 0;
    machine->top = machine->values;
    machine->stack_pointer = STACK_ADDRESS;
}

/* Failures. The first one counts. */

void machine_give_up(Machine *machine, const char *format, ...)
{
    if (!machine_runs(machine))
        return;
    CLEANUP(buffer_deinit) Buffer reason = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&reason, format, arguments);
    va_end(arguments);
    error_format(&machine->reason, "%s", buffer_string(&reason));
    machine->state = MACHINE_GAVE_UP;
}

/* The message names the framework method that the user's code called, and not its internals. */
void machine_needs_runtime(Machine *machine, const char *what)
{
    if (!machine_runs(machine))
        return;
    trusted_propose_call(machine);
    const Activation *frame = machine->frame;
    while (frame && frame->caller &&
           module_is_framework(frame->caller->method->method.member.module))
        frame = frame->caller;
    machine_give_up(machine, "%s needs %s", frame ? method_text(machine, frame->method) : "it",
                    what);
}

void machine_fault(Machine *machine, const char *exception)
{
    if (!machine_runs(machine))
        return;
    machine->fault = exception;
    machine->state = MACHINE_FAULTED;
}

void machine_check_time(Machine *machine)
{
    if (is_ready(machine->session->interruptions)) {
        machine_give_up(machine, "it was cancelled");
    } else if (!deadline_remaining(machine->deadline)) {
        machine->is_out_of_time = true;
        machine_give_up(machine, "it takes too long");
    }
}

StackValue *machine_peek(Machine *machine, size_t count)
{
    const StackValue *bottom = machine->frame ? machine->frame->bottom : machine->values;
    if (count <= (size_t)(machine->top - bottom))
        return machine->top - count;
    machine_give_up(machine, "its IL is invalid");
    return NULL;
}

/* Memory. */

uint64_t machine_not_null(Machine *machine, uint64_t address)
{
    if (address < NULL_PAGES_SIZE)
        machine_fault(machine, "NullReferenceException");
    return address;
}

/* The framework reads sizes from an array's method table, so reading at a type's handle gives those
 * sizes. */
static Span handle_contents(const Machine *machine, uint64_t address)
{
    uint64_t offset = address % HANDLE_SPACING;
    const LoadedType *type = machine_handle_record(machine, HANDLE_OF_TYPE, address - offset);
    return type ? span_skip(type->method_table_start, offset) : (Span){0};
}

/* Up to `size` bytes at the address. Empty after a failure. */
static Span reach(Machine *machine, uint64_t address, uint64_t size, bool to_change)
{
    machine_not_null(machine, address);
    if (!machine_runs(machine))
        return (Span){0};
    Span bytes = memory_at(&machine->memory, address, to_change);
    if (!bytes.size && !to_change)
        bytes = handle_contents(machine, address);
    if (!bytes.size)
        machine_needs_runtime(machine, "memory that cannot be read");
    return span_make(bytes.data, MINIMUM(bytes.size, size));
}

static void read_into(Machine *machine, uint64_t address, uint8_t *bytes, size_t size)
{
    Span part;
    for (; size && (part = reach(machine, address, size, false)).size; size -= part.size) {
        bytes = mempcpy(bytes, part.data, part.size);
        address += part.size;
    }
    memset(bytes, 0, size);
}

void machine_write_bytes(Machine *machine, uint64_t address, Span bytes)
{
    Span part;
    for (; bytes.size && (part = reach(machine, address, bytes.size, true)).size;
         bytes = span_skip(bytes, part.size)) {
        memcpy((uint8_t *)part.data, bytes.data, part.size);
        address += part.size;
    }
}

uint64_t machine_read(Machine *machine, uint64_t address, unsigned size)
{
    uint8_t bytes[sizeof(uint64_t)] = {0};
    read_into(machine, address, bytes, MINIMUM(size, sizeof bytes));
    return load_u64(bytes);
}

void machine_write(Machine *machine, uint64_t address, uint64_t bits, unsigned size)
{
    machine_write_bytes(machine, address, span_make(&bits, MINIMUM(size, sizeof bits)));
}

static bool check_size(Machine *machine, uint64_t size)
{
    if (size > OVERLAY_HEAP_LIMIT)
        machine_give_up(machine, "it needs too much memory");
    return size && machine_runs(machine);
}

void machine_read_bytes(Machine *machine, uint64_t address, size_t size, Buffer *bytes)
{
    if (check_size(machine, size))
        read_into(machine, address, buffer_extend(bytes, size), size);
}

void machine_copy(Machine *machine, uint64_t to, uint64_t from, uint64_t size)
{
    uint8_t small[256];
    if (size <= sizeof small) {
        read_into(machine, from, small, size);
        machine_write_bytes(machine, to, span_make(small, size));
        return;
    }
    CLEANUP(buffer_deinit) Buffer large = {0};
    machine_read_bytes(machine, from, size, &large);
    machine_write_bytes(machine, to, buffer_span(&large));
    machine_check_time(machine);
}

void machine_fill(Machine *machine, uint64_t address, uint8_t byte, uint64_t size)
{
    Span part;
    for (; check_size(machine, size) && (part = reach(machine, address, size, true)).size;
         size -= part.size) {
        memset((uint8_t *)part.data, byte, part.size);
        address += part.size;
    }
}

uint64_t machine_allocate(Machine *machine, uint64_t size)
{
    uint64_t address = overlay_allocate(machine->memory.overlay, size);
    if (!address)
        machine_give_up(machine, "it needs too much memory");
    return address;
}

uint64_t machine_allocate_on_stack(Machine *machine, uint64_t size)
{
    uint64_t address = machine->stack_pointer, used = address - STACK_ADDRESS;
    if (size > OVERLAY_STACK_SIZE - used) {
        machine_give_up(machine, "its calls nest too deeply");
        return 0;
    }
    memset(machine->memory.stack + used, 0, size);
    machine->stack_pointer += ALIGN_UP(size, POINTER_SIZE);
    return address;
}

/* Handles. */

uint64_t machine_new_handle(Machine *machine, HandleKind kind, void *record)
{
    VECTOR_PUSH(&machine->handles, (Handle){kind, record});
    return HANDLES_ADDRESS + (machine->handles.count - 1) * HANDLE_SPACING;
}

void *machine_handle_record(const Machine *machine, HandleKind kind, uint64_t handle)
{
    uint64_t index = (handle - HANDLES_ADDRESS) / HANDLE_SPACING;
    return index < machine->handles.count && machine->handles.items[index].kind == kind
               ? machine->handles.items[index].record
               : NULL;
}
