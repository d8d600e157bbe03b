#include "format/layout/tail.h"

#include "base/varint.h"

enum {
    CERTIFICATE_ALIGNMENT = 8
};

/* Unlike any other directory, that of the certificates has an offset in the file. */
Tail tail_of(const Image *image)
{
    size_t start = image_loaded_end(image);
    PeRange range = image->directories[PE_DIRECTORY_CERTIFICATES];
    Tail tail = {span_skip(image->bytes, start), .had_strong_name = image_is_signed(image)};
    if (range.rva >= start && range.size &&
        span_slice(image->bytes, range.rva, range.size, &tail.certificates)) {
        tail.before.size = range.rva - start;
        tail.after = span_skip(image->bytes, (size_t)range.rva + range.size);
    }
    return tail;
}

static Span data_before(const Tail *tail)
{
    bool is_padding = tail->certificates.size && tail->before.size < CERTIFICATE_ALIGNMENT &&
                      !span_trim_zeros(tail->before).size;
    return is_padding ? (Span){0} : tail->before;
}

size_t tail_data_size(const Tail *tail)
{
    return data_before(tail).size + tail->after.size;
}

void tail_record(Layout *layout, const Image *image, bool with_signatures)
{
    Tail tail = tail_of(image);
    if (!with_signatures)
        tail = (Tail){data_before(&tail), .after = tail.after};
    put_number(&layout->tail, tail.had_strong_name);
    put_bytes(&layout->tail, tail.before);
    put_bytes(&layout->tail, tail.certificates);
    buffer_add(&layout->tail, tail.after);
}

Tail tail_recorded(const Layout *layout)
{
    Cursor input = cursor_over(buffer_span(&layout->tail));
    Tail tail = {.had_strong_name = take_number(&input)};
    tail.before = take_bytes(&input);
    tail.certificates = take_bytes(&input);
    tail.after = cursor_rest(&input);
    return tail;
}

void tail_append(const Tail *tail, bool with_certificates, Buffer *file)
{
    buffer_add(file, with_certificates ? tail->before : data_before(tail));
    buffer_add(file, with_certificates ? tail->certificates : (Span){0});
    buffer_add(file, tail->after);
}
