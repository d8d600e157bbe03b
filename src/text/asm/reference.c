#include "text/asm/reference.h"

/* In a signature, ESCAPE is followed by a pointer to a Reference, or by null for a literal 0xFF. */
enum {
    ESCAPE = 0xFF
};

void reference_pool_deinit(ReferencePool *pool)
{
    map_deinit(&pool->classes);
    map_deinit(&pool->others);
    vector_deinit(&pool->attribute_constructors);
    buffer_deinit(&pool->key);
}

Reference *reference_intern(ReferencePool *pool, Reference wanted)
{
    const uint64_t head[] = {(uintptr_t)wanted.parent, wanted.name.size << 8 | wanted.kind};
    pool->key.size = 0;
    buffer_add(&pool->key, MAP_KEY(head));
    buffer_add(&pool->key, wanted.name);
    buffer_add(&pool->key, wanted.signature);
    Map *known = wanted.kind <= REFERENCE_TYPE ? &pool->classes : &pool->others;
    MapEntry *entry = map_insert(known, buffer_span(&pool->key));
    if (!entry->pointer) {
        wanted.name.data = entry->key + sizeof head;
        wanted.signature.data = wanted.name.data + wanted.name.size;
        /* Beside its key, which a lookup has just read. */
        entry->pointer = memcpy(ARENA_NEW(&known->keys, Reference, 1), &wanted, sizeof wanted);
    }
    return entry->pointer;
}

void reference_note_attribute(ReferencePool *pool, Reference *constructor)
{
    if (!constructor->is_attribute_constructor)
        VECTOR_PUSH(&pool->attribute_constructors, constructor);
    constructor->is_attribute_constructor = true;
}

/* Most parts go at the end, and all are too short to repay a call of memmove. */
ALWAYS_INLINE void insert_part(Buffer *signature, size_t offset, Span part)
{
    if (offset == signature->size)
        buffer_add(signature, part);
    else
        buffer_insert(signature, offset, part);
}

void signature_insert_reference(Buffer *signature, size_t offset, const Reference *type)
{
    const void *pointer = type;
    uint8_t escaped[1 + sizeof pointer] = {ESCAPE};
    memcpy(escaped + 1, &pointer, sizeof pointer);
    insert_part(signature, offset, MAP_KEY(escaped));
}

void signature_insert_byte(Buffer *signature, size_t offset, uint8_t byte)
{
    if (byte == ESCAPE)
        signature_insert_reference(signature, offset, NULL);
    else
        insert_part(signature, offset, MAP_KEY(byte));
}

void signature_insert_number(Buffer *signature, size_t offset, uint32_t number)
{
    if (compressed_size(number) == 1) {
        signature_insert_byte(signature, offset, (uint8_t)number);
        return;
    }
    size_t end = signature->size;
    buffer_compressed(signature, number);
    uint8_t bytes[4];
    size_t count = signature->size - end;
    memcpy(bytes, signature->data + end, count);
    signature->size = end;
    while (count > 0)
        signature_insert_byte(signature, offset, bytes[--count]);
}

void signature_add_bytes(Buffer *signature, Span bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        signature_insert_byte(signature, signature->size, bytes.data[i]);
}

/* The runs between references are a few bytes long, so a loop beats memchr and memcpy. */
static void move_plain_bytes(Span *signature, Buffer *blob)
{
    uint8_t *room = buffer_room(blob, signature->size);
    size_t size = 0;
    for (uint8_t byte; size < signature->size && (byte = signature->data[size]) != ESCAPE; size++)
        room[size] = byte;
    blob->size += size;
    *signature = span_skip(*signature, size + 1);
}

Reference *signature_take(Span *signature, Buffer *blob)
{
    void *pointer = NULL;
    while (!pointer) {
        move_plain_bytes(signature, blob);
        if (!signature->size)
            break;
        memcpy(&pointer, signature->data, sizeof pointer);
        *signature = span_skip(*signature, sizeof pointer);
        if (!pointer)
            buffer_u8(blob, ESCAPE);
    }
    return pointer;
}
