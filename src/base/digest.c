#include "base/digest.h"

#include <mbedtls/md.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

bool digest_kind_named(Span name, DigestKind *kind)
{
    static const char *const names[] = {[DIGEST_SHA1] = "SHA1",
                                        [DIGEST_SHA256] = "SHA256",
                                        [DIGEST_SHA384] = "SHA384",
                                        [DIGEST_SHA512] = "SHA512"};
    for (*kind = 0; *kind < COUNT_OF(names); ++*kind)
        if (span_is(name, names[*kind]))
            return true;
    return false;
}

Digest digest_of(DigestKind kind, Span bytes)
{
    static const mbedtls_md_type_t types[] = {
        [DIGEST_SHA1] = MBEDTLS_MD_SHA1,
        [DIGEST_SHA256] = MBEDTLS_MD_SHA256,
        [DIGEST_SHA384] = MBEDTLS_MD_SHA384,
        [DIGEST_SHA512] = MBEDTLS_MD_SHA512,
    };
    const mbedtls_md_info_t *algorithm = mbedtls_md_info_from_type(types[kind]);
    Digest digest = {.size = mbedtls_md_get_size(algorithm)};
    mbedtls_md(algorithm, bytes.data, bytes.size, digest.bytes);
    return digest;
}

Fingerprint fingerprint_of(Span bytes, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data, bytes.size, seed);
    return (Fingerprint){hash.low64, hash.high64};
}

Digest digest_fingerprint(Span bytes)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(bytes.data, bytes.size));
    Digest digest = {.size = sizeof hash.digest};
    memcpy(digest.bytes, hash.digest, sizeof hash.digest);
    return digest;
}

uint64_t hash_bytes(uint64_t seed, Span bytes)
{
    return hash_number(hash_number(seed, 0), XXH3_64bits(bytes.data, bytes.size));
}
