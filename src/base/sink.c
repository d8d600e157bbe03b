#include "base/sink.h"

static bool append(void *buffer, Span bytes, Error *error)
{
    (void)error;
    buffer_add(buffer, bytes);
    return true;
}

Sink sink_to_buffer(Buffer *buffer)
{
    return (Sink){append, buffer};
}
