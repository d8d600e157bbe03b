#include "analysis/spill/spill_locals.h"

enum {
    MOST_LOCALS = 0xFFFE,

    /* Unused locals after the last. To read a struct, the debugger borrows the two words below it.
     * On Arm64 those would otherwise be the frame's links to its caller. */
    PADDING_LOCALS = 2,
};

/* The type of a slot's local. Neither the JIT nor the GC needs a reference's exact target type. */
static Span stored_as(const StackType *type)
{
    static const uint8_t by_ref[] = {ELEMENT_BY_REF, ELEMENT_U1}, native = ELEMENT_I;
    switch (type->kind) {
    case STACK_BY_REF:
        return span_make(by_ref, sizeof by_ref);
    case STACK_NATIVE_INT:
        return span_make(&native, 1);
    case STACK_OBJECT:
        return stack_type_null()->signature;
    case STACK_UNKNOWN:
        return (Span){0};
    default:
        return type->signature;
    }
}

static Span key_of(Buffer *key, const StackSlot *slot)
{
    buffer_u32(key, slot->depth);
    buffer_add(key, stored_as(slot->type));
    return buffer_span(key);
}

uint32_t spill_local(const Spill *spill, const StackSlot *slot)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    return (uint32_t)map_get(&spill->slots, key_of(&key, slot)) - 1;
}

void spill_locals_init(SpillLocals *locals, Spill *spill, const Typing *typing)
{
    *locals = (SpillLocals){spill, (uint32_t)typing->locals.count, {0}, NULL};
    Cursor own = cursor_at(metadata_call_signature(typing->types.metadata, typing->body.locals), 1);
    for (uint32_t count = cursor_count(&own); count; count--)
        buffer_add(&locals->types, signature_skip_type(&own));
}

void spill_locals_deinit(SpillLocals *locals)
{
    buffer_deinit(&locals->types);
}

uint32_t spill_locals_of_slot(SpillLocals *locals, const StackSlot *slot)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    MapEntry *entry = map_insert(&locals->spill->slots, key_of(&key, slot));
    if (!entry->value) {
        entry->value = ++locals->count;
        buffer_add(&locals->types, stored_as(slot->type));
        if (!stored_as(slot->type).size)
            locals->unfit = slot->type;
    }
    return (uint32_t)entry->value - 1;
}

uint32_t spill_locals_blank(SpillLocals *locals, const StackType *type)
{
    return spill_locals_of_slot(locals, &(StackSlot){.type = type});
}

bool spill_locals_finish(const SpillLocals *locals, Error *error)
{
    if (locals->unfit && locals->unfit->handle_name)
        return FAIL(error, "its module has no token for System.%s", locals->unfit->handle_name);
    if (locals->unfit)
        return FAIL(error, "the type of a value on its stack cannot be found");
    if (locals->count > MOST_LOCALS)
        return FAIL(error, "it would need more than %d locals", MOST_LOCALS);
    Buffer *signature = &locals->spill->locals;
    buffer_u8(signature, SIGNATURE_LOCALS);
    uint32_t padding = MINIMUM(MOST_LOCALS - locals->count, PADDING_LOCALS);
    buffer_compressed(signature, locals->count + padding);
    buffer_add(signature, buffer_span(&locals->types));
    buffer_fill(signature, ELEMENT_I8, padding);
    return true;
}
