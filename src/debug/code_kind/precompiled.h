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

/* Decided by the runtime's ReadyToRun log or, without a log, by the runtime's own rules. */
ImageUse precompiled_use(Session *session, const DebugModule *module);

static inline bool precompiled_is_used(Session *session, const DebugModule *module)
{
    return precompiled_use(session, module) == IMAGE_IN_USE;
}

/* What the runtime's ReadyToRun log says of the module; or empty. Valid until the next call. */
Span precompiled_verdict(Session *session, const DebugModule *module);

/* Why the module's image cannot run in this process, as a sentence without a full stop; or null. */
const char *precompiled_unfitness(Session *session, const DebugModule *module);

/* Appends the format, target and compiler of the module's image. */
void precompiled_describe(Buffer *text, Session *session, const DebugModule *module);

typedef enum Optimisation {
    OPTIMISATION_UNKNOWN,
    OPTIMISATION_OFF,
    OPTIMISATION_ON,
} Optimisation;

Optimisation precompiled_optimisation(Session *session, const DebugModule *module);
bool precompiled_has_code(Session *session, Place method);

/* Appends the methods of `module` whose precompiled code has inlined `method`, without
 * duplicates. */
void precompiled_list_inliners(Session *session, const DebugModule *module, Place method,
                               Places *callers);

/* An image as it lies in the process. */
typedef struct LoadedImage {
    R2rImage *image;
    uint64_t address;
} LoadedImage;

/* The image that holds the code of `method` at `code_start`; `image` is null if there is none. A
 * generic instantiation's code may be in another module's image. */
LoadedImage precompiled_image_at(Session *session, Place method, uint64_t code_start);

Optimisation image_optimisation(R2rImage *image);
