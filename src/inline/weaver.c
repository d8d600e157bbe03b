#include "inline/weaver.h"

void weaver_deinit(Weaver *weaver)
{
    VECTOR_EACH (splice, &weaver->weave.splices) {
        vector_deinit(&splice->bindings.variables);
        vector_deinit(&splice->bindings.fields);
        vector_deinit(&splice->bindings.arguments);
        vector_deinit(&splice->entering);
    }
    vector_deinit(&weaver->weave.splices);
    vector_deinit(&weaver->weave.sources);
    vector_deinit(&weaver->weave.linked);
    VECTOR_EACH (host, &weaver->hosts)
        host_deinit(*host);
    vector_deinit(&weaver->hosts);
    compiled_deinit(&weaver->compiled);
    arena_deinit(&weaver->arena);
}

void weaver_fail(Weaver *weaver, const char *path, uint32_t line, uint32_t column, const char *code,
                 const char *message)
{
    weaver->errors++;
    print_like_compilers(weaver->report, path, line, column, SEVERITY_ERROR, code, message);
}

void weaver_fail_at(Weaver *weaver, const HostFile *file, uint32_t position, const char *code,
                    const char *message)
{
    weaver_fail(weaver, file->path, host_line(file, position), host_column(file, position), code,
                message);
}
