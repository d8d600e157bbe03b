#include "debug/code_kind/images.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/path.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "syntax/precompiled/identity.h"
#include "target/module_file.h"

typedef struct OpenImage {
    const DebugModule *module; /* For a composite, one of its components. */
    Span composite;            /* Its name; or empty. */
    MappedFile file;
    R2rImage image;
    bool is_open;
} OpenImage;

void images_forget(Images *images)
{
    VECTOR_EACH (each, images) {
        r2r_deinit(&(*each)->image);
        mapped_file_deinit(&(*each)->file);
        free(*each);
    }
    vector_deinit(images);
    *images = (Images){0};
}

static DebugModule *find_assembly(const Session *session, Span name)
{
    VECTOR_EACH (module, &session->modules)
        if (span_equal_in_any_case(debug_module_assembly(*module), name))
            return *module;
    return NULL;
}

static const Metadata *find_metadata(void *session, Span name)
{
    const DebugModule *module = find_assembly(session, name);
    return module ? debug_module_metadata(module) : NULL;
}

/* Refuses a file that has replaced the composite the process mapped, as its code would differ. */
static bool read_composite(Session *session, const DebugModule *module, Span name, MappedFile *file)
{
    const char *path = path_beside(&session->arena, module->module.path, path_name(name));
    return (module->origin != MODULE_FROM_FILE || !session->target ||
            target_maps_file(session->target, 0, path)) &&
           session_read_app_file(session, path, file);
}

static OpenImage *open_image(Session *session, const DebugModule *module, Span composite)
{
    OpenImage *opened = memory_allocate(1, sizeof *opened);
    *opened = (OpenImage){module, .composite = composite};
    Error ignored;
    if (!composite.size || read_composite(session, module, composite, &opened->file))
        opened->is_open =
            r2r_init(&opened->image,
                     composite.size ? opened->file.bytes : module->module.image.bytes, &ignored);
    opened->image.finder = (R2rFinder){find_metadata, session};
    VECTOR_PUSH(&session->images, opened);
    return opened;
}

static R2rImage *find_image(Session *session, const DebugModule *module, Span composite)
{
    OpenImage *found = NULL;
    VECTOR_EACH (each, &session->images)
        if (span_equal((*each)->composite, composite) &&
            (composite.size || (*each)->module == module))
            found = *each;
    if (!found)
        found = open_image(session, module, composite);
    return found->is_open ? &found->image : NULL;
}

R2rImage *image_of_module(Session *session, const DebugModule *module)
{
    return debug_module_is_precompiled(module) ? find_image(session, module, (Span){0}) : NULL;
}

R2rImage *image_with_code_of(Session *session, const DebugModule *module)
{
    R2rImage *own = image_of_module(session, module);
    return own && own->owner.size ? find_image(session, module, own->owner) : own;
}

Place image_place_of(Session *session, R2rImage *image, R2rMethod method)
{
    DebugModule *module = find_assembly(session, r2r_method_assembly(image, method));
    uint32_t row =
        module && module->handle ? r2r_method_row(image, method, debug_module_metadata(module)) : 0;
    return (Place){row ? module : NULL, row, 0};
}
