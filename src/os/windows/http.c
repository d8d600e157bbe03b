#include "os/http.h"

#include "os/windows/win32.h"

#include <winhttp.h>

enum {
    LONGEST_HOST = 256,
    LONGEST_URL = 8192,
    PIECE_SIZE = 1 << 16,
};

static struct {
    __typeof__(WinHttpCrackUrl) *WinHttpCrackUrl;
    __typeof__(WinHttpOpen) *WinHttpOpen;
    __typeof__(WinHttpSetTimeouts) *WinHttpSetTimeouts;
    __typeof__(WinHttpConnect) *WinHttpConnect;
    __typeof__(WinHttpOpenRequest) *WinHttpOpenRequest;
    __typeof__(WinHttpSetOption) *WinHttpSetOption;
    __typeof__(WinHttpSendRequest) *WinHttpSendRequest;
    __typeof__(WinHttpReceiveResponse) *WinHttpReceiveResponse;
    __typeof__(WinHttpQueryHeaders) *WinHttpQueryHeaders;
    __typeof__(WinHttpReadData) *WinHttpReadData;
    __typeof__(WinHttpCloseHandle) *WinHttpCloseHandle;
} client;

static bool load_client(void)
{
    HMODULE library = LoadLibraryExW(L"winhttp.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
#define FIND(name) (client.name = (void *)GetProcAddress(library, #name))
    return library && FIND(WinHttpCrackUrl) && FIND(WinHttpOpen) && FIND(WinHttpSetTimeouts) &&
           FIND(WinHttpConnect) && FIND(WinHttpOpenRequest) && FIND(WinHttpSetOption) &&
           FIND(WinHttpSendRequest) && FIND(WinHttpReceiveResponse) && FIND(WinHttpQueryHeaders) &&
           FIND(WinHttpReadData) && FIND(WinHttpCloseHandle);
}

typedef struct Exchange {
    Arena arena;
    HINTERNET session, connection, request;
} Exchange;

static void exchange_deinit(Exchange *exchange)
{
    const HINTERNET handles[] = {exchange->request, exchange->connection, exchange->session};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (handles[i])
            client.WinHttpCloseHandle(handles[i]);
    arena_deinit(&exchange->arena);
}

static bool open_request(Exchange *exchange, const HttpRequest *request)
{
    const int patience = HTTP_PATIENCE_SECONDS * 1000;
    wchar_t host[LONGEST_HOST];
    URL_COMPONENTS parts = {.dwStructSize = sizeof parts,
                            .lpszHostName = host,
                            .dwHostNameLength = COUNT_OF(host),
                            .dwUrlPathLength = 1};
    DWORD access =
        request->avoids_proxy ? WINHTTP_ACCESS_TYPE_NO_PROXY : WINHTTP_ACCESS_TYPE_DEFAULT_PROXY;
    if (!client.WinHttpCrackUrl(wide_text(&exchange->arena, request->url), 0, 0, &parts))
        return false;
    exchange->session =
        client.WinHttpOpen(wide_text(&exchange->arena, HTTP_USER_AGENT), access, NULL, NULL, 0);
    client.WinHttpSetTimeouts(exchange->session, patience, patience, patience, patience);
    exchange->connection = client.WinHttpConnect(exchange->session, host, parts.nPort, 0);
    exchange->request =
        client.WinHttpOpenRequest(exchange->connection, L"GET", parts.lpszUrlPath, NULL, NULL, NULL,
                                  parts.nScheme == INTERNET_SCHEME_HTTPS ? WINHTTP_FLAG_SECURE : 0);
    return exchange->request;
}

static bool send_request(Exchange *exchange, const char *header)
{
    DWORD disabled =
        WINHTTP_DISABLE_AUTHENTICATION | WINHTTP_DISABLE_COOKIES | WINHTTP_DISABLE_REDIRECTS;
    return client.WinHttpSetOption(exchange->request, WINHTTP_OPTION_DISABLE_FEATURE, &disabled,
                                   sizeof disabled) &&
           client.WinHttpSendRequest(exchange->request,
                                     header ? wide_text(&exchange->arena, header) : NULL,
                                     header ? (DWORD)-1 : 0, NULL, 0, 0, 0) &&
           client.WinHttpReceiveResponse(exchange->request, NULL);
}

static bool read_headers(Exchange *exchange, HttpReply *reply)
{
    wchar_t *location = ARENA_NEW(&exchange->arena, wchar_t, LONGEST_URL);
    DWORD status = 0, size = LONGEST_URL * sizeof *location;
    if (client.WinHttpQueryHeaders(exchange->request, WINHTTP_QUERY_LOCATION, NULL, location, &size,
                                   NULL))
        buffer_text(&reply->location, narrow_text(&exchange->arena, location));
    size = sizeof status;
    bool is_read = client.WinHttpQueryHeaders(exchange->request,
                                              WINHTTP_QUERY_STATUS_CODE | WINHTTP_QUERY_FLAG_NUMBER,
                                              NULL, &status, &size, NULL);
    reply->status = status;
    return is_read;
}

static bool fail_with_last_error(Error *error)
{
    DWORD code = GetLastError();
    return code == ERROR_WINHTTP_TIMEOUT ? FAIL(error, "the server does not answer")
           : code == ERROR_WINHTTP_CANNOT_CONNECT || code == ERROR_WINHTTP_NAME_NOT_RESOLVED
               ? FAIL(error, "the server cannot be reached")
               : FAIL(error, "WinHTTP has failed with the error %lu", code);
}

bool http_get(const HttpRequest *request, HttpReply *reply, Error *error)
{
    CLEANUP(exchange_deinit) Exchange exchange = {0};
    if (!load_client() || !open_request(&exchange, request) ||
        !send_request(&exchange, request->header) || !read_headers(&exchange, reply))
        return fail_with_last_error(error);
    uint8_t *piece = ARENA_NEW(&exchange.arena, uint8_t, PIECE_SIZE);
    Deadline deadline = deadline_in(HTTP_LONGEST_SECONDS * 1000);
    for (DWORD size = 1; size;) {
        if (!client.WinHttpReadData(exchange.request, piece, PIECE_SIZE, &size))
            return fail_with_last_error(error);
        buffer_add(&reply->body, span_make(piece, size));
        const char *reason = http_why_give_up(request, reply);
        if (reason || !deadline_remaining(deadline))
            return FAIL(error, "%s", reason ? reason : "the server is too slow");
    }
    return true;
}
