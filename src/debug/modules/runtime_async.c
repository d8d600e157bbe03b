#include "debug/modules/runtime_async.h"

#include "format/metadata/flags.h"
#include "format/metadata/signature.h"

bool module_needs_runtime_async(const DebugModule *module)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD))
        if (metadata_number(metadata, METHOD_IMPL_FLAGS, method) & IMPL_ASYNC)
            return true;
    return false;
}

static bool returns_task(Place place)
{
    static const char *const names[] = {"Task", "Task`1", "ValueTask", "ValueTask`1"};
    const Metadata *metadata = debug_module_metadata(place.module);
    Cursor signature = cursor_over(metadata_blob(metadata, METHOD_SIGNATURE, place.method));
    signature_method_head(&signature);
    signature_skip_modifiers(&signature);
    ElementType element = cursor_u8(&signature);
    if (element == ELEMENT_GENERIC_INSTANCE)
        element = cursor_u8(&signature);
    if (element != ELEMENT_CLASS && element != ELEMENT_VALUE_TYPE)
        return false;
    Token type = signature_type_token(&signature);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (metadata_type_is(metadata, type, "System.Threading.Tasks", names[i]))
            return true;
    return false;
}

const char *runtime_async_obstacle(Place place)
{
    if (!place.module->has_runtime_async)
        return NULL;
    if (place_has_flag(place, IMPL_ASYNC))
        return "it is a runtime-async method, in which a breakpoint would crash the runtime";
    return returns_task(place) ? "it returns a task, and with runtime-async turned on a "
                                 "breakpoint there would crash the runtime"
                               : NULL;
}
