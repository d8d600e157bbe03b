/* The user's cache of downloaded files. Whoever reads one checks it again. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Where the cache keeps the file of this key. The name is the key's hash, so a key cannot choose
 * the place. Null if the user has no home folder. */
const char *cache_path(Arena *arena, const char *kind, Span key);

MUST_CHECK bool cache_write(const char *path, Span bytes, Error *error);
