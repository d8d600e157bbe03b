#include "agent/bodies.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "agent/system.h"

enum {
    COR_PRF_MODULE_COLLECTIBLE = 0x8,
    ofWrite = 0x1,
    COR_PRF_CODEGEN_DISABLE_INLINING = 0x1,
    COR_PRF_CODEGEN_DISABLE_ALL_OPTIMIZATIONS = 0x2,
    FAT_HEADER_SIZE = 12,
    LOCALS_IN_HEADER = 8,
};

/* The methods of one request, in the order of their tokens, and as the runtime wants them listed.
 */
typedef struct Batch {
    struct Batch *next;
    uint32_t count;
    uint8_t *bytes;
    AgentMethod **methods;
    ModuleID *modules;
    uint32_t *tokens;
} Batch;

static Batch *batches; /* Changed under agent_lock. */
static _Thread_local uint32_t failure_count;
static _Thread_local HRESULT last_failure;

static void batch_destroy(Batch *batch)
{
    free(batch->bytes);
    free(batch->methods);
    free(batch->modules);
    free(batch->tokens);
    free(batch);
}

static int compare_methods(const void *a, const void *b)
{
    uint32_t first = (*(AgentMethod *const *)a)->token, second = (*(AgentMethod *const *)b)->token;
    return (first > second) - (first < second);
}

static bool batch_read(Batch *batch, ModuleID module, uint32_t size)
{
    batch->methods = calloc(batch->count, sizeof(AgentMethod *));
    batch->modules = calloc(batch->count, sizeof *batch->modules);
    batch->tokens = calloc(batch->count, sizeof *batch->tokens);
    if (!batch->methods || !batch->modules || !batch->tokens)
        return false;
    for (uint64_t i = 0, offset = 0; i < batch->count; i++) {
        AgentMethod *method = (AgentMethod *)(batch->bytes + offset);
        if (size - offset < sizeof *method || size - offset < agent_method_size(method) ||
            method->body_size < FAT_HEADER_SIZE)
            return false;
        batch->methods[i] = method;
        batch->modules[i] = module;
        batch->tokens[i] = method->token;
        offset += agent_method_size(method);
    }
    qsort(batch->methods, batch->count, sizeof(AgentMethod *), compare_methods);
    return true;
}

/* The runtime would take a request for a collectible module, and silently do nothing. */
static HRESULT find_module(ICorProfilerInfo4 *info, uint64_t wanted, ModuleID *module)
{
    ICorProfilerModuleEnum *modules = NULL;
    if (COM_CALL(ICorProfilerInfo4, EnumModules, info, &modules) < 0)
        return AGENT_NO_MODULE;
    HRESULT result = AGENT_NO_MODULE;
    for (uint32_t count = 0;
         result == AGENT_NO_MODULE &&
         COM_CALL(ICorProfilerModuleEnum, Next, modules, 1, module, &count) == S_OK;) {
        uint64_t address = 0;
        uint32_t flags = 0;
        COM_CALL(ICorProfilerInfo4, GetModuleInfo2, info, *module, &address, 0, NULL, NULL, NULL,
                 &flags);
        if (address && address == wanted)
            result = flags & COR_PRF_MODULE_COLLECTIBLE ? AGENT_COLLECTIBLE : S_OK;
    }
    COM_CALL(IUnknown, Release, (IUnknown *)modules);
    return result;
}

HRESULT bodies_replace(ICorProfilerInfo4 *info, const AgentRequest *request, uint8_t *methods)
{
    Batch *batch = calloc(1, sizeof *batch);
    if (!batch) {
        free(methods);
        return E_FAIL;
    }
    *batch = (Batch){.next = batches, .count = request->method_count, .bytes = methods};
    ModuleID module = 0;
    HRESULT result = find_module(info, request->module_address, &module);
    if (result < 0 || !batch_read(batch, module, request->size)) {
        batch_destroy(batch);
        return result < 0 ? result : E_FAIL;
    }
    agent_lock();
    batches = batch;
    agent_unlock();
    failure_count = 0;
    result = COM_CALL(ICorProfilerInfo4, RequestReJIT, info, batch->count, batch->modules,
                      batch->tokens);
    return failure_count >= batch->count ? last_failure : result;
}

void bodies_note_failure(HRESULT failure)
{
    failure_count++;
    last_failure = failure;
}

void bodies_revert(ICorProfilerInfo4 *info)
{
    while (batches) {
        Batch *batch = batches;
        COM_CALL(ICorProfilerInfo4, RequestRevert, info, batch->count, batch->modules,
                 batch->tokens, NULL);
        agent_lock();
        batches = batch->next;
        agent_unlock();
        batch_destroy(batch);
    }
}

/* Returns a copy, since no lock may be held while calling the runtime: a debugger can suspend the
 * thread there. */
static AgentMethod *copy_method(ModuleID module, uint32_t token)
{
    const AgentMethod *key = &(AgentMethod){.token = token};
    AgentMethod **found = NULL, *copy = NULL;
    agent_lock();
    for (const Batch *batch = batches; batch && !found; batch = batch->next)
        if (batch->modules[0] == module)
            found =
                bsearch(&key, batch->methods, batch->count, sizeof(AgentMethod *), compare_methods);
    if (found && (copy = malloc(agent_method_size(*found))))
        memcpy(copy, *found, agent_method_size(*found));
    agent_unlock();
    return copy;
}

static HRESULT define_signature(ICorProfilerInfo4 *info, ModuleID module, const uint8_t *signature,
                                uint32_t size, uint32_t *token)
{
    static const IID IID_IMetaDataEmit = {
        0xBA3FEE4C, 0xECB9, 0x4E41, {0x83, 0xB7, 0x18, 0x3F, 0xA4, 0x1C, 0xD8, 0x59}};
    IMetaDataEmit *emitter = NULL;
    HRESULT result = COM_CALL(ICorProfilerInfo4, GetModuleMetaData, info, module, ofWrite,
                              &IID_IMetaDataEmit, (void **)&emitter);
    if (result < 0)
        return result;
    result = COM_CALL(IMetaDataEmit, GetTokenFromSig, emitter, signature, size, token);
    COM_CALL(IUnknown, Release, (IUnknown *)emitter);
    return result;
}

HRESULT bodies_supply(ICorProfilerInfo4 *info, ModuleID module, uint32_t token,
                      ICorProfilerFunctionControl *control)
{
    AgentMethod *method = copy_method(module, token);
    if (!method)
        return E_FAIL;
    AgentPoint *points = (AgentPoint *)(method + 1);
    uint8_t *body = (uint8_t *)(points + method->point_count);
    uint32_t locals = 0;
    HRESULT result =
        define_signature(info, module, body + method->body_size, method->locals_size, &locals);
    memcpy(body + LOCALS_IN_HEADER, &locals, sizeof locals);
    if (result >= 0)
        result = COM_CALL(ICorProfilerFunctionControl, SetILFunctionBody, control,
                          method->body_size, body);
    if (result >= 0) {
        COM_CALL(ICorProfilerFunctionControl, SetILInstrumentedCodeMap, control,
                 method->point_count, points);
        COM_CALL(ICorProfilerFunctionControl, SetCodegenFlags, control,
                 COR_PRF_CODEGEN_DISABLE_INLINING | COR_PRF_CODEGEN_DISABLE_ALL_OPTIMIZATIONS);
    }
    free(method);
    return result;
}
