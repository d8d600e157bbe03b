#include "text/dis/losses.h"

#include "format/layout/tail.h"
#include "format/r2r/r2r.h"

static void report_owner(const Image *image, const Notices *notices)
{
    CLEANUP(r2r_deinit) R2rImage precompiled = {0};
    Error ignored;
    if (r2r_init(&precompiled, image->bytes, &ignored) && precompiled.owner.size)
        notice(notices,
               "%.*s holds code of this assembly, and must be precompiled again after an edit",
               SPAN_ARGS(precompiled.owner));
}

void report_image_losses(const Image *image, const char *signer, const Notices *notices)
{
    if (image->ready_to_run_header.size)
        notice(notices, "the precompiled (ReadyToRun) code is dropped: only the IL is kept");
    report_owner(image, notices);
    if (signer && image_is_signed(image))
        notice(notices, "the strong-name signature is dropped: %s signs again", signer);
    if (image->directories[PE_DIRECTORY_CERTIFICATES].size)
        notice(notices, "the Authenticode signature is dropped");
}

void report_appended_data(const Image *image, const Notices *notices)
{
    Tail tail = tail_of(image);
    if (tail_data_size(&tail))
        notice(notices, "the %zu bytes after the last section are dropped", tail_data_size(&tail));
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
