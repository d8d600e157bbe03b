#include "debug/values/snapshot.h"

#include <stdlib.h>

#include "base/memory.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "debug/values/simulation.h"
#include "target/heap.h"
#include "target/memory.h"
#include "target/registers.h"

typedef struct KeptReference {
    uint32_t offset;
    TargetKeptValue *object;
} KeptReference;

struct Snapshot {
    Arena arena;
    const Type *type;
    Span bytes;
    VECTOR(KeptReference) references; /* Those that are not null. */

    /* No handle can follow a by-ref, so one is good only until the next garbage collection. */
    bool has_by_ref;
    unsigned epoch;
};

void snapshot_destroy(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    VECTOR_EACH (reference, &snapshot->references)
        target_kept_destroy(reference->object);
    vector_deinit(&snapshot->references);
    arena_deinit(&snapshot->arena);
    free(snapshot);
}

static bool keep_part(Session *session, Snapshot *snapshot, const ValuePart *part)
{
    if (part->kind != PART_REFERENCE && part->kind != PART_BY_REF)
        return true;
    Cursor place = cursor_at(snapshot->bytes, part->offset);
    uint64_t address = cursor_u64(&place);
    snapshot->has_by_ref |= address && part->kind == PART_BY_REF;
    if (!address || part->kind == PART_BY_REF)
        return true;
    TargetKeptValue *object = target_kept_create(target_object_at(session->target, address));
    if (object)
        VECTOR_PUSH(&snapshot->references, (KeptReference){part->offset, object});
    return object;
}

static Snapshot *snapshot_create(Session *session, const Type *type, const ValueLayout *layout,
                                 Span bytes)
{
    if (bytes.size != layout->size)
        return NULL;
    Snapshot *snapshot = memory_allocate(1, sizeof *snapshot);
    snapshot->type = type_copy(&snapshot->arena, type);
    snapshot->bytes = arena_copy(&snapshot->arena, bytes);
    snapshot->epoch = target_epoch(session->target);
    VECTOR_EACH (part, &layout->parts)
        if (!keep_part(session, snapshot, part)) {
            snapshot_destroy(snapshot);
            return NULL;
        }
    return snapshot;
}

static Snapshot *snapshot_of_memory(Session *session, uint64_t address, const Type *type)
{
    CLEANUP(value_layout_deinit) ValueLayout layout = {0};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    return type_flatten(session, type, &layout) &&
                   target_read_memory(session->target, address, layout.size, &bytes)
               ? snapshot_create(session, type, &layout, buffer_span(&bytes))
               : NULL;
}

Snapshot *snapshot_of_variable(Session *session, TargetValue *variable, const Type *type)
{
    return snapshot_of_memory(session, target_variable_address(variable),
                              type_without_by_ref(type));
}

Snapshot *snapshot_of_result(Session *session, const Frame *frame, const Type *type)
{
    CLEANUP(value_layout_deinit) ValueLayout layout = {0};
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (!type_flatten(session, type, &layout) ||
        !target_frame_result(frame->handle, &layout, &bytes))
        return NULL;
    return type->element == ELEMENT_BY_REF
               ? snapshot_of_memory(session, load_little_endian(buffer_span(&bytes)),
                                    type_inner(type))
               : snapshot_create(session, type, &layout, buffer_span(&bytes));
}

bool snapshot_bytes(Session *session, const Snapshot *snapshot, Buffer *bytes)
{
    size_t start = bytes->size;
    buffer_add(bytes, snapshot->bytes);
    VECTOR_EACH (reference, &snapshot->references) {
        TargetContent content;
        TargetValue *object = target_kept_value(session->target, reference->object, &content);
        uint64_t address = target_value_address(object);
        if (bytes->data)
            memcpy(bytes->data + start + reference->offset, &address, sizeof address);
    }
    return !snapshot->has_by_ref || snapshot->epoch == target_epoch(session->target);
}

Value snapshot_value(Session *session, const Snapshot *snapshot)
{
    if (!snapshot)
        return (Value){0};
    const Type *type = type_copy(&session->arena, snapshot->type);
    if (type_is_value(type) || !snapshot->references.count)
        return simulate_snapshot(session, snapshot, type);
    Value object = value_of_kept(session, snapshot->references.items[0].object);
    object.declared = type;
    return object;
}

bool snapshot_box(const Context *context, const Snapshot *snapshot, Value *box, Error *error)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    const Type *type = type_copy(&context->session->arena, snapshot->type);
    if (!value_new_blank(context, type, box, error))
        return false;
    if (!snapshot_bytes(context->session, snapshot, &bytes))
        return FAIL(error, "what the value refers to may have moved");
    return target_value_write(box->handle, buffer_span(&bytes), error);
}
