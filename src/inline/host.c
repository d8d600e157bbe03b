#include "inline/host.h"

#include "base/macros.h"
#include "base/unicode.h"

void host_file_deinit(HostFile *file)
{
    vector_deinit(&file->lines);
    vector_deinit(&file->words);
    vector_deinit(&file->blocks);
    buffer_deinit(&file->masked);
}

/* The offset of a byte within its UTF-8 character. */
static uint32_t bytes_into_character(Span text, uint32_t position)
{
    static const uint8_t least_leads[] = {0xC2, 0xE0, 0xF0}, greatest_lead = 0xF4;
    for (uint32_t back = 1; back <= MINIMUM(position, COUNT_OF(least_leads)) &&
                            utf8_continues(span_at(text, position - back + 1));
         back++)
        if (span_at(text, position - back) >= least_leads[back - 1])
            return span_at(text, position - back) <= greatest_lead ? back : 0;
    return 0;
}

/* The UTF-16 units that start at a byte. Compilers count an invalid byte as a character too. */
static uint32_t units_at(const HostFile *file, uint32_t position)
{
    if (bytes_into_character(file->text, position))
        return 0;
    return bytes_into_character(file->text, position + 3) == 3 ? 2 : 1;
}

uint32_t host_position(const HostFile *file, uint32_t line, uint32_t column)
{
    if (line - 1 >= file->lines.count)
        return (uint32_t)file->text.size;
    uint32_t position = file->lines.items[line - 1];
    for (uint32_t reached = 1; position < file->text.size; position++) {
        uint32_t units = units_at(file, position);
        if (units && reached >= column)
            break;
        reached += units;
    }
    return position;
}

uint32_t host_line(const HostFile *file, uint32_t position)
{
    size_t low = 1, high = file->lines.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (file->lines.items[middle] <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

uint32_t host_column(const HostFile *file, uint32_t position)
{
    uint32_t column = 1;
    for (uint32_t at = file->lines.items[host_line(file, position) - 1]; at < position; at++)
        column += units_at(file, at);
    return column;
}

const Block *host_block_at(const HostFile *file, uint32_t position)
{
    VECTOR_EACH (block, &file->blocks)
        if (block->directive <= position && position < block->end)
            return block;
    return NULL;
}

uint32_t host_word_at(const HostFile *file, uint32_t position)
{
    size_t low = 1, high = file->words.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (file->words.items[middle].end <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

const HostWord *host_word(const HostFile *file, uint32_t index)
{
    return &file->words.items[MINIMUM(index, file->words.count - 1)];
}

bool host_word_is(const HostFile *file, uint32_t index, const char *choices)
{
    const HostWord *word = host_word(file, index);
    return language_finds(
        file->language, span_make(file->text.data + word->start, word->end - word->start), choices);
}

uint32_t host_line_head(const HostFile *file, uint32_t index)
{
    while (index && !host_word(file, index)->starts_line) {
        index--;
        if (host_word_is(file, index, ") ] }") && host_word(file, index)->partner)
            index = host_word(file, index)->partner;
    }
    return index;
}
