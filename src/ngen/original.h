/* The file that keeps an assembly's original beside its precompiled image. Every later release must
 * read these, and docs/ngen.md has their format. */
#pragma once

#include "base/digest.h"
#include "ngen/ngen.h"

#define ORIGINAL_SUFFIX ".ilk-original"

/* An image that was made from the original. */
typedef struct KnownImage {
    Digest digest;
    NgenRecipe recipe;
} KnownImage;

KnownImage known_image_of(Span image, NgenRecipe recipe);

/* A zeroed Original means that none is saved, and matches no image. */
typedef struct Original {
    MappedFile file;
    Span images;
    Span assembly;
} Original;

/* Where the original of the assembly at `path` is kept. */
const char *original_path(Arena *arena, const char *path);

MUST_CHECK bool original_init(Original *original, const char *path, Error *error);
void original_deinit(Original *original);

/* Whether `image` was precompiled from this original. If so, `known` receives its record. */
bool original_knows(const Original *original, Span image, KnownImage *known);

void original_write(Buffer *file, Span assembly, const KnownImage *images, uint32_t count);
