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
    graft_deinit(&weaver->graft);
    compiled_deinit(&weaver->optimised);
    compiled_deinit(&weaver->compiled);
    buffer_deinit(&weaver->warnings);
    arena_deinit(&weaver->arena);
}

/* A reference assembly has no code for blocks to go into, so it needs no PDB. */
bool weaver_open(Weaver *weaver, Error *error)
{
    const InlineRequest *request = weaver->request;
    Compiled *compiled = &weaver->compiled;
    if (!compiled_init(compiled, request->memory, request->input, request->references, error))
        return false;
    weaver->weave.without_bodies =
        metadata_find_attribute(&compiled->module.metadata, token_make(TABLE_ASSEMBLY, 1),
                                "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute");
    if (!pdb_is_open(&compiled->pdb) && !weaver->weave.without_bodies)
        return FAIL(error, "%s has %s, which tells where blocks go; compile with -debug:portable",
                    request->input, compiled->pdb.place == PDB_MISSING ? "lost its PDB" : "no PDB");
    return find_sources(weaver, error);
}

bool weaver_conclude(const Weaver *weaver, bool is_done, Error *error)
{
    if (weaver->errors)
        return FAIL_AS(ERROR_DIAGNOSED, error, "%s has %zu error%s, so nothing was written",
                       weaver->request->input, weaver->errors, weaver->errors == 1 ? "" : "s");
    return is_done;
}

void weaver_fail(Weaver *weaver, const char *path, uint32_t line, uint32_t column, const char *code,
                 const char *message)
{
    weaver->errors++;
    TextPosition place = {line, column};
    diagnostic_send(weaver->diagnostics, &(Diagnostic){SEVERITY_ERROR, code, message, path,
                                                       .start = place, .end = place});
}

void weaver_fail_at(Weaver *weaver, const HostFile *file, uint32_t position, const char *code,
                    const char *message)
{
    weaver_fail(weaver, file->path, host_line(file, position), host_column(file, position), code,
                message);
}

void weaver_warn(void *weaver, const char *message)
{
    const Weaver *self = weaver;
    diagnostic_send(self->diagnostics, &(Diagnostic){SEVERITY_WARNING, CODE_OF_BUILD, message,
                                                     .file = self->request->input});
}

static void relay(void *context, const Diagnostic *diagnostic)
{
    Weaver *weaver = context;
    if (diagnostic->severity == SEVERITY_WARNING)
        buffer_format(&weaver->warnings, "%s\n", diagnostic->message);
    diagnostic_send(weaver->diagnostics, diagnostic);
}

DiagnosticSink weaver_relay(Weaver *weaver)
{
    return (DiagnosticSink){relay, weaver};
}
