/* The request for the process's memory. */
#include <inttypes.h>
#include <mbedtls/base64.h>
#include <stdlib.h>

#include "dap/adapter.h"
#include "debug/code_kind/address.h"

enum {
    MOST_BYTES = 1 << 24 /* In one reply. */
};

void put_memory_address(Adapter *adapter, json_t *object, const char *name, uint64_t address)
{
    json_put_string(object, name,
                    arena_format(session_stop_arena(adapter->session), "0x%012" PRIx64, address));
}

bool read_memory_address(const json_t *object, const char *name, uint64_t *address, Error *error)
{
    const char *text;
    int32_t offset = 0;
    if (!READ_FIELDS(object, error, REQUIRED(name, &text), OPTIONAL("offset", &offset)))
        return false;
    char *end;
    *address = strtoull(text, &end, 0) + (uint64_t)offset;
    return (*text && !*end) || FAIL(error, "'%s' is not an address", text);
}

static void put_base64(json_t *object, const char *name, Span bytes)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    size_t room = ALIGN_UP(bytes.size, 3) / 3 * 4 + 1;
    mbedtls_base64_encode(buffer_extend(&text, room), room, &text.size, bytes.data, bytes.size);
    json_put_text(object, name, buffer_span(&text));
}

bool request_read_memory(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint64_t address;
    uint32_t count;
    if (!read_memory_address(arguments, "memoryReference", &address, error) ||
        !READ_FIELDS(arguments, error, REQUIRED("count", &count)) ||
        !session_require_stop(adapter->session, error))
        return false;
    if (count > MOST_BYTES)
        return FAIL(error, "at most %d bytes can be asked for at once", MOST_BYTES);
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    session_read_memory(adapter->session, address, count, &bytes);
    put_memory_address(adapter, body, "address", address);
    put_base64(body, "data", buffer_span(&bytes));
    if (bytes.size < count)
        json_put_number(body, "unreadableBytes", count - (int64_t)bytes.size);
    return true;
}
