/* Strong names: the RSA key of a .snk file, and the signature of an image (ECMA-335 II.6.2.1.3). */
#pragma once

#include "base/arena.h"
#include "format/pe/image.h"

/* The numbers are little-endian, and borrowed from the file. */
typedef struct StrongNameKey {
    Span exponent, modulus;
    Span primes[2]; /* Empty if the file has only the public key. */
} StrongNameKey;

MUST_CHECK bool strong_name_key_read(StrongNameKey *key, Span file, Error *error);

static inline bool strong_name_key_can_sign(const StrongNameKey *key)
{
    return key->primes[0].size;
}

/* Appends the public key as the Assembly table holds it. */
void strong_name_public_key(const StrongNameKey *key, Buffer *blob);

/* The public key token: the eight bytes that stand for a public key in a reference. */
Span strong_name_token(Span public_key, Arena *arena);

/* The size of the signature of an assembly with this public key. */
uint32_t strong_name_size(Span public_key);

/* Writes the signature into the space reserved for it. `image` is a view of `file`, which must be
 * complete apart from its checksum and its certificates. */
MUST_CHECK bool strong_name_sign(const StrongNameKey *key, Buffer *file, const Image *image,
                                 Error *error);
