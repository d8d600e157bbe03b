#include "debug/downloads/download.h"

#include "debug/session/session_private.h"
#include "host/variables.h"
#include "os/http.h"

enum {
    MOST_REDIRECTIONS = 5,
    HTTP_NOT_FOUND = 404,
};

/* Addresses. Only plain ones are taken, which every client reads in the same way. */

typedef struct Server {
    bool is_secure;
    Span authority; /* The host and any port. */
} Server;

static bool is_made_of(Span text, int (*is_kind)(int), const char *others)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_kind(span_at(text, i)) &&
            span_find(span_of(others), span_at(text, i)) == strlen(others))
            return false;
    return true;
}

static bool server_of(const char *url, Server *server)
{
    Span rest = span_of(url);
    server->is_secure = span_take(&rest, SPAN("https://"));
    if (!is_made_of(rest, isgraph, "") ||
        (!server->is_secure && !span_take(&rest, SPAN("http://"))))
        return false;
    server->authority = span_split(&rest, '/');
    return server->authority.size && is_made_of(server->authority, isalnum, ".-_:[]");
}

static bool is_loopback(Server server)
{
    Span port = server.authority;
    if (span_take(&port, SPAN("[::1]")))
        return is_made_of(port, isdigit, ":");
    Span host = span_split(&port, ':');
    return is_made_of(port, isdigit, "") &&
           (span_is(host, "localhost") || span_is(host, "127.0.0.1"));
}

void url_add_path(Buffer *url, Span path)
{
    for (size_t i = 0; i < path.size; i++)
        if (is_made_of(span_make(&path.data[i], 1), isalnum, "-._~/\\"))
            buffer_char(url, path.data[i] == '\\' ? '/' : path.data[i]);
        else
            buffer_format(url, "%%%02X", path.data[i]);
}

/* The stricter of the setting and the variable holds. A variable that makes no sense allows
 * nothing. */
static DownloadScope scope_of(const Session *session)
{
    const char *text = host_variable(OWN_VARIABLES, DOWNLOADS_VARIABLE);
    DownloadScope scope = DOWNLOADS_ON;
    Error ignored;
    if (*text && !download_scope_parse(span_of(text), &scope, &ignored))
        return DOWNLOADS_OFF;
    return MAXIMUM(scope, session->settings.downloads);
}

bool downloads_are_off(const Session *session)
{
    return scope_of(session) == DOWNLOADS_OFF;
}

bool download_is_allowed(const Session *session, const char *url, Error *error)
{
    Server server;
    DownloadScope scope = scope_of(session);
    if (scope == DOWNLOADS_OFF)
        return FAIL(error, "downloads are off");
    if (!server_of(url, &server))
        return FAIL(error, "that is not a plain HTTP or HTTPS address");
    if (is_loopback(server))
        return true;
    return server.is_secure
               ? scope == DOWNLOADS_ON || FAIL(error, "downloads are limited to loopback")
               : FAIL(error, "plain HTTP is taken only from loopback");
}

/* Downloading. */

static bool ask(Session *session, Download wanted, HttpReply *reply, Error *error)
{
    Server server;
    if (!download_is_allowed(session, wanted.url, error) || !server_of(wanted.url, &server))
        return false;
    if (map_get(&session->failed_servers, server.authority))
        return FAIL(error, "%.*s has failed before", SPAN_ARGS(server.authority));
    HttpRequest request = {wanted.url, wanted.header, is_loopback(server), wanted.size_limit,
                           session->interruptions};
    if (http_get(&request, reply, error))
        return true;
    map_put(&session->failed_servers, server.authority, true);
    return false;
}

/* A server elsewhere must not make us ask one on this machine. */
static bool redirect(Arena *arena, Download *wanted, Span location, Error *error)
{
    Server from, to;
    if (!server_of(wanted->url, &from))
        return false;
    wanted->url = span_at(location, 0) == '/'
                      ? arena_format(arena, "http%s://%.*s%.*s", from.is_secure ? "s" : "",
                                     SPAN_ARGS(from.authority), SPAN_ARGS(location))
                      : arena_string(arena, location);
    return is_loopback(from) || !server_of(wanted->url, &to) || !is_loopback(to) ||
           FAIL(error, "the server redirects to this machine");
}

DownloadOutcome download(Session *session, Download wanted, Buffer *bytes, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    for (int redirections = 0; redirections <= MOST_REDIRECTIONS; redirections++) {
        CLEANUP(http_reply_deinit) HttpReply reply = {0};
        if (!ask(session, wanted, &reply, error))
            return DOWNLOAD_FAILED;
        if (reply.status == HTTP_OK) {
            buffer_add(bytes, buffer_span(&reply.body));
            return DOWNLOAD_DONE;
        }
        error_format(error, "the server answers with the status %u", reply.status);
        if (reply.status / 100 != 3 || !reply.location.size)
            return reply.status == HTTP_NOT_FOUND ? DOWNLOAD_NOT_FOUND : DOWNLOAD_FAILED;
        if (!redirect(&arena, &wanted, buffer_span(&reply.location), error))
            return DOWNLOAD_FAILED;
    }
    error_format(error, "the server redirects more than %d times", MOST_REDIRECTIONS);
    return DOWNLOAD_FAILED;
}
