/* Spills every method of the assemblies that are named. Prints each that is refused, and then how
 * many were spilled. */
#include <stdio.h>

#include "analysis/spill/spill.h"

static unsigned spill_module(const Module *module)
{
    const Metadata *metadata = &module->metadata;
    CLEANUP(references_release) References *references = references_create();
    references_add_input(references, module->path);
    CLEANUP(typing_deinit)
    Typing typing = {.types = {.metadata = metadata, .references = references}};
    unsigned spilled = 0;
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        Span body = module_body_bytes(module, method);
        CLEANUP(spill_deinit) Spill spill = {0};
        Error error;
        if (body.size && spill_method(&spill, &typing, method, body, &error))
            spilled++;
        else if (body.size)
            printf("%s: %.*s: %s\n", module->path,
                   SPAN_ARGS(metadata_string(metadata, METHOD_NAME, method)), error.message);
    }
    return spilled;
}

int main(int argc, char **argv)
{
    unsigned spilled = 0;
    for (int i = 1; i < argc; i++) {
        CLEANUP(module_deinit) Module module = {0};
        Error error;
        if (module_init(&module, argv[i], &error))
            spilled += spill_module(&module);
        else
            puts(error.message);
    }
    printf("%u\n", spilled);
    return 0;
}
