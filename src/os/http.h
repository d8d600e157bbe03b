/* One HTTP request, through libcurl or the system's own client. Either is loaded on first use. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "os/wait.h"

enum {
    HTTP_PATIENCE_SECONDS = 5, /* For a connection, and then for each piece of the reply. */
    HTTP_LONGEST_SECONDS = 120,
    HTTP_OK = 200,
};

#define HTTP_USER_AGENT "ilk/" ILK_VERSION

/* It carries no credentials or cookies, and follows no redirection. */
typedef struct HttpRequest {
    const char *url;
    const char *header; /* One more, as `Name: value`; or null. */
    bool avoids_proxy;
    size_t size_limit;
    Waitable cancel;
} HttpRequest;

typedef struct HttpReply {
    unsigned status;
    Buffer location; /* Of a redirection. */
    Buffer body;
} HttpReply;

static inline void http_reply_deinit(HttpReply *reply)
{
    buffer_deinit(&reply->location);
    buffer_deinit(&reply->body);
}

/* Succeeds if the server has answered, with whatever status. */
MUST_CHECK bool http_get(const HttpRequest *request, HttpReply *reply, Error *error);

/* For the systems' own files: why the transfer must end now, or null. */
static inline const char *http_why_give_up(const HttpRequest *request, const HttpReply *reply)
{
    return is_ready(request->cancel)                ? "the download was cancelled"
           : reply->body.size > request->size_limit ? "the file is too large"
                                                    : NULL;
}
