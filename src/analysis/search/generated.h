/* The methods and classes that a compiler makes for one method of the source: its lambdas, local
 * functions, closures and state machines. */
#pragma once

#include "base/map.h"
#include "format/metadata/module.h"

/* Adds the token of a MethodDef row to a set, with those of the methods that were made for it, and
 * of the classes that belong to it alone. */
void generated_parts_add(const Module *module, uint32_t method, Map *tokens);

/* Appends the name of a MethodDef row as name_method_as_written does, but a state machine's methods
 * have the name of the method that it implements. It needs no PDB. */
void name_method_in_source(Buffer *text, const Metadata *metadata, uint32_t method);
