#include "debug/modules/slots.h"

#include "base/map.h"
#include "format/metadata/signature.h"

static Span numbered(Slots *slots, char letter, size_t index)
{
    return span_of(arena_format(slots->arena, "%c_%zu", letter, index));
}

static void read_arguments(Slots *slots, const Metadata *metadata, uint32_t method)
{
    CallShape shape = signature_call_shape(metadata_blob(metadata, METHOD_SIGNATURE, method));
    slots->has_this = shape.has_this;
    if (shape.has_this)
        VECTOR_PUSH(&slots->arguments, SPAN("this"));
    for (uint32_t sequence = 1; slots->arguments.count < shape.arguments; sequence++) {
        Span name =
            metadata_string(metadata, PARAM_NAME, metadata_parameter(metadata, method, sequence));
        VECTOR_PUSH(&slots->arguments,
                    name.size ? name : numbered(slots, 'A', slots->arguments.count));
    }
}

static uint32_t count_locals(Slots *slots, Place place)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (!place_body(place, &body, &ignored))
        return 0;
    Cursor *signature = &slots->local_types;
    *signature =
        cursor_over(metadata_call_signature(debug_module_metadata(place.module), body.locals));
    return cursor_u8(signature) == SIGNATURE_LOCALS ? cursor_count(signature) : 0;
}

static void read_locals(Slots *slots, Place place)
{
    for (uint32_t count = count_locals(slots, place); slots->locals.count < count;)
        VECTOR_PUSH(&slots->locals, numbered(slots, 'V', slots->locals.count));
    const Metadata *pdb = &place.module->pdb.metadata;
    CLEANUP(map_deinit) Map uses = {0};
    ROWS_EACH (scope,
               metadata_find(pdb, LOCAL_SCOPE_METHOD, token_make(TABLE_METHOD, place.method)))
        ROWS_EACH (variable, metadata_list(pdb, LOCAL_SCOPE_VARIABLES, scope)) {
            uint32_t index = metadata_number(pdb, LOCAL_VARIABLE_INDEX, variable);
            Span name = metadata_string(pdb, LOCAL_VARIABLE_NAME, variable);
            if (index < slots->locals.count && name.size && !map_insert(&uses, name)->value++)
                slots->locals.items[index] = name;
        }
}

void slots_init(Slots *slots, Place place, Arena *arena)
{
    *slots = (Slots){.arena = arena};
    read_arguments(slots, debug_module_metadata(place.module), place.method);
    read_locals(slots, place);
}

void slots_deinit(Slots *slots)
{
    vector_deinit(&slots->arguments);
    vector_deinit(&slots->locals);
}
