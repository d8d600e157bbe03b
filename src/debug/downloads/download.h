/* Fetching a file from an address that may come from anybody's PDB. */
#pragma once

#include "debug/session/session.h"

typedef struct Download {
    const char *url;
    const char *header; /* One more, as `Name: value`; or null. */
    size_t size_limit;
} Download;

typedef enum DownloadOutcome {
    DOWNLOAD_DONE,
    DOWNLOAD_NOT_FOUND,
    DOWNLOAD_FAILED,
} DownloadOutcome;

bool downloads_are_off(const Session *session);

/* Fails unless the session may ask that address. */
MUST_CHECK bool download_is_allowed(const Session *session, const char *url, Error *error);

/* A server that cannot be reached is not tried again while the process lives. */
DownloadOutcome download(Session *session, Download wanted, Buffer *bytes, Error *error);

/* Appends text as a part of an address's path. A backslash becomes a slash. */
void url_add_path(Buffer *url, Span path);
