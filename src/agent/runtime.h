/* The part of the runtime's profiling interfaces that the agent calls, under their names in its
 * corprof.idl. An object starts with a pointer to its vtable. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int32_t HRESULT; /* Negative for a failure. */
typedef uintptr_t ModuleID;
typedef void VtableEntry(void);

#define S_OK 0
#define E_NOINTERFACE ((HRESULT)0x80004002)
#define E_FAIL ((HRESULT)0x80004005)

typedef struct IID {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} IID;

typedef struct IUnknown IUnknown;
typedef struct ICorProfilerInfo4 ICorProfilerInfo4;
typedef struct ICorProfilerModuleEnum ICorProfilerModuleEnum;
typedef struct ICorProfilerFunctionControl ICorProfilerFunctionControl;
typedef struct IMetaDataEmit IMetaDataEmit;

/* Declares a COM method: its vtable slot, then its parameter types, starting with the object
 * itself. */
#define RUNTIME_METHOD(interface, method, slot, ...) \
    enum {                                           \
        SLOT_##interface##_##method = (slot)         \
    };                                               \
    typedef HRESULT interface##_##method(__VA_ARGS__)

RUNTIME_METHOD(IUnknown, QueryInterface, 0, IUnknown *, const IID *, void **);
RUNTIME_METHOD(IUnknown, Release, 2, IUnknown *);

RUNTIME_METHOD(ICorProfilerInfo4, SetEventMask, 16, ICorProfilerInfo4 *, uint32_t);
RUNTIME_METHOD(ICorProfilerInfo4, GetModuleMetaData, 21, ICorProfilerInfo4 *, ModuleID, uint32_t,
               const IID *, void **);
RUNTIME_METHOD(ICorProfilerInfo4, EnumModules, 66, ICorProfilerInfo4 *, ICorProfilerModuleEnum **);
RUNTIME_METHOD(ICorProfilerInfo4, GetModuleInfo2, 70, ICorProfilerInfo4 *, ModuleID, uint64_t *,
               uint32_t, uint32_t *, void *, void *, uint32_t *);
RUNTIME_METHOD(ICorProfilerInfo4, RequestReJIT, 73, ICorProfilerInfo4 *, uint32_t, const ModuleID *,
               const uint32_t *);
RUNTIME_METHOD(ICorProfilerInfo4, RequestRevert, 74, ICorProfilerInfo4 *, uint32_t,
               const ModuleID *, const uint32_t *, HRESULT *);

RUNTIME_METHOD(ICorProfilerModuleEnum, Next, 7, ICorProfilerModuleEnum *, uint32_t, ModuleID *,
               uint32_t *);

RUNTIME_METHOD(ICorProfilerFunctionControl, SetCodegenFlags, 3, ICorProfilerFunctionControl *,
               uint32_t);
RUNTIME_METHOD(ICorProfilerFunctionControl, SetILFunctionBody, 4, ICorProfilerFunctionControl *,
               uint32_t, const void *);
RUNTIME_METHOD(ICorProfilerFunctionControl, SetILInstrumentedCodeMap, 5,
               ICorProfilerFunctionControl *, uint32_t, const void *);

RUNTIME_METHOD(IMetaDataEmit, GetTokenFromSig, 23, IMetaDataEmit *, const void *, uint32_t,
               uint32_t *);

#define FIRST_ARGUMENT(first, ...) first

/* COM_CALL(ICorProfilerInfo4, SetEventMask, info, mask) */
#define COM_CALL(interface, method, ...)                        \
    ((interface##_##method *)(*(VtableEntry ***)FIRST_ARGUMENT( \
        __VA_ARGS__, 0))[SLOT_##interface##_##method])(__VA_ARGS__)
