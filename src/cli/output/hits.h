/* The hits of `ilk find`, as lines of text or as JSON. */
#pragma once

#include "analysis/search/search.h"
#include "base/json.h"

/* Adds the hits to the array `json`; or if that is null, a line for each to `lines`. Their source
 * lines come from the module's PDB, if it has one. `file` says where the module is. */
void hits_write(const SearchResult *result, const Module *module, const char *file, Buffer *lines,
                json_t *json);
