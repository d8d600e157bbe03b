#include "agent/server.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "agent/bodies.h"
#include "agent/system.h"

static ICorProfilerInfo4 *runtime;
static atomic_bool is_retired;

static bool serve_request(void)
{
    AgentRequest request;
    if (!connection_receive(&request, sizeof request) || !request.method_count)
        return false;
    uint8_t *methods = malloc(request.size);
    if (!methods || !connection_receive(methods, request.size) || is_retired) {
        free(methods);
        return false;
    }
    HRESULT result = bodies_replace(runtime, &request, methods);
    return connection_send(&result, sizeof result);
}

static void serve_debugger(void)
{
    while (serve_request())
        continue;
    if (!is_retired)
        bodies_revert(runtime);
}

HRESULT server_start(ICorProfilerInfo4 *info, const char *name, size_t name_size)
{
    runtime = info;
    return name && listener_start(name, name_size, serve_debugger) ? S_OK : E_FAIL;
}

void server_retire(void)
{
    is_retired = true;
    listener_unlink();
}
