/* Calling the runtime's COM objects from C. Only this folder includes this file.
 *
 * An object starts with a pointer to its vtable, whose methods follow the platform's ordinary
 * calling convention. cordebug.def lists the interfaces and methods. */
#pragma once

#include "base/error.h"
#include "base/guid.h"
#include "base/vector.h"
#include "target/cordebug/hresult.h"

typedef int32_t BOOL;
typedef void ComMethod(void);

typedef struct COR_TYPEID {
    uint64_t method_table, array_part;
} COR_TYPEID;

/* Each interface is a struct that exists only for the compiler's checks: it has a member named
 * after itself, and one for each interface that it derives from. */
#define COM_FIRST(first, ...) first
#define INTERFACE(...)                         \
    typedef struct COM_FIRST(__VA_ARGS__, 0) { \
        char __VA_ARGS__;                      \
    } COM_FIRST(__VA_ARGS__, 0);
#define IID(interface, ...) static const Guid IID_##interface = GUID_INIT(__VA_ARGS__);
#include "target/cordebug/cordebug.def"

#define METHOD(interface, method, slot, ...) \
    enum {                                   \
        SLOT_##interface##_##method = (slot) \
    };                                       \
    typedef HRESULT interface##_##method(__VA_ARGS__);
#include "target/cordebug/cordebug.def"

/* Casts to the object's own interface or a base interface. Any other cast does not compile. */
#define COM_UPCAST(interface, object) ((void)sizeof((object)->interface), (interface *)(object))

enum {
    COM_ARGUMENT_COUNT = 6
};

/* Every call of a method goes through this, so that the watchdog sees one that does not return. */
HRESULT com_invoke(void *object, unsigned slot, const uintptr_t arguments[COM_ARGUMENT_COUNT]);

/* com_watch_calls makes the calling thread the one whose calls are watched. com_watched_call is for
 * any thread, and returns a number for the call that is under way, or zero if there is none. */
void com_watch_calls(void);
uint64_t com_watched_call(void);

#define COM_INVOKE(slot, object, a, b, c, d, e, f, ...)                                            \
    com_invoke(object, slot,                                                                       \
               (const uintptr_t[]){(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), \
                                   (uintptr_t)(e), (uintptr_t)(f)})

/* COM_CALL(ICorDebugThread, GetID, thread, &id). A null object fails, so a chain of calls needs one
 * check. The `sizeof`s have the compiler check the types of the object and of the arguments. */
#define COM_CALL(interface, method, ...)                                \
    ((void)sizeof((COM_FIRST(__VA_ARGS__, 0))->interface),              \
     (void)sizeof(((interface##_##method *)NULL)((void *)__VA_ARGS__)), \
     COM_INVOKE(SLOT_##interface##_##method, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0))

/* For a method whose first argument is a COR_TYPEID. Windows passes that struct by address, and the
 * other systems in two registers. */
HRESULT com_invoke_for_type(void *object, unsigned slot, COR_TYPEID type,
                            const uintptr_t arguments[3]);

#define COM_INVOKE_FOR_TYPE(slot, object, type, a, b, c, ...) \
    com_invoke_for_type(object, slot, type,                   \
                        (const uintptr_t[]){(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c)})

#define COM_CALL_FOR_TYPE(interface, method, ...)               \
    ((void)sizeof(((interface##_##method *)NULL)(__VA_ARGS__)), \
     COM_INVOKE_FOR_TYPE(SLOT_##interface##_##method, __VA_ARGS__, 0, 0, 0))

#define COM_SUCCEEDS(...) (COM_CALL(__VA_ARGS__) >= 0)

/* Gives a reference to another interface of the object; or null if it has none, or is null. */
#define COM_QUERY(interface, object) ((interface *)com_query(object, &IID_##interface))
void *com_query(void *object, const Guid *id);

/* Sets `*item` to a reference to an enumerator's next object, and says whether there was one. */
#define COM_NEXT(interface, enumerator, item) \
    (*(item) = NULL, COM_SUCCEEDS(interface, Next, enumerator, 1, item, &(uint32_t){0}) && *(item))

/* Makes a variable give up its reference when it leaves its scope. */
#define COM_LOCAL CLEANUP(com_release_at)
void com_release_at(void *variable);

/* AddRef and Release, for any interface. These accept null. */
void *com_retain(void *object);
void com_release(void *object);

/* On a failure, says "cannot ACTION" and why. */
MUST_CHECK bool com_check(HRESULT result, const char *action, Error *error);

/* References that are given up together. A zeroed pool is empty and ready. */
typedef VECTOR(void *) ComPool;

/* Takes over the caller's reference, and returns the object. */
void *com_pool_add(ComPool *pool, void *object);
void com_pool_deinit(ComPool *pool);
