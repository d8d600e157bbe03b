/* The ReadyToRun images that hold the code of a session's modules, each opened on first use. */
#pragma once

#include "debug/modules/place.h"
#include "format/r2r/r2r.h"

typedef struct Session Session;

/* The images borrow from the modules, so all are closed when any module unloads. */
typedef VECTOR(struct OpenImage *) Images;

void images_forget(Images *images);

/* The module's own image; or null if the module is not precompiled. */
R2rImage *image_of_module(Session *session, const DebugModule *module);

/* The image that holds the module's code: its own, or the composite that it is part of. Null if
 * that image is missing. */
R2rImage *image_with_code_of(Session *session, const DebugModule *module);

/* Finds an image's method among the loaded modules. The place's module is null if not found. */
Place image_place_of(Session *session, R2rImage *image, R2rMethod method);
