/* Warnings about the parts of an image that a round trip through text loses. */
#pragma once

#include "format/pe/image.h"

/* `signer` is the option that would sign the result again, or null if it will be signed. */
void report_image_losses(const Image *image, const char *signer, const Notices *notices);

/* For text that has no layout. */
void report_appended_data(const Image *image, const Notices *notices);

typedef enum Loss {
#define LOSS(id, message) LOSS_##id,
#include "text/dis/losses.def"
    LOSS_COUNT
} Loss;

void report_counted_losses(const size_t counts[LOSS_COUNT], const Notices *notices);
