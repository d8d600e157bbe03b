#include "text/dis/losses.h"

void report_image_losses(const Image *image, const char *signer, const Notices *notices)
{
    if (image->ready_to_run_header.size)
        notice(notices, "the precompiled (ReadyToRun) code is dropped: only the IL is kept");
    if (signer && image_is_signed(image))
        notice(notices, "the strong-name signature is dropped: %s signs again", signer);
    if (image->directories[PE_DIRECTORY_CERTIFICATES].size)
        notice(notices, "the Authenticode signature is dropped");
}

void report_counted_losses(const size_t counts[LOSS_COUNT], const Notices *notices)
{
    static const char *const messages[LOSS_COUNT] = {
#define LOSS(id, message) message,
#include "text/dis/losses.def"
    };
    for (Loss loss = 0; loss < LOSS_COUNT; loss++)
        if (counts[loss])
            notice(notices, "%zu %s", counts[loss], messages[loss]);
}
