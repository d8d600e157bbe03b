#include "os/http.h"

#include "os/shared_library.h"

#define LIBCURL "libcurl.so.4"

/* libcurl's numbers, which are part of its binary interface. */
enum {
    CURLOPT_TIMEOUT = 13,
    CURLOPT_LOW_SPEED_LIMIT = 19,
    CURLOPT_LOW_SPEED_TIME = 20,
    CURLOPT_NOPROGRESS = 43,
    CURLOPT_CONNECTTIMEOUT = 78,
    CURLOPT_NOSIGNAL = 99,
    CURLOPT_WRITEDATA = 10001,
    CURLOPT_URL = 10002,
    CURLOPT_USERAGENT = 10018,
    CURLOPT_HTTPHEADER = 10023,
    CURLOPT_XFERINFODATA = 10057,
    CURLOPT_NOPROXY = 10177,
    CURLOPT_WRITEFUNCTION = 20011,
    CURLOPT_XFERINFOFUNCTION = 20219,
    CURLINFO_REDIRECT_URL = 0x10001F,
    CURLINFO_RESPONSE_CODE = 0x200002,
};

typedef struct CurlHandle CurlHandle;

typedef struct CurlList {
    const char *data;
    struct CurlList *next;
} CurlList;

static struct {
    CurlHandle *(*init)(void);
    int (*setopt)(CurlHandle *, int option, ...);
    int (*perform)(CurlHandle *);
    int (*getinfo)(CurlHandle *, int question, ...);
    void (*cleanup)(CurlHandle *);
    const char *(*describe)(int code);
} curl;

static bool load_curl(Error *error)
{
    SharedLibrary *library = shared_library_load(LIBCURL, error);
    if (!library)
        return FAIL_WITHIN(error, "downloads need libcurl");
    curl.init = shared_library_symbol(library, "curl_easy_init");
    curl.setopt = shared_library_symbol(library, "curl_easy_setopt");
    curl.perform = shared_library_symbol(library, "curl_easy_perform");
    curl.getinfo = shared_library_symbol(library, "curl_easy_getinfo");
    curl.cleanup = shared_library_symbol(library, "curl_easy_cleanup");
    curl.describe = shared_library_symbol(library, "curl_easy_strerror");
    return (curl.init && curl.setopt && curl.perform && curl.getinfo && curl.cleanup &&
            curl.describe) ||
           FAIL(error, LIBCURL " lacks a function");
}

typedef struct Transfer {
    const HttpRequest *request;
    HttpReply *reply;
} Transfer;

/* Taking fewer bytes than are given ends the transfer. */
static size_t on_bytes(const char *bytes, size_t size, size_t count, void *context)
{
    const Transfer *transfer = context;
    buffer_add(&transfer->reply->body, span_make(bytes, size * count));
    return http_why_give_up(transfer->request, transfer->reply) ? 0 : size * count;
}

/* It is called about once a second even if nothing arrives. */
static int on_progress(void *context, int64_t total, int64_t done, int64_t to_send, int64_t sent)
{
    (void)total, (void)done, (void)to_send, (void)sent;
    const Transfer *transfer = context;
    return http_why_give_up(transfer->request, transfer->reply) != NULL;
}

static void set_options(CurlHandle *handle, Transfer *transfer)
{
    curl.setopt(handle, CURLOPT_URL, transfer->request->url);
    curl.setopt(handle, CURLOPT_USERAGENT, HTTP_USER_AGENT);
    curl.setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)HTTP_PATIENCE_SECONDS);
    curl.setopt(handle, CURLOPT_LOW_SPEED_TIME, (long)HTTP_PATIENCE_SECONDS);
    curl.setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1024L);
    curl.setopt(handle, CURLOPT_TIMEOUT, (long)HTTP_LONGEST_SECONDS);
    curl.setopt(handle, CURLOPT_WRITEFUNCTION, on_bytes);
    curl.setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl.setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl.setopt(handle, CURLOPT_XFERINFODATA, transfer);
    curl.setopt(handle, CURLOPT_NOPROGRESS, 0L);
    if (transfer->request->avoids_proxy)
        curl.setopt(handle, CURLOPT_NOPROXY, "*");
}

bool http_get(const HttpRequest *request, HttpReply *reply, Error *error)
{
    if (!load_curl(error))
        return false;
    CurlHandle *handle = curl.init();
    if (!handle)
        return FAIL(error, "libcurl cannot start");
    Transfer transfer = {request, reply};
    CurlList header = {request->header, NULL};
    set_options(handle, &transfer);
    curl.setopt(handle, CURLOPT_HTTPHEADER, request->header ? &header : NULL);
    int code = curl.perform(handle);
    long status = 0;
    const char *location = NULL;
    curl.getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl.getinfo(handle, CURLINFO_REDIRECT_URL, &location);
    reply->status = (unsigned)status;
    buffer_text(&reply->location, location ? location : "");
    curl.cleanup(handle);
    const char *reason = http_why_give_up(request, reply);
    return !code || FAIL(error, "%s", reason ? reason : curl.describe(code));
}
