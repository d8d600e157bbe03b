/* A hash of all that a module says: its rows with their tokens, its code, data and resources, and
 * the settings of its image. The MVID, precompiled code, signatures and the places of things in the
 * file do not count. IL text stores this number, so the way in which it is computed must not
 * change. */
#pragma once

#include "format/metadata/module.h"

/* An image does not record where a field's data ends, so the caller says. */
typedef struct ModuleContents {
    const Module *module;
    const Span *field_data; /* For each FieldRVA row. Zeros at the end of each do not count. */
    uint64_t data_outline;  /* The sum of data_outline_of over the items of `.data`. */
} ModuleContents;

/* `alignment` and `remainder` are zero unless a note gives them. */
static inline uint64_t data_outline_of(size_t size, uint32_t alignment, uint32_t remainder)
{
    return size + ((uint64_t)alignment << 32) + ((uint64_t)remainder << 48);
}

uint64_t module_fingerprint(const ModuleContents *contents);

/* Parts of the fingerprint. The first leaves out the body's code. The second covers the image's
 * settings and entry point, and the names of its Win32 resources. */
struct MethodBody;
uint64_t hash_body_header(uint64_t seed, const struct MethodBody *body);
uint64_t hash_image_settings(uint64_t seed, const Module *module);
