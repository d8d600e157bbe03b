#include "format/pe/strong_name.h"

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/rsa.h>
#include <mbedtls/version.h>

#include "base/cursor.h"
#include "base/digest.h"

/* Mbed TLS 3 removed arguments from both of these functions. */
#if MBEDTLS_VERSION_MAJOR < 3
#define RSA_INIT(rsa) mbedtls_rsa_init(rsa, MBEDTLS_RSA_PKCS_V15, 0)
#define RSA_SIGN(rsa, generate, generator, ...) \
    mbedtls_rsa_pkcs1_sign(rsa, generate, generator, MBEDTLS_RSA_PRIVATE, __VA_ARGS__)
#else
#define RSA_INIT mbedtls_rsa_init
#define RSA_SIGN mbedtls_rsa_pkcs1_sign
#endif

enum {
    ALGORITHM_RSA_SIGN = 0x2400,
    ALGORITHM_SHA1 = 0x8004,
    BLOB_PUBLIC = 0x0206, /* The blob's type, and version 2. */
    BLOB_PRIVATE = 0x0207,
    MAGIC_PUBLIC = 0x31415352,
    MAGIC_PRIVATE = 0x32415352,
    ASSEMBLY_KEY_HEADER_SIZE = 12,
    BLOB_HEADER_SIZE = 20,
    USUAL_SIGNATURE_SIZE = 128,
};

bool strong_name_key_read(StrongNameKey *key, Span file, Error *error)
{
    *key = (StrongNameKey){0};
    Cursor cursor = cursor_over(file);
    if (cursor_u32(&cursor) == ALGORITHM_RSA_SIGN) /* The header that `sn -p` writes. */
        file = span_skip(file, ASSEMBLY_KEY_HEADER_SIZE);
    cursor = cursor_over(file);
    uint32_t type = cursor_u32(&cursor);
    cursor_skip(&cursor, 4);
    uint32_t magic = cursor_u32(&cursor), size = cursor_u32(&cursor) / 8;
    bool is_private = type == BLOB_PRIVATE && magic == MAGIC_PRIVATE;
    if (!is_private && (type != BLOB_PUBLIC || magic != MAGIC_PUBLIC))
        return FAIL(error, "not a strong-name key: expected the RSA key of a .snk file");
    key->exponent = cursor_span(&cursor, 4);
    key->modulus = cursor_span(&cursor, size);
    for (size_t i = 0; is_private && i < COUNT_OF(key->primes); i++)
        key->primes[i] = cursor_span(&cursor, (size + 1) / 2);
    return (!cursor.failed && size) || FAIL(error, "the key is cut short");
}

void strong_name_public_key(const StrongNameKey *key, Buffer *blob)
{
    uint32_t size = (uint32_t)key->modulus.size;
    uint32_t header[] = {ALGORITHM_RSA_SIGN,
                         ALGORITHM_SHA1,
                         BLOB_HEADER_SIZE + size,
                         BLOB_PUBLIC,
                         ALGORITHM_RSA_SIGN,
                         MAGIC_PUBLIC,
                         size * 8};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        buffer_u32(blob, header[i]);
    buffer_add(blob, key->exponent);
    buffer_add(blob, key->modulus);
}

Span strong_name_token(Span public_key, Arena *arena)
{
    Digest hash = digest_of(DIGEST_SHA1, public_key);
    uint8_t token[8];
    for (size_t i = 0; i < sizeof token; i++)
        token[i] = hash.bytes[hash.size - 1 - i];
    return arena_copy(arena, span_make(token, sizeof token));
}

uint32_t strong_name_size(Span public_key)
{
    size_t modulus_size = span_skip(public_key, ASSEMBLY_KEY_HEADER_SIZE + BLOB_HEADER_SIZE).size;
    return (uint32_t)MAXIMUM(modulus_size, USUAL_SIGNATURE_SIZE);
}

/* Hashes the headers without their padding, and the sections without the signature. */
static Digest hash_image(const Image *image)
{
    CLEANUP(buffer_deinit) Buffer content = {0};
    const uint8_t *start = image->bytes.data;
    buffer_add(&content, span_make(start, (size_t)(image->section_headers.data - start)));
    buffer_add(&content, image->section_headers);
    for (size_t i = 0; i < image_section_count(image); i++) {
        ImageSection section = image_section(image, i);
        Span bytes = span_make(start + section.file_offset, section.file_size);
        if (bytes.size &&
            span_reaches(span_make(bytes.data, bytes.size - 1), image->strong_name.data)) {
            size_t before = (size_t)(image->strong_name.data - bytes.data);
            buffer_add(&content, span_make(bytes.data, before));
            bytes = span_skip(bytes, before + image->strong_name.size);
        }
        buffer_add(&content, bytes);
    }
    return digest_of(DIGEST_SHA1, buffer_span(&content));
}

static bool import_key(mbedtls_rsa_context *rsa, const StrongNameKey *key)
{
    const Span parts[] = {key->modulus, key->primes[0], key->primes[1], key->exponent};
    mbedtls_mpi numbers[COUNT_OF(parts)];
    bool imported = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        mbedtls_mpi_init(&numbers[i]);
        imported &= mbedtls_mpi_read_binary_le(&numbers[i], parts[i].data, parts[i].size) == 0;
    }
    imported =
        imported &&
        mbedtls_rsa_import(rsa, &numbers[0], &numbers[1], &numbers[2], NULL, &numbers[3]) == 0 &&
        mbedtls_rsa_complete(rsa) == 0 && mbedtls_rsa_get_len(rsa) == key->modulus.size;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        mbedtls_mpi_free(&numbers[i]);
    return imported;
}

/* The random numbers only blind the arithmetic against timing: the signature is always the same. */
static bool sign_hash(const StrongNameKey *key, const Digest *hash, uint8_t *signature,
                      Error *error)
{
    CLEANUP(mbedtls_entropy_free) mbedtls_entropy_context entropy;
    mbedtls_entropy_init(&entropy);
    CLEANUP(mbedtls_ctr_drbg_free) mbedtls_ctr_drbg_context generator;
    mbedtls_ctr_drbg_init(&generator);
    if (mbedtls_ctr_drbg_seed(&generator, mbedtls_entropy_func, &entropy, NULL, 0) != 0)
        return FAIL(error, "signing needs random numbers, and the system gives none");
    CLEANUP(mbedtls_rsa_free) mbedtls_rsa_context rsa;
    RSA_INIT(&rsa);
    return (import_key(&rsa, key) &&
            RSA_SIGN(&rsa, mbedtls_ctr_drbg_random, &generator, MBEDTLS_MD_SHA1,
                     (unsigned)hash->size, hash->bytes, signature) == 0) ||
           FAIL(error, "the key is damaged: its numbers do not make an RSA key");
}

bool strong_name_sign(const StrongNameKey *key, Buffer *file, const Image *image, Error *error)
{
    size_t size = key->modulus.size;
    if (image->strong_name.size != size)
        return FAIL(error, "the image has no room of the right size for its signature");
    Digest hash = hash_image(image);
    CLEANUP(buffer_deinit) Buffer signature = {0};
    if (!sign_hash(key, &hash, buffer_extend(&signature, size), error))
        return false;
    for (size_t i = 0; i < size; i++)
        buffer_own(file, image->strong_name.data)[i] = signature.data[size - 1 - i];
    return true;
}
