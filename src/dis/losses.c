#include "dis/losses.h"

void report_image_losses(const Image *image, const char *signer, const Notices *notices)
{
    if (image->ready_to_run_header.size)
        notice(notices, "the precompiled (ReadyToRun) code is dropped: only the IL is kept");
    if (signer && image_is_signed(image))
        notice(notices, "the strong-name signature is dropped: %s signs again", signer);
    if (image->directories[PE_DIRECTORY_CERTIFICATES].size)
        notice(notices, "the Authenticode signature is dropped");
}
