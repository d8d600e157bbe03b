/* The ReadyToRun images that hold the code of a session's modules, each opened on first use. */
#pragma once

#include "debug/modules/place.h"
#include "format/r2r/r2r.h"

typedef struct Session Session;

/* They borrow from the modules, so they go when any module does. */
typedef VECTOR(struct OpenImage *) Images;

void images_forget(Images *images);

/* The module's own; or null if it is not precompiled. */
R2rImage *image_of_module(Session *session, const DebugModule *module);

/* The one with its code: its own, or the composite that it is part of. Null if that is missing. */
R2rImage *image_with_code_of(Session *session, const DebugModule *module);

/* The loaded module that defines a method of an image. It has no module if there is none. */
Place image_place_of(Session *session, R2rImage *image, R2rMethod method);
