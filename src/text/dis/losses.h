/* What of an image does not come back from text. */
#pragma once

#include "format/pe/image.h"

/* `signer` is the option that would sign the result, or null if that is done. */
void report_image_losses(const Image *image, const char *signer, const Notices *notices);

typedef enum Loss {
#define LOSS(id, message) LOSS_##id,
#include "text/dis/losses.def"
    LOSS_COUNT
} Loss;

void report_counted_losses(const size_t counts[LOSS_COUNT], const Notices *notices);
