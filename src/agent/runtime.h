/* The part of the runtime's profiling interfaces that the agent calls. An object starts with a
 * pointer to its table of methods. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int32_t Result; /* Negative for a failure. */
typedef uintptr_t ModuleId;
typedef void Method(void);

#define RESULT_OK 0
#define RESULT_NO_INTERFACE ((Result)0x80004002)
#define RESULT_FAILED ((Result)0x80004005)

typedef struct InterfaceId {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} InterfaceId;

#define RUNTIME_METHOD(name, slot, ...) \
    enum {                              \
        SLOT_##name = (slot)            \
    };                                  \
    typedef Result Method_##name(__VA_ARGS__)

RUNTIME_METHOD(QUERY, 0, void *, const InterfaceId *, void **);
RUNTIME_METHOD(RELEASE, 2, void *);

/* ICorProfilerInfo4. */
RUNTIME_METHOD(SET_EVENT_MASK, 16, void *, uint32_t);
RUNTIME_METHOD(MODULE_METADATA, 21, void *, ModuleId, uint32_t, const InterfaceId *, void **);
RUNTIME_METHOD(ALL_MODULES, 66, void *, void **);
RUNTIME_METHOD(MODULE_INFO, 70, void *, ModuleId, uint64_t *, uint32_t, uint32_t *, void *, void *,
               uint32_t *);
RUNTIME_METHOD(REQUEST_REJIT, 73, void *, uint32_t, const ModuleId *, const uint32_t *);
RUNTIME_METHOD(REQUEST_REVERT, 74, void *, uint32_t, const ModuleId *, const uint32_t *, Result *);

/* ICorProfilerModuleEnum. */
RUNTIME_METHOD(NEXT_MODULE, 7, void *, uint32_t, ModuleId *, uint32_t *);

/* ICorProfilerFunctionControl. */
RUNTIME_METHOD(SET_CODE_FLAGS, 3, void *, uint32_t);
RUNTIME_METHOD(SET_BODY, 4, void *, uint32_t, const void *);
RUNTIME_METHOD(SET_MAP, 5, void *, uint32_t, const void *);

/* IMetaDataEmit. */
RUNTIME_METHOD(TOKEN_OF_SIGNATURE, 23, void *, const void *, uint32_t, uint32_t *);

#define FIRST_ARGUMENT(first, ...) first

/* CALL(SET_EVENT_MASK, info, mask) */
#define CALL(name, ...) \
    ((Method_##name *)(*(Method ***)FIRST_ARGUMENT(__VA_ARGS__, 0))[SLOT_##name])(__VA_ARGS__)
