/* The files that go with a text: resources and embedded sources. */
#pragma once

#include "base/map.h"
#include "os/output.h"

/* A zeroed one with `text` set is ready. The files appear when that is committed. */
typedef struct Attachments {
    Output *text;
    size_t size; /* Of all so far. */
    Map taken_names;
    Arena arena;
} Attachments;

void attachments_deinit(Attachments *attachments);

/* Returns a name from the text's own folder that is safe and new, and as close to `wanted` as that
 * allows. The bytes are not needed afterwards. */
const char *attachments_add(Attachments *attachments, Span wanted, Span bytes);
