/* Gives files to a target, and then random changes of them, which are the same on every run.
 *
 * ilk-replay --target=NAME --fixtures=FOLDER [--every-variant] [--changes=COUNT] FILE...
 *
 * Each input is in the scratch folder while it runs, and so is still there after a finding. */
#include <stdio.h>
#include <stdlib.h>

#include "cells.h"
#include "harness.h"
#include "sandbox.h"

enum {
    MOST_EDITS = 3,
    LONGEST_PIECE = 24,
};

typedef VECTOR(Span) Inputs;

static unsigned short state[3];

static size_t below(size_t limit)
{
    return limit ? (size_t)nrand48(state) % limit : 0;
}

static Span piece_of(Span bytes)
{
    Span rest = span_skip(bytes, below(bytes.size));
    size_t size = 1 + below(LONGEST_PIECE);
    return span_make(rest.data, MINIMUM(size, rest.size));
}

/* Most keep the size, since a binary format survives no other. */
static void edit(Buffer *input, const Inputs *all)
{
    static const uint8_t extremes[] = {0, 1, 0x7F, 0x80, 0xFF};
    size_t place = below(input->size), left = input->size - place;
    Span piece = piece_of(all->items[below(all->count)]);
    switch (left ? below(6) : 0) {
    case 0:
        buffer_insert(input, place, piece);
        break;
    case 1:
        piece.size = MINIMUM(piece.size, left);
        memmove(input->data + place, input->data + place + piece.size, left - piece.size);
        input->size -= piece.size;
        break;
    case 2:
        input->data[place] = span_at(piece, 0);
        break;
    case 3:
        input->data[place] = extremes[below(COUNT_OF(extremes))];
        break;
    default:
        input->data[place] ^= (uint8_t)(1 << below(8));
    }
}

/* The target gets a block of just its size, so that ASan sees a read beyond it. */
static void run(Span input)
{
    scratch_write("input", input);
    uint8_t *copy = malloc(MAXIMUM(input.size, 1));
    if (copy && input.size)
        memcpy(copy, input.data, input.size);
    harness_run(span_make(copy, input.size));
    free(copy);
}

static void run_changed(const Inputs *all)
{
    CLEANUP(buffer_deinit) Buffer input = {0};
    buffer_add(&input, all->items[below(all->count)]);
    for (size_t edits = 1 + below(MOST_EDITS); edits > 0; edits--)
        if (below(2) || !change_a_cell(input.data, input.size, state))
            edit(&input, all);
    run(buffer_span(&input));
}

static bool read_inputs(char **arguments, Arena *arena, Inputs *inputs, Error *error)
{
    for (; *arguments; arguments++) {
        CLEANUP(mapped_file_deinit) MappedFile file = {0};
        if (span_starts_with(span_of(*arguments), SPAN("--")))
            continue;
        if (!mapped_file_init(&file, *arguments, error))
            return false;
        VECTOR_PUSH(inputs, arena_copy(arena, file.bytes));
    }
    return inputs->count || FAIL(error, "expected some files");
}

int main(int argc, char **argv)
{
    (void)argc;
    harness_start(argv);
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Inputs inputs = {0};
    Error error;
    if (!read_inputs(argv + 1, &arena, &inputs, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    const char *count = harness_argument(argv, "--changes=");
    size_t changes = count ? strtoul(count, NULL, 10) : 0;
    VECTOR_EACH (input, &inputs)
        run(*input);
    for (size_t i = 0; i < changes; i++)
        run_changed(&inputs);
    fprintf(stderr, "%zu inputs gave no finding\n", inputs.count + changes);
    return 0;
}
