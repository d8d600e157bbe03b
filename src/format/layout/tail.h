/* The *tail* is what follows an image's last section: Authenticode certificates, and any data that
 * was appended to the file. */
#pragma once

#include "format/layout/layout.h"
#include "format/pe/image.h"

typedef struct Tail {
    Span before, certificates, after;
    bool had_strong_name; /* The original had that signature too. */
} Tail;

Tail tail_of(const Image *image);

/* The size of the appended data, without the zeros that align the certificates. */
size_t tail_data_size(const Tail *tail);

/* Without `with_signatures`, only the appended data is recorded. */
void tail_record(Layout *layout, const Image *image, bool with_signatures);

/* The result borrows from the layout. */
Tail tail_recorded(const Layout *layout);

void tail_append(const Tail *tail, bool with_certificates, Buffer *file);
