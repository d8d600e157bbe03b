#include "debug/workers/link.h"

void link_deinit(Link *link)
{
    stream_close(&link->socket);
    buffer_deinit(&link->received);
    *link = (Link){0};
}

static void message_code(Codec *codec, Message *message)
{
    CODEC_ENUM(codec, &message->kind, UINT32_MAX);
    codec_span(codec, &message->body);
}

void link_send(const Link *link, MessageKind kind, Span body)
{
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    Codec codec = codec_writing(&bytes);
    message_code(&codec, &(Message){kind, body});
    stream_offer(link->socket, buffer_span(&bytes));
}

bool link_receive(Link *link)
{
    Buffer *received = &link->received;
    if (link->taken)
        memmove(received->data, received->data + link->taken, received->size - link->taken);
    received->size -= link->taken;
    link->taken = 0;
    return stream_read(link->socket, received);
}

bool link_take(Link *link, Message *message)
{
    *message = (Message){0};
    Codec codec = codec_reading(buffer_since(&link->received, link->taken));
    message_code(&codec, message);
    if (!codec.input.failed)
        link->taken = link->received.size - cursor_remaining(&codec.input);
    return !codec.input.failed;
}

void worker_start_code(Codec *codec, WorkerStart *start)
{
    codec_string(codec, &start->face);
    codec_span(codec, &start->face_options);
    codec_u32(codec, &start->process_id);
    codec_string(codec, &start->program);
    codec_flag(codec, &start->is_launched);
    codec_span(codec, &start->changes);
}

void connection_code(Codec *codec, Connection *connection)
{
    TargetStart *start = &connection->start;
    codec_flag(codec, &connection->is_starting);
    codec_flag(codec, &start->is_launched);
    codec_flag(codec, &start->enlarges_stacks);
    codec_plain(codec, &start->main_stack, sizeof start->main_stack);
    codec_string(codec, &start->image_log_folder);
    codec_flag(codec, &connection->stops_at_entry);
}

void worker_status_code(Codec *codec, WorkerStatus *status)
{
    CODEC_ENUM(codec, &status->state, SESSION_STOPPED);
    codec_u32(codec, &status->stop_count);
    CODEC_ENUM(codec, &status->reason, STOP_UNHANDLED);
    codec_u32(codec, &status->thread);
    codec_flag(codec, &status->is_stepping);
}
