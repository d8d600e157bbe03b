/* The files written beside the IL text: resources and embedded sources. */
#pragma once

#include "base/map.h"
#include "os/output.h"

/* Start zeroed, with `text` set. The files appear when `text` is committed. */
typedef struct Attachments {
    Output *text;
    size_t size; /* The total size of the files so far. */
    Map taken_names;
    Arena arena;
} Attachments;

void attachments_deinit(Attachments *attachments);

/* Adds a file. Returns its path relative to the text's folder: safe, unique, and as close to
 * `wanted` as possible. The bytes need not outlive the call. */
const char *attachments_add(Attachments *attachments, Span wanted, Span bytes);

/* Adds a file that has the text's name with another extension, and returns that name. Returns null
 * if the text has that extension itself. */
const char *attachments_add_beside(Attachments *attachments, const char *extension, Span bytes);
