/* The strings in a module's embedded `.resources` files, which ResourceManager reads. */
#pragma once

#include "format/metadata/module.h"

/* Its texts are borrowed from the module. */
typedef struct StringResource {
    uint32_t resource; /* The row of its file. */
    Span name;         /* In UTF-16. */
    Span text;         /* In UTF-8. */
} StringResource;

typedef void StringResourceVisit(void *context, const StringResource *string);

void string_resources_visit(const Module *module, StringResourceVisit *visit, void *context);

/* Finds the string with this name, which is in UTF-16. Its text is in UTF-8, and is borrowed from
 * the module. */
MUST_CHECK bool string_resource_find(const Module *module, Span name, Span *text);
