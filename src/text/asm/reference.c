#include "text/asm/reference.h"

/* In a signature, ESCAPE is followed by a pointer to a Reference, or by null for a literal 0xFF. */
enum {
    ESCAPE = 0xFF
};

void reference_pool_deinit(ReferencePool *pool)
{
    map_deinit(&pool->known);
    buffer_deinit(&pool->key);
    arena_deinit(&pool->arena);
}

Reference *reference_intern(ReferencePool *pool, Reference wanted)
{
    const uint64_t head[] = {(uintptr_t)wanted.parent, wanted.name.size << 8 | wanted.kind};
    pool->key.size = 0;
    buffer_add(&pool->key, MAP_KEY(head));
    buffer_add(&pool->key, wanted.name);
    buffer_add(&pool->key, wanted.signature);
    MapEntry *entry = map_insert(&pool->known, buffer_span(&pool->key));
    if (!entry->pointer) {
        wanted.name.data = entry->key + sizeof head;
        wanted.signature.data = wanted.name.data + wanted.name.size;
        entry->pointer = memcpy(ARENA_NEW(&pool->arena, Reference, 1), &wanted, sizeof wanted);
    }
    return entry->pointer;
}

void signature_insert_reference(Buffer *signature, size_t offset, const Reference *type)
{
    const void *pointer = type;
    uint8_t escaped[1 + sizeof pointer] = {ESCAPE};
    memcpy(escaped + 1, &pointer, sizeof pointer);
    buffer_insert(signature, offset, MAP_KEY(escaped));
}

void signature_insert_byte(Buffer *signature, size_t offset, uint8_t byte)
{
    if (byte == ESCAPE)
        signature_insert_reference(signature, offset, NULL);
    else
        buffer_insert(signature, offset, MAP_KEY(byte));
}

void signature_insert_number(Buffer *signature, size_t offset, uint32_t number)
{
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

Reference *signature_take(Span *signature, Buffer *blob)
{
    void *pointer = NULL;
    while (!pointer) {
        buffer_add(blob, span_split(signature, ESCAPE));
        if (!signature->size)
            break;
        memcpy(&pointer, signature->data, sizeof pointer);
        *signature = span_skip(*signature, sizeof pointer);
        if (!pointer)
            buffer_u8(blob, ESCAPE);
    }
    return pointer;
}
