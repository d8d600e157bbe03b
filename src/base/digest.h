/* The hashes that PDBs, assemblies and strong names use. */
#pragma once

#include "base/span.h"

typedef enum DigestKind {
    DIGEST_SHA1,
    DIGEST_SHA256,
    DIGEST_SHA384,
    DIGEST_SHA512,
} DigestKind;

typedef struct Digest {
    uint8_t bytes[64];
    size_t size;
} Digest;

/* Takes a name such as "SHA256". */
MUST_CHECK bool digest_kind_named(Span name, DigestKind *kind);

Digest digest_of(DigestKind kind, Span bytes);

/* A 128-bit hash for identifiers derived from content. It is fast, and not cryptographic. */
Digest digest_fingerprint(Span bytes);

static inline Span digest_span(const Digest *digest)
{
    return span_make(digest->bytes, digest->size);
}

/* A 128-bit hash for use as a map key, so that the text itself need not be stored. */
typedef struct Fingerprint {
    uint64_t low, high;
} Fingerprint;

Fingerprint fingerprint_of(Span bytes, uint64_t seed);

/* 64-bit hashes, which are not cryptographic either. Stored files hold their values, so the way in
 * which they are computed must not change. */
uint64_t hash_bytes(uint64_t seed, Span bytes);

static inline uint64_t hash_number(uint64_t seed, uint64_t number)
{
    uint64_t hash = (seed + number + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}
