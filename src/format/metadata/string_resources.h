/* The strings in a module's embedded `.resources` files, which ResourceManager reads. */
#pragma once

#include "format/metadata/module.h"

/* Finds the string with this name, which is in UTF-16. Its text is in UTF-8, and is borrowed from
 * the module. */
MUST_CHECK bool string_resource_find(const Module *module, Span name, Span *text);
