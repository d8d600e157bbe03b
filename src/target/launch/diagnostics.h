/* Commands of the runtime's "Diagnostic IPC Protocol". */
#pragma once

#include "base/buffer.h"

/* The low byte is the command set, and the high byte is the command. */
typedef enum DiagnosticsCommand {
    DIAGNOSTICS_ATTACH_PROFILER = 0x0103,
    DIAGNOSTICS_RESUME_RUNTIME = 0x0104,
} DiagnosticsCommand;

enum {
    DIAGNOSTICS_HEADER_SIZE = 20 /* Replies have the same header. */
};

static inline void diagnostics_write_command(Buffer *message, DiagnosticsCommand command,
                                             Span payload)
{
    buffer_add(message, SPAN("DOTNET_IPC_V1\0"));
    buffer_u16(message, (uint32_t)(DIAGNOSTICS_HEADER_SIZE + payload.size));
    buffer_u32(message, command);
    buffer_add(message, payload);
}
