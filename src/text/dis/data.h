/* The items of `.data`: what data_index.c finds, and data.c prints. */
#pragma once

#include "text/dis/printer.h"

/* In the order in which the assembler places them. */
typedef enum DataSection {
    DATA_SECTION_WRITABLE,
    DATA_SECTION_PER_THREAD,
    DATA_SECTION_CONSTANT,
    DATA_SECTION_COUNT,
} DataSection;

typedef struct DataExtent {
    uint32_t size;    /* Zero if the type is defined elsewhere, or has no stated size. */
    uint32_t packing; /* The `.pack` of the field's type. */
    uint32_t unit;    /* The size of a plain number. */
    /* A guessed size is whole words with no padding, so that a round trip guesses the same. */
    bool is_guessed;
} DataExtent;

struct DataPiece {
    DataExtent extent;
    DataSection section;
    uint32_t label;
};

/* The index of an address in the subject's `data_addresses`, which must contain it. */
size_t data_index_of(const Subject *subject, uint32_t address);

/* As field_data_address, for the field of a FieldRVA row. */
uint32_t data_address_of_row(const Subject *subject, uint32_t row);

bool data_lies_within(const Image *image, uint32_t address, uint32_t size);
