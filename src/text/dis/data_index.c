/* Finds the initial data of fields. The image does not record its size; the field's type implies
 * it. */
#include <stdlib.h>

#include "syntax/defaults.h"
#include "text/dis/data.h"
#include "text/dis/parts.h"

#define NO_LABEL UINT32_MAX

static DataExtent extent_of_field(const Metadata *metadata, uint32_t field)
{
    Cursor signature = cursor_at(metadata_blob(metadata, FIELD_SIGNATURE, field), 1);
    signature_skip_modifiers(&signature);
    ElementType element = cursor_u8(&signature);
    Token type = element == ELEMENT_VALUE_TYPE ? signature_type_token(&signature) : 0;
    if (token_table(type) != TABLE_TYPE_DEF)
        return (DataExtent){element_size(element), .unit = element_size(element)};
    uint32_t layout = metadata_find_first(metadata, CLASS_LAYOUT_PARENT, type);
    return (DataExtent){.size = metadata_number(metadata, CLASS_LAYOUT_SIZE, layout),
                        .packing = metadata_number(metadata, CLASS_LAYOUT_PACKING, layout)};
}

uint32_t stored_data_address(const Metadata *metadata, uint32_t field)
{
    uint32_t row = metadata_find_first(metadata, FIELD_RVA_FIELD, token_make(TABLE_FIELD, field));
    return field ? metadata_number(metadata, FIELD_RVA_ADDRESS, row) : 0;
}

bool data_lies_within(const Image *image, uint32_t address, uint32_t size)
{
    return address && size <= LARGEST_DATA &&
           MAXIMUM(size, 1) <=
               (uint64_t)image_from_rva(image, address).size + image_zeros_after(image, address);
}

/* The C++ compiler gives `__ImageBase` the address zero, which is no data. */
uint32_t field_data_address(const Subject *subject, uint32_t field)
{
    const Module *module = &subject->module;
    uint32_t address = stored_data_address(&module->metadata, field);
    return address && data_lies_within(&module->image, address,
                                       extent_of_field(&module->metadata, field).size)
               ? address
               : 0;
}

/* The field of a FieldRVA row; zero if that is out of range. */
static uint32_t field_of_row(const Metadata *metadata, uint32_t row)
{
    Token field = metadata_token(metadata, FIELD_RVA_FIELD, row);
    return metadata_has(metadata, field) ? token_row(field) : 0;
}

uint32_t data_address_of_row(const Subject *subject, uint32_t row)
{
    return field_data_address(subject, field_of_row(&subject->module.metadata, row));
}

static uint32_t size_of_fixup(const VtableFixup *fixup)
{
    return MAXIMUM(fixup->count, 1) * fixup_slot_size(fixup->flags);
}

void index_data(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    Numbers *addresses = &subject->data_addresses;
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA))
        if (data_address_of_row(subject, row))
            VECTOR_PUSH(addresses, data_address_of_row(subject, row));
    VECTOR_EACH (fixup, &subject->native.fixups)
        VECTOR_PUSH(addresses, fixup->rva);
    VECTOR_SORT(addresses, compare_u32);
    size_t distinct = 0;
    VECTOR_EACH (address, addresses)
        if (!distinct || *address != addresses->items[distinct - 1])
            addresses->items[distinct++] = *address;
    addresses->count = distinct;
}

size_t data_index_of(const Subject *subject, uint32_t address)
{
    const Numbers *addresses = &subject->data_addresses;
    const uint32_t *found =
        bsearch(&address, addresses->items, addresses->count, sizeof address, compare_u32);
    return (size_t)(found - addresses->items);
}

static DataPiece *piece_at(const Subject *subject, uint32_t address)
{
    return &subject->data[data_index_of(subject, address)];
}

static DataSection section_of(const Subject *subject, uint32_t address)
{
    const Image *image = &subject->module.image;
    PeRange per_thread = subject->native.thread_data;
    return address - per_thread.rva < per_thread.size ? DATA_SECTION_PER_THREAD
           : image_is_writable(image, address) && !image->ready_to_run_header.size
               ? DATA_SECTION_WRITABLE
               : DATA_SECTION_CONSTANT;
}

static bool copies_layout(const Subject *subject)
{
    return dialect_conventions(&subject->options->dialect)->copies_data_layout;
}

static void widen(Subject *subject, uint32_t address, DataExtent part)
{
    DataExtent *extent = &piece_at(subject, address)->extent;
    if (!part.size) {
        extent->is_guessed = !copies_layout(subject);
        part.size = room_at(subject, address);
        part.unit = extent->is_guessed ? DEFAULT_DATA_ALIGNMENT : 0;
    }
    extent->size = MAXIMUM(extent->size, part.size);
    extent->packing = extent->is_guessed ? 0 : MAXIMUM(extent->packing, part.packing);
    extent->unit = MAXIMUM(extent->unit, part.unit);
}

static void measure_pieces(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    ROWS_EACH (row, metadata_all(metadata, TABLE_FIELD_RVA)) {
        uint32_t field = field_of_row(metadata, row), address = field_data_address(subject, field);
        if (address)
            widen(subject, address, extent_of_field(metadata, field));
    }
    VECTOR_EACH (fixup, &subject->native.fixups)
        widen(subject, fixup->rva, (DataExtent){.size = size_of_fixup(fixup)});
}

/* A program may read beyond a field's type, as into a table that the field only starts. So an item
 * takes in whatever follows it that is neither zeros nor anything known. */
static void take_in_unclaimed_bytes(Subject *subject)
{
    for (size_t i = 0; i < subject->data_addresses.count; i++) {
        uint32_t address = subject->data_addresses.items[i];
        Span bytes = image_from_rva(&subject->module.image, address);
        bytes.size = MINIMUM(bytes.size, room_at(subject, address));
        DataExtent *extent = &subject->data[i].extent;
        extent->size = MAXIMUM(extent->size, (uint32_t)span_trim_zeros(bytes).size);
    }
}

/* A guessed size would absorb the next item's padding, so guessed items come last in their
 * section. */
static uint32_t rank_of(const Subject *subject, const DataPiece *piece)
{
    return copies_layout(subject) ? 0 : piece->section * 2 + piece->extent.is_guessed;
}

/* Labels are numbered by rank and address; or, in diffable text, by the names of the fields. */
static void label_pieces(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    uint32_t given = 0;
    Rows all_fields = metadata_all(metadata, TABLE_FIELD);
    ROWS_EACH (field, subject->options->diffable
                          ? sort_rows(metadata, all_fields, FIELD_NAME, &subject->arena)
                          : (Rows){0}) {
        uint32_t address = field_data_address(subject, field);
        if (address && piece_at(subject, address)->label == NO_LABEL)
            piece_at(subject, address)->label = given++;
    }
    for (uint32_t rank = 0; rank < DATA_SECTION_COUNT * 2; rank++)
        for (size_t i = 0; i < subject->data_addresses.count; i++)
            if (subject->data[i].label == NO_LABEL && rank_of(subject, &subject->data[i]) == rank)
                subject->data[i].label = given++;
}

void describe_data(Subject *subject)
{
    const Numbers *addresses = &subject->data_addresses;
    subject->data = ARENA_NEW(&subject->arena, DataPiece, addresses->count);
    for (size_t i = 0; i < addresses->count; i++)
        subject->data[i] =
            (DataPiece){.section = section_of(subject, addresses->items[i]), .label = NO_LABEL};
    measure_pieces(subject);
    if (knows_all_boundaries(subject) && !copies_layout(subject))
        take_in_unclaimed_bytes(subject);
    label_pieces(subject);
}
