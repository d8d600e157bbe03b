#include "debug/values/locals.h"

#include "analysis/typing/stack_type.h"
#include "debug/session/session_private.h"
#include "debug/values/simulation.h"
#include "target/compiled.h"
#include "target/heap.h"
#include "target/rewritten.h"

Generics frame_generics(Session *session, const Frame *frame)
{
    CLEANUP(vector_deinit) TargetTypes arguments = {0};
    Generics generics = generics_by_name(&session->arena, frame->place.module, frame->place.method);
    uint32_t of_type = generics.of_type.count;
    if (of_type || generics.of_method.count)
        target_frame_type_arguments(frame->handle, &arguments);
    if (arguments.count == of_type + generics.of_method.count)
        for (size_t i = 0; i < arguments.count; i++) {
            const Type **slot =
                i < of_type ? &generics.of_type.items[i] : &generics.of_method.items[i - of_type];
            *slot = type_standing_for(&session->arena,
                                      type_from_runtime(session, arguments.items[i]), *slot);
        }
    return generics;
}

/* Writes a substitute for each type argument, since the frame's module may have no token for it:
 * the number type itself, `object` for any reference, and `void` for a struct, which has no
 * substitute. */
static Span stand_ins(Buffer *list, TypeList arguments)
{
    buffer_compressed(list, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Type *type = arguments.items[i];
        ElementType element = type ? type->element : ELEMENT_OBJECT;
        bool is_number = element_size(element) || element == ELEMENT_I || element == ELEMENT_U;
        buffer_u8(list, is_number ? element : type_is_value(type) ? ELEMENT_VOID : ELEMENT_OBJECT);
    }
    return buffer_span(list);
}

const Type *frame_type(Session *session, const Frame *frame, Span signature,
                       const Generics *generics)
{
    Cursor cursor = cursor_over(signature);
    return cursor_peek(&cursor) == ELEMENT_TYPED_BY_REF
               ? type_core(session, "System", "TypedReference")
               : type_from_signature(&session->arena, frame->place.module, &cursor, generics);
}

static bool may_be_in_vector_register(Session *session, const Type *type)
{
    CLEANUP(value_layout_deinit) ValueLayout layout = {0};
    if (!type_flatten(session, type, &layout))
        return true;
    VECTOR_EACH (part, &layout.parts)
        if (part->kind == PART_REAL || part->kind == PART_VECTOR)
            return true;
    return layout.size > POINTER_SIZE;
}

/* On x64 the JIT reports a vector register as an integer register with a higher number. The
 * debugging library then reads beyond its table of those, and crashes or gives a wrong value. */
static bool is_safe_to_read(Session *session, const Frame *frame, bool is_argument, uint32_t index,
                            const Type *type)
{
    return !type_is_value(type) || frame->is_exact ||
           target_module_is_debuggable(frame->place.module->handle) ||
           !target_frame_has_in_register(frame->handle, is_argument, index) ||
           !may_be_in_vector_register(session, type);
}

TargetValue *frame_argument(Session *session, const Frame *frame, uint32_t index, const Type *type)
{
    return is_safe_to_read(session, frame, true, index, type)
               ? target_frame_argument(frame->handle, index)
               : NULL;
}

TargetValue *frame_local_as(Session *session, const Frame *frame, uint32_t index, Span signature,
                            const Generics *generics)
{
    const Type *type = frame_type(session, frame, signature, generics);
    if (!frame->is_rewritten)
        return is_safe_to_read(session, frame, false, index, type)
                   ? target_frame_local(frame->handle, index)
                   : NULL;
    if (!type)
        return NULL;
    const Type *held = type_without_by_ref(type);
    CLEANUP(buffer_deinit) Buffer closed = {0}, of_type = {0}, of_method = {0};
    if (held == type && !type_is_value(type) && type->element != ELEMENT_POINTER) {
        buffer_u8(&closed, ELEMENT_OBJECT);
    } else {
        Cursor cursor = cursor_over(signature);
        signature_instantiate(
            &closed, &cursor,
            &(TypeArguments){.of_type = stand_ins(&of_type, generics->of_type),
                             .of_method = stand_ins(&of_method, generics->of_method)});
    }
    bool needs_exact_type = generics->of_type.count || generics->of_method.count ||
                            span_at(signature, 0) == ELEMENT_TYPED_BY_REF;
    bool is_struct = held->element == ELEMENT_VALUE_TYPE || held->element == ELEMENT_DECIMAL;
    return target_rewritten_local(
        frame->handle, index, arena_copy(&session->arena, buffer_span(&closed)),
        needs_exact_type && is_struct ? type_to_runtime(session, held) : NULL);
}
