#include "debug/code_kind/precompiled.h"

#include "debug/code_kind/switches.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "syntax/precompiled/identity.h"

/* The log does not name a bundled module. */
Span precompiled_verdict(Session *session, const DebugModule *module)
{
    return *module->module.path ? target_image_verdict(session->target, module->module.path)
                                : (Span){0};
}

/* The runtime's major version, read from the core library, which is always loaded first. */
static unsigned runtime_version(const Session *session)
{
    VECTOR_EACH (module, &session->modules)
        if (span_is(debug_module_assembly(*module), "System.Private.CoreLib"))
            return metadata_number(debug_module_metadata(*module), ASSEMBLY_MAJOR, 1);
    return 0;
}

const char *precompiled_unfitness(Session *session, const DebugModule *module)
{
    const R2rImage *image = image_of_module(session, module);
    Arena *arena = &session->arena;
    if (!image)
        return "Its ReadyToRun header is damaged";
    const Architecture *architecture = session_architecture(session);
    if (strcmp(image->target.system, "linux") != 0 ||
        image->target.machine != architecture->pe_machine)
        return arena_format(arena, "Its code is for %s-%s, and this is linux-%s",
                            image->target.system, image->target.cpu, architecture->name);
    unsigned made_for = r2r_runtime_version(image), running = runtime_version(session);
    if (!made_for)
        return arena_format(arena, "ReadyToRun %u.%u is a version that ilk does not know",
                            image->major, image->minor);
    if (made_for != running)
        return arena_format(arena, "Its code is for .NET %u, and this is .NET %u", made_for,
                            running);
    return NULL;
}

ImageUse precompiled_use(Session *session, const DebugModule *module)
{
    if (!debug_module_is_precompiled(module))
        return IMAGE_ABSENT;
    Span verdict = precompiled_verdict(session, module);
    if (span_is(verdict, IMAGE_IS_USED))
        return IMAGE_IN_USE;
    if (!switch_read(session, SWITCH_PRECOMPILED).is_on)
        return IMAGE_SWITCHED_OFF;
    if (switch_of_exclusion(session, module).is_on)
        return IMAGE_EXCLUDED;
    if (precompiled_unfitness(session, module))
        return IMAGE_UNFIT;
    return verdict.size || !*module->module.path ? IMAGE_REFUSED : IMAGE_IN_USE;
}

void precompiled_describe(Buffer *text, Session *session, const DebugModule *module)
{
    const R2rImage *own = image_of_module(session, module),
                   *code = image_with_code_of(session, module);
    if (!own) {
        buffer_text(text, "ReadyToRun");
        return;
    }
    buffer_format(text, "ReadyToRun %u.%u for %s-%s", own->major, own->minor, own->target.system,
                  own->target.cpu);
    if (own->owner.size)
        buffer_format(text, ", in the composite %.*s", SPAN_ARGS(own->owner));
    Span compiler = code ? code->compiler : (Span){0};
    compiler.size = span_find(compiler, '+'); /* A commit's hash follows. */
    if (compiler.size)
        buffer_format(text, ", by %.*s", SPAN_ARGS(compiler));
}

Optimisation image_optimisation(R2rImage *image)
{
    R2rQuality quality = image ? r2r_quality(image) : R2R_QUALITY_UNKNOWN;
    return quality == R2R_OPTIMISED    ? OPTIMISATION_ON
           : quality == R2R_DEBUGGABLE ? OPTIMISATION_OFF
                                       : OPTIMISATION_UNKNOWN;
}

Optimisation precompiled_optimisation(Session *session, const DebugModule *module)
{
    return image_optimisation(image_with_code_of(session, module));
}

static void list_codes(R2rImage *image, Place method, R2rCodes *codes)
{
    if (image)
        r2r_codes_of(image, debug_module_metadata(method.module), method.method, codes);
}

bool precompiled_has_code(Session *session, Place method)
{
    CLEANUP(vector_deinit) R2rCodes codes = {0};
    list_codes(image_with_code_of(session, method.module), method, &codes);
    return codes.count;
}

void precompiled_list_inliners(Session *session, const DebugModule *module, Place method,
                               Places *callers)
{
    R2rImage *image = image_with_code_of(session, module);
    CLEANUP(vector_deinit) R2rInlinings found = {0};
    if (image)
        r2r_inlinings_of(image, debug_module_metadata(method.module), method.method, &found);
    if (!found.count || !precompiled_is_used(session, module))
        return;
    VECTOR_EACH (each, &found) {
        Place caller = image_place_of(session, image, each->inliner);
        if (caller.module &&
            (!image_of_module(session, module)->owner.size || caller.module == module) &&
            !places_have_method(callers, caller))
            VECTOR_PUSH(callers, caller);
    }
}

static bool image_starts_at(Session *session, uint64_t address)
{
    CLEANUP(buffer_deinit) Buffer start = {0};
    return target_read_memory(session->target, address, 2, &start) &&
           span_is(buffer_span(&start), "MZ");
}

/* The runtime does not report a composite's base address, so it is worked out from the method's
 * offset within the composite. */
LoadedImage precompiled_image_at(Session *session, Place method, uint64_t code_start)
{
    const DebugModule *holder =
        address_range_holds(target_module_range(method.module->handle), code_start)
            ? method.module
            : session_module_at(session, code_start);
    if (holder)
        return (LoadedImage){image_of_module(session, holder),
                             target_module_range(holder->handle).start};
    R2rImage *own = image_of_module(session, method.module);
    R2rImage *composite =
        own && own->owner.size ? image_with_code_of(session, method.module) : NULL;
    CLEANUP(vector_deinit) R2rCodes codes = {0};
    list_codes(composite, method, &codes);
    VECTOR_EACH (code, &codes)
        if (image_starts_at(session, code_start - code->rva))
            return (LoadedImage){composite, code_start - code->rva};
    return (LoadedImage){0};
}
