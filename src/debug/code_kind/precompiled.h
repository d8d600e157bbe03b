/* Whether the runtime uses a loaded module's precompiled code, and what that code is like. */
#pragma once

#include "debug/code_kind/images.h"
#include "debug/session/session.h"

typedef enum ImageUse {
    IMAGE_ABSENT,
    IMAGE_IN_USE,
    IMAGE_SWITCHED_OFF,
    IMAGE_EXCLUDED,
    IMAGE_UNFIT,
    IMAGE_REFUSED, /* For the way in which it was loaded. */
} ImageUse;

/* It goes by the runtime's log; or, where there is none, by the rules that the runtime follows. */
ImageUse precompiled_use(Session *session, const DebugModule *module);

static inline bool precompiled_is_used(Session *session, const DebugModule *module)
{
    return precompiled_use(session, module) == IMAGE_IN_USE;
}

/* The log's words on it, until the next call; or none. */
Span precompiled_verdict(Session *session, const DebugModule *module);

/* Why it is unfit for this process, as a sentence without its full stop; or null. */
const char *precompiled_unfitness(Session *session, const DebugModule *module);

/* Appends its format, target and compiler. */
void precompiled_describe(Buffer *text, Session *session, const DebugModule *module);

typedef enum Optimisation {
    OPTIMISATION_UNKNOWN,
    OPTIMISATION_OFF,
    OPTIMISATION_ON,
} Optimisation;

Optimisation precompiled_optimisation(Session *session, const DebugModule *module);
bool precompiled_has_code(Session *session, Place method);

/* Appends the methods whose code for `module` holds a copy of `method`, if they are not there. */
void precompiled_list_inliners(Session *session, const DebugModule *module, Place method,
                               Places *callers);

/* An image as it lies in the process. */
typedef struct LoadedImage {
    R2rImage *image;
    uint64_t address;
} LoadedImage;

/* The one that holds the code of `method` which starts there. It has no image if there is none. An
 * instantiation's may be another module's. */
LoadedImage precompiled_image_at(Session *session, Place method, uint64_t code_start);

Optimisation image_optimisation(R2rImage *image);
