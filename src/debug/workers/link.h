/* The connection between ilk and one of its workers, and the messages that pass over it.
 *
 * ilk tells a worker to leave its process by closing its side. So the worker acts the same whether
 * ilk quits or is killed. */
#pragma once

#include "debug/session/session.h"
#include "debug/workers/codec.h"
#include "os/stream.h"
#include "target/lifetime.h"

typedef enum MessageKind {
    /* From ilk. */
    MESSAGE_START,     /* The first: a WorkerStart. */
    MESSAGE_CHANGES,   /* To the shared state. */
    MESSAGE_RECEIPT,   /* The last news has reached the user. */
    MESSAGE_CANCEL,    /* Overtakes requests: see control_cancel. */
    MESSAGE_INTERRUPT, /* Overtakes requests: see control_interrupt. */

    /* ilk's requests, each of which gets one reply. */
    MESSAGE_CONNECT, /* A Connection: attach to the process. */
    MESSAGE_ASK,     /* For the face. */
    MESSAGE_CONTINUE,
    MESSAGE_PAUSE,
    MESSAGE_TERMINATE,
    MESSAGE_DETACH,

    /* From the worker. */
    MESSAGE_STATUS,  /* A WorkerStatus, and changes to the shared state. */
    MESSAGE_REPLY,   /* An error's text or null, and the face's answer. */
    MESSAGE_NEWS,    /* For the front end. The worker waits for MESSAGE_RECEIPT. */
    MESSAGE_STALLED, /* A call into the runtime's library does not return. */
} MessageKind;

typedef struct Message {
    MessageKind kind;
    Span body;
} Message;

/* A zeroed Link is closed. */
typedef struct Link {
    Stream socket;
    Buffer received;
    size_t taken; /* How much of `received` has been given out as messages. */
} Link;

void link_deinit(Link *link);

/* If the other side has gone, the next link_receive says so. */
void link_send(const Link *link, MessageKind kind, Span body);

/* Waits for some bytes. Fails once the other side has closed. */
MUST_CHECK bool link_receive(Link *link);

/* Takes the next message, if all of it has come. Its body lasts until the next link_receive. */
MUST_CHECK bool link_take(Link *link, Message *message);

typedef struct WorkerStart {
    const char *face;
    Span face_options;
    uint32_t process_id;
    const char *program; /* The file to read before its module loads; or null. */
    bool is_launched;    /* By ilk itself, just now. */
    Span changes;        /* The whole shared state. */
} WorkerStart;

void worker_start_code(Codec *codec, WorkerStart *start);

typedef struct Connection {
    bool is_starting; /* ilk holds the process at startup, and has prepared `start`. */
    TargetStart start;
    bool stops_at_entry;
} Connection;

void connection_code(Codec *codec, Connection *connection);

typedef struct WorkerStatus {
    SessionState state; /* After a connection, SESSION_IDLE means that the worker is done. */
    uint32_t stop_count;
    StopReason reason; /* Of the last stop. */
    ThreadId thread;
    bool is_stepping;
} WorkerStatus;

void worker_status_code(Codec *codec, WorkerStatus *status);
