/* Precompiled images that hold code of another assembly: a composite, or one that was compiled with
 * --inputbubble. Each records that assembly's MVID. */
#pragma once

#include "base/arena.h"
#include "base/guid.h"

/* The path of such an image in the folder of `path`, for the build with this MVID; or null. */
const char *find_dependent_image(Arena *arena, const char *path, Guid mvid);
