#include "target/cordebug/data_access.h"

#include "arch/architecture.h"
#include "target/cordebug/library.h"
#include "target/cordebug/process_private.h"

/* The slots of ICLRDataTarget. */
enum {
    SLOT_GetMachineType = 3,
    SLOT_GetPointerSize,
    SLOT_GetImageBase,
    SLOT_ReadVirtual,
    SLOT_WriteVirtual,
    SLOT_GetTLSValue,
    SLOT_SetTLSValue,
    SLOT_GetCurrentThreadID,
    SLOT_GetThreadContext,
    SLOT_SetThreadContext,
    SLOT_Request,
};

static HRESULT query(DataAccess *self, const Guid *id, void **result)
{
    bool is_known = guid_equal(*id, IID_IUnknown) || guid_equal(*id, IID_ICLRDataTarget);
    *result = is_known ? self : NULL;
    return is_known ? S_OK : E_NOINTERFACE;
}

/* Needs no real count, since the object outlives the library's use of it. */
static uint32_t count_reference(void)
{
    return 1;
}

static HRESULT get_machine(DataAccess *self, uint32_t *machine)
{
    (void)self;
    *machine = architecture_of_host()->pe_machine;
    return S_OK;
}

static HRESULT get_pointer_size(DataAccess *self, uint32_t *size)
{
    (void)self;
    *size = sizeof(uint64_t);
    return S_OK;
}

/* The library asks only for the runtime's base address. */
static HRESULT get_image_base(DataAccess *self, const void *name, uint64_t *address)
{
    (void)name;
    *address = self->target->runtime_address;
    return S_OK;
}

static HRESULT read_bytes(DataAccess *self, uint64_t address, uint8_t *bytes, uint32_t size,
                          uint32_t *count)
{
    size_t done = 0;
    HRESULT result = COM_CALL(ICorDebugProcess, ReadMemory, self->target->controller, address, size,
                              bytes, &done);
    *count = (uint32_t)done;
    return result;
}

static HRESULT refuse(void)
{
    return E_NOINTERFACE;
}

static ComMethod *const target_methods[] = {
    [SLOT_IUnknown_QueryInterface] = (ComMethod *)query,
    [SLOT_IUnknown_AddRef] = (ComMethod *)count_reference,
    [SLOT_IUnknown_Release] = (ComMethod *)count_reference,
    [SLOT_GetMachineType] = (ComMethod *)get_machine,
    [SLOT_GetPointerSize] = (ComMethod *)get_pointer_size,
    [SLOT_GetImageBase] = (ComMethod *)get_image_base,
    [SLOT_ReadVirtual] = (ComMethod *)read_bytes,
    [SLOT_WriteVirtual] = (ComMethod *)refuse,
    [SLOT_GetTLSValue] = (ComMethod *)refuse,
    [SLOT_SetTLSValue] = (ComMethod *)refuse,
    [SLOT_GetCurrentThreadID] = (ComMethod *)refuse,
    [SLOT_GetThreadContext] = (ComMethod *)refuse,
    [SLOT_SetThreadContext] = (ComMethod *)refuse,
    [SLOT_Request] = (ComMethod *)refuse,
};

static void data_access_init(DataAccess *access, Target *target)
{
    *access = (DataAccess){target_methods, target, NULL, target->epoch};
    HRESULT(*create)
    (const Guid *, DataAccess *, ISOSDacInterface **) =
        data_access_library_symbol("CLRDataCreateInstance");
    if (!create || create(&IID_ISOSDacInterface, access, &access->reader) < 0)
        access->reader = NULL;
}

void data_access_deinit(DataAccess *access)
{
    com_release(access->reader);
}

ISOSDacInterface *process_data(Target *target)
{
    DataAccess *access = &target->data;
    if (!access->methods)
        data_access_init(access, target);
    if (access->epoch != target->epoch) {
        COM_LOCAL IXCLRDataProcess *cache = COM_QUERY(IXCLRDataProcess, access->reader);
        COM_CALL(IXCLRDataProcess, Flush, cache);
        access->epoch = target->epoch;
    }
    return access->reader;
}
