/* The conventions of Microsoft's disassembler, for the tools that match its text. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "syntax/literal.h"

enum {
    FIRST_PART_SIZE = 50
};

static bool print_if_exact(Buffer *text, double value, unsigned size, bool keeps_zeros)
{
    char digits[40];
    int precision = size == sizeof(float) ? 8 : 17;
    snprintf(digits, sizeof digits, keeps_zeros ? "%#.*g" : "%.*g", precision, value);
    double read_back = strtod(digits, NULL);
    if (!isfinite(value) || (size == sizeof(float) ? (float)read_back : read_back) != value)
        return false;
    buffer_text(text, digits);
    return true;
}

static bool ildasm_float_operand(Buffer *text, uint64_t bits, unsigned size)
{
    double value = float_from_bits(bits, size);
    return value == 0 ? spell_float(text, bits, size) : print_if_exact(text, value, size, false);
}

static bool ildasm_float_constant(Buffer *text, uint64_t bits, unsigned size)
{
    return print_if_exact(text, float_from_bits(bits, size), size, true);
}

static bool is_plain(Span units)
{
    for (size_t i = 0; i + 1 < units.size; i += 2) {
        unsigned unit = load_u16(units.data + i);
        if (unit > '~' || (!isprint((int)unit) && unit != '\t' && unit != '\n' && unit != '\r'))
            return false;
    }
    return units.size % 2 == 0;
}

/* The length of the next part of a long string. A part must not end in a backslash. */
static size_t part_length(Span units, size_t limit)
{
    if (units.size / 2 <= limit + 2)
        return units.size / 2;
    size_t length = limit;
    while (length && units.data[2 * length - 2] == '\\')
        length--;
    return length ? length : (limit + 1) & ~(size_t)1;
}

static void print_part(Buffer *text, Span units, size_t length)
{
    buffer_char(text, '"');
    for (size_t i = 0; i < length; i++) {
        uint8_t character = units.data[2 * i];
        size_t special = span_find(SPAN("\t\n\r?\\\""), character);
        if (special < 6)
            buffer_char(text, '\\');
        buffer_char(text, special < 3 ? "tnr"[special] : character);
    }
    buffer_char(text, '"');
}

/* Prints a `bytearray` unless the string is plain ASCII. A long string is split into parts joined
 * by `+`, each on a new line with the indent of the current line. */
static void ildasm_string(Buffer *text, Span units)
{
    if (!is_plain(units)) {
        buffer_text(text, "bytearray ");
        spell_bytes(text, units);
        return;
    }
    Span line = buffer_last_line(text);
    size_t indent = 0;
    while (indent < line.size && line.data[indent] == ' ')
        indent++;
    for (size_t limit = FIRST_PART_SIZE;; limit = FIRST_PART_SIZE + line.size - indent) {
        size_t length = part_length(units, limit);
        print_part(text, units, length);
        units = span_skip(units, 2 * length);
        if (!units.size)
            return;
        buffer_char(text, '\n');
        buffer_fill(text, ' ', indent);
        buffer_text(text, "+ ");
    }
}

const TextConventions ildasm_conventions = {
    .literals = {.string = ildasm_string,
                 .float_operand = ildasm_float_operand,
                 .float_constant = ildasm_float_constant,
                 .trims_64_bit_integers = true},
    .names_generics_in_references = true,
    .names_unnamed_parameters = true,
    .spells_property_convention = true,
    .spells_types_in_attributes = true,
    .names_locals_only_with_lines = true,
    .copies_data_layout = true,
    .puts_res_beside_text = true,
    .how_to_skip_pdb = "leave out -LINENUM",
};
