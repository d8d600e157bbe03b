#include "target/cordebug/data_access.h"

#include "format/pe/format.h"
#include "target/cordebug/library.h"
#include "target/cordebug/process_private.h"

/* The slots of ICLRDataTarget. */
enum {
    TARGET_MACHINE = 3,
    TARGET_POINTER_SIZE,
    TARGET_IMAGE_BASE,
    TARGET_READ,
    TARGET_WRITE,
    TARGET_READ_TLS,
    TARGET_WRITE_TLS,
    TARGET_THREAD_ID,
    TARGET_READ_CONTEXT,
    TARGET_WRITE_CONTEXT,
    TARGET_REQUEST,
};

static ComResult query(DataAccess *self, const Guid *id, void **result)
{
    bool is_known = guid_equal(*id, com_interface_id(INTERFACE_UNKNOWN)) ||
                    guid_equal(*id, com_interface_id(INTERFACE_DATA_TARGET));
    *result = is_known ? self : NULL;
    return is_known ? COM_OK : COM_NO_INTERFACE;
}

/* The object outlasts the library's hold on it. */
static uint32_t count_reference(void)
{
    return 1;
}

static ComResult get_machine(DataAccess *self, uint32_t *machine)
{
    (void)self;
    *machine = PE_MACHINE_AMD64;
    return COM_OK;
}

static ComResult get_pointer_size(DataAccess *self, uint32_t *size)
{
    (void)self;
    *size = sizeof(uint64_t);
    return COM_OK;
}

/* It asks only for the runtime's. */
static ComResult get_image_base(DataAccess *self, const void *name, uint64_t *address)
{
    (void)name;
    *address = self->process->runtime_address;
    return COM_OK;
}

static ComResult read_bytes(DataAccess *self, uint64_t address, uint8_t *bytes, uint32_t size,
                            uint32_t *count)
{
    size_t done = 0;
    ComResult result =
        COM_CALL(PROCESS_READ_MEMORY, self->process->controller, address, size, bytes, &done);
    *count = (uint32_t)done;
    return result;
}

static ComResult refuse(void)
{
    return COM_NO_INTERFACE;
}

static ComMethod *const target_methods[] = {
    [SLOT_UNKNOWN_QUERY] = (ComMethod *)query,
    [SLOT_UNKNOWN_RETAIN] = (ComMethod *)count_reference,
    [SLOT_UNKNOWN_RELEASE] = (ComMethod *)count_reference,
    [TARGET_MACHINE] = (ComMethod *)get_machine,
    [TARGET_POINTER_SIZE] = (ComMethod *)get_pointer_size,
    [TARGET_IMAGE_BASE] = (ComMethod *)get_image_base,
    [TARGET_READ] = (ComMethod *)read_bytes,
    [TARGET_WRITE] = (ComMethod *)refuse,
    [TARGET_READ_TLS] = (ComMethod *)refuse,
    [TARGET_WRITE_TLS] = (ComMethod *)refuse,
    [TARGET_THREAD_ID] = (ComMethod *)refuse,
    [TARGET_READ_CONTEXT] = (ComMethod *)refuse,
    [TARGET_WRITE_CONTEXT] = (ComMethod *)refuse,
    [TARGET_REQUEST] = (ComMethod *)refuse,
};

static void data_access_init(DataAccess *access, ClrProcess *process)
{
    *access = (DataAccess){target_methods, process, NULL, process->epoch};
    WordMethod *create = debugging_library_symbol("CLRDataCreateInstance");
    Guid id = com_interface_id(INTERFACE_DATA);
    uintptr_t words[CALL_WORD_COUNT] = {(uintptr_t)&id, (uintptr_t)access,
                                        (uintptr_t)&access->reader};
    ComResult result;
    if (!create || !contained_call(create, words, &result) || result < 0)
        access->reader = NULL;
}

void data_access_deinit(DataAccess *access)
{
    com_release(access->reader);
}

void *process_data(ClrProcess *process)
{
    DataAccess *access = &process->data;
    if (!access->methods)
        data_access_init(access, process);
    if (access->epoch != process->epoch) {
        COM_LOCAL cache = com_query(access->reader, INTERFACE_DATA_PROCESS);
        COM_CALL(DATA_PROCESS_FLUSH, cache);
        access->epoch = process->epoch;
    }
    return access->reader;
}
