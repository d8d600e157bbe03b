/* The files that go with a text: resources and embedded sources. */
#pragma once

#include "base/error.h"
#include "base/map.h"
#include "base/vector.h"

typedef struct Attachment {
    const char *name; /* From the text's own folder. */
    Span bytes;
} Attachment;

/* A zeroed one with `text_path` set is ready. */
typedef struct Attachments {
    const char *text_path;
    VECTOR(Attachment) files;
    Map taken_names;
    Arena arena;
} Attachments;

void attachments_deinit(Attachments *attachments);

/* Copies the bytes, and returns a name that is safe and new, and as close to `wanted` as that
 * allows. */
const char *attachments_add(Attachments *attachments, Span wanted, Span bytes);

MUST_CHECK bool attachments_write(Attachments *attachments, Error *error);
