/* Calling the runtime's COM objects from C. Only this folder includes this file.
 *
 * An object starts with a pointer to its table of methods, and they follow the platform's ordinary
 * calling convention. The handles that other folders hold are such objects. */
#pragma once

#include "base/error.h"
#include "base/guid.h"
#include "base/vector.h"
#include "target/cordebug/containment.h"

typedef int32_t ComResult; /* Negative for a failure. */
typedef int32_t ComBool;
typedef void ComMethod(void);

#define COM_OK 0
#define COM_NO_INTERFACE ((ComResult)0x80004002)
#define COM_NO_ANSWER ((ComResult)0x80131C08)
#define COM_OPEN_TO_EDITS ((ComResult)0x8013138A)
#define COM_UNAVAILABLE ((ComResult)0x80131304) /* The optimiser has not kept a variable. */

typedef enum ComInterface {
#define INTERFACE(id, ...) INTERFACE_##id,
#define METHOD(id, slot, ...)
#include "target/cordebug/cordebug.def"
} ComInterface;

#define INTERFACE(id, ...)
#define METHOD(id, slot, ...) \
    enum {                    \
        SLOT_##id = (slot)    \
    };                        \
    typedef ComResult Method_##id(__VA_ARGS__);
#include "target/cordebug/cordebug.def"

/* See containment.h. */
ComResult com_invoke(void *object, unsigned slot, const uintptr_t arguments[CALL_WORD_COUNT - 1]);

#define COM_INVOKE(slot, object, a, b, c, d, e, f, ...)                                            \
    com_invoke(object, slot,                                                                       \
               (const uintptr_t[]){(uintptr_t)(a), (uintptr_t)(b), (uintptr_t)(c), (uintptr_t)(d), \
                                   (uintptr_t)(e), (uintptr_t)(f)})

/* COM_CALL(THREAD_ID, thread, &id). A null object fails, so a chain of calls needs one check. The
 * `sizeof` has the compiler check the arguments' types. */
#define COM_CALL(id, ...)                              \
    ((void)sizeof(((Method_##id *)NULL)(__VA_ARGS__)), \
     COM_INVOKE(SLOT_##id, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0))

#define COM_SUCCEEDS(...) (COM_CALL(__VA_ARGS__) >= 0)

/* Declares a variable that gives up its reference when it leaves its scope. */
#define COM_LOCAL CLEANUP(com_release_at) void *

Guid com_interface_id(ComInterface interface);

/* These accept null. com_query gives null if the object lacks the interface. */
void *com_query(void *object, ComInterface interface);
void *com_retain(void *object);
void com_release(void *object);
void com_release_at(void **object);

/* The next object of an enumerator, or null. */
void *com_next(void *enumerator);

/* On a failure, says "cannot ACTION" and why. */
MUST_CHECK bool com_check(ComResult result, const char *action, Error *error);

/* References that are given up together. A zeroed pool is empty and ready. */
typedef VECTOR(void *) ComPool;

/* Takes over the caller's reference, and returns the object. */
void *com_pool_add(ComPool *pool, void *object);
void com_pool_deinit(ComPool *pool);
