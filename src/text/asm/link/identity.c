#include "text/asm/link/identity.h"

#include "base/digest.h"
#include "base/path.h"
#include "format/layout/frame.h"
#include "format/layout/patch.h"
#include "format/layout/tail.h"
#include "format/pe/seals.h"

typedef struct Settlement {
    Linker *linker;
    const Layout *layout;
    IdentityRequest request;
    Tail tail;
    bool keeps_mvid;
} Settlement;

static bool can_sign(const Settlement *settlement)
{
    return settlement->request.key && strong_name_key_can_sign(settlement->request.key);
}

/* Decides about the MVID, and moves the image into the original's frame if it fits. */
static bool arrange(Settlement *settlement, Buffer *image, Error *error)
{
    Linker *linker = settlement->linker;
    const Program *program = linker->program;
    if (!program->has_mvid && !settlement->layout->frame.size)
        return true;
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, buffer_span(image), error))
        return false;
    ModuleContents contents = {&module, field_data_in(linker, &module.image), linker->data_outline};
    linker->matches_fingerprint =
        program->has_fingerprint && module_fingerprint(&contents) == program->fingerprint;
    settlement->keeps_mvid =
        program->has_mvid &&
        (program->mvid_is_fixed ||
         (linker->matches_fingerprint && pdb_guard_passes(settlement->layout, &module.debug.link)));
    CLEANUP(buffer_deinit) Buffer framed = {0};
    if (settlement->layout->frame.size && frame_apply(settlement->layout, &contents, &framed)) {
        Buffer plain = *image;
        *image = framed;
        framed = plain;
    }
    return true;
}

static bool is_original(const Settlement *settlement, const Buffer *image)
{
    return settlement->keeps_mvid && frame_is_original(settlement->layout, buffer_span(image)) &&
           (settlement->tail.had_strong_name || !can_sign(settlement));
}

static void write_new_identity(const Settlement *settlement, Buffer *image, const Module *module)
{
    Digest digest = digest_fingerprint(buffer_span(image));
    Span hash = digest_span(&digest);
    Guid guid = guid_from_hash(hash);
    image_set_time_stamp(image, &module->image, stamp_from_hash(hash));
    Span mvid = view_cell_value((TableView){.read = &module->metadata}, MODULE_MVID, 1);
    if (!settlement->keeps_mvid && mvid.size)
        memcpy(buffer_own(image, mvid.data), &guid, sizeof guid);
    if (settlement->request.renews_link && module->debug.stored_id.size) {
        memcpy(buffer_own(image, module->debug.stored_id.data), &guid, sizeof guid);
        store_u32(buffer_own(image, module->debug.stored_stamp.data), stamp_from_hash(hash));
    }
}

static bool seal_anew(const Settlement *settlement, Buffer *image, Error *error)
{
    /* The view must outlast the appending of the tail. */
    buffer_room(image, settlement->layout->tail.size);
    CLEANUP(module_deinit) Module module = {0};
    if (!module_read(&module, buffer_span(image), error))
        return false;
    bool has_checksum = image_has_checksum(&module.image);
    image_clear_seals(image, &module.image);
    write_new_identity(settlement, image, &module);
    if (can_sign(settlement) &&
        !strong_name_sign(settlement->request.key, image, &module.image, error))
        return false;
    tail_append(&settlement->tail, false, image);
    if (has_checksum)
        image_set_checksum(image, &module.image);
    return true;
}

/* The patch was recorded without a key. It brings the original's signature, so none is needed. */
static bool patch_without_signing(const Settlement *settlement, Product *product)
{
    if (!settlement->layout->patch.size || !settlement->tail.had_strong_name ||
        !can_sign(settlement))
        return false;
    Settlement keyless = *settlement;
    keyless.request.key = NULL;
    CLEANUP(buffer_deinit) Buffer image = {0};
    buffer_add(&image, buffer_span(&product->image));
    Error ignored;
    if (!seal_anew(&keyless, &image, &ignored) ||
        !patch_apply(keyless.layout, &image, &product->pdb))
        return false;
    product->image.size = 0;
    buffer_add(&product->image, buffer_span(&image));
    return true;
}

static void report_losses(const Settlement *settlement)
{
    Linker *linker = settlement->linker;
    if (settlement->request.renews_link)
        LINK_WARNING(linker, NULL,
                     "methods, instructions or tokens have changed their places, so %.*s no longer "
                     "fits, and the assembly stops referring to it",
                     SPAN_ARGS(path_name(linker->program->pdb.link.path)));
    if (settlement->tail.had_strong_name && !can_sign(settlement))
        LINK_WARNING(linker, NULL,
                     "the assembly has changed, so its strong-name signature is dropped: --key "
                     "signs it again");
    if (settlement->tail.certificates.size)
        LINK_WARNING(linker, NULL,
                     "the assembly has changed, so its Authenticode signature is dropped");
}

bool settle_identity(Product *product, Linker *linker, IdentityRequest request, Error *error)
{
    const Layout *layout = &linker->arrangement.layout;
    Settlement settlement = {linker, layout, request, .tail = tail_recorded(layout)};
    if (!arrange(&settlement, &product->image, error))
        return false;
    if (is_original(&settlement, &product->image)) {
        tail_append(&settlement.tail, true, &product->image);
        patch_apply(layout, &product->image, &product->pdb);
        return true;
    }
    if (patch_without_signing(&settlement, product))
        return true;
    if (!seal_anew(&settlement, &product->image, error))
        return false;
    if (!patch_apply(layout, &product->image, &product->pdb))
        report_losses(&settlement);
    return true;
}
