#include "target/launch/runtime_record.h"

#include "base/cursor.h"

enum {
    MODULE_INDEX_SIZE = 24
};

/* The record has a signature and a version. Then come the ids of the runtime, its data access
 * library and its debugging library, each after its size, and the runtime's version. */
RuntimeRecord runtime_record_find(Span executable, size_t id_size)
{
    const Span signature = SPAN("DotNetRuntimeInfo\0\0\0");
    while (executable.size) {
        executable = span_skip(executable, span_search(executable, signature) + signature.size);
        Cursor record = cursor_at(executable, sizeof(uint32_t) + (size_t)2 * MODULE_INDEX_SIZE);
        Span index = cursor_span(&record, MODULE_INDEX_SIZE);
        uint32_t major_version = cursor_u32(&record);
        if (!record.failed && span_at(index, 0) == id_size)
            return (RuntimeRecord){span_make(index.data + 1, id_size), major_version};
    }
    return (RuntimeRecord){0};
}
