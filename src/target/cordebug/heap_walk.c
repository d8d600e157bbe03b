#include "target/heap_walk.h"

#include "base/cursor.h"
#include "target/cordebug/heap_private.h"
#include "target/cordebug/process_private.h"
#include "target/memory.h"

enum {
    OBJECTS_AT_ONCE = 512,
    WINDOW_SIZE = 64 << 10,
};

typedef struct COR_HEAPOBJECT {
    uint64_t address, size;
    COR_TYPEID type;
} COR_HEAPOBJECT;

/* A copy of some of the heap. Objects come in the order of their addresses, so most headers can be
 * read without a system call. */
typedef struct Window {
    uint64_t start;
    Buffer bytes;
} Window;

static uint32_t header_of(Target *target, Window *window, uint64_t object)
{
    uint64_t address = object - sizeof(uint32_t);
    Span header;
    if (!span_slice(buffer_span(&window->bytes), address - window->start, sizeof(uint32_t),
                    &header)) {
        window->start = address;
        window->bytes.size = 0;
        target_read_readable(target, address, WINDOW_SIZE, &window->bytes);
        header = buffer_span(&window->bytes);
    }
    Cursor word = cursor_over(header);
    return cursor_u32(&word);
}

bool target_walk_heap(Target *target, HeapVisit *visit, void *context, Error *error)
{
    COM_LOCAL ICorDebugProcess5 *heap = COM_QUERY(ICorDebugProcess5, target->controller);
    COM_LOCAL ICorDebugHeapEnum *objects = NULL;
    HRESULT result = COM_CALL(ICorDebugProcess5, EnumerateHeap, heap, &objects);
    COR_HEAPOBJECT batch[OBJECTS_AT_ONCE];
    Window window = {0};
    bool goes_on = true;
    for (uint32_t count = OBJECTS_AT_ONCE; result >= 0 && goes_on && count == OBJECTS_AT_ONCE;) {
        count = 0;
        result = COM_CALL(ICorDebugHeapEnum, Next, objects, OBJECTS_AT_ONCE, batch, &count);
        for (const COR_HEAPOBJECT *each = batch; goes_on && each < batch + count; each++) {
            bool may_be_locked = header_may_be_locked(header_of(target, &window, each->address));
            goes_on = visit(context, &(HeapObject){each->address, each->size,
                                                   each->type.method_table, may_be_locked});
        }
    }
    buffer_deinit(&window.bytes);
    return com_check(result, "walk the heap", error);
}
