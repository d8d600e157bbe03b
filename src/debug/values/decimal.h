/* System.Decimal and its arithmetic, which gives the runtime's results without running it. */
#pragma once

#include "base/buffer.h"

typedef unsigned __int128 DecimalDigits;

enum {
    DECIMAL_SIZE = 16,
    DECIMAL_LARGEST_SCALE = 28,
};

/* The number is `digits` divided by ten to the power of `scale`. It is packed because arenas align
 * to only eight bytes. */
#pragma pack(push, 8)
typedef struct Decimal {
    DecimalDigits digits; /* 96 bits. */
    unsigned scale;
    bool is_negative;
} Decimal;
#pragma pack(pop)

/* As the runtime lays it out. */
Decimal decimal_load(const uint8_t bytes[DECIMAL_SIZE]);
void decimal_store(uint8_t bytes[DECIMAL_SIZE], Decimal number);

void decimal_spell(Buffer *text, Decimal number);

/* The functions that return a bool fail on overflow, or if a divisor is zero. */

/* Digits, with a point and an exponent or without. */
MUST_CHECK bool decimal_parse(Span text, Decimal *number);

/* Keeps `digit_count` significant digits. The runtime keeps 15 of a double, and 7 of a float. */
MUST_CHECK bool decimal_from_real(double real, int digit_count, Decimal *number);
double decimal_to_real(Decimal number);

/* The whole part, without its sign. */
DecimalDigits decimal_truncate(Decimal number);

/* As strcmp. */
int decimal_compare(Decimal a, Decimal b);

MUST_CHECK bool decimal_add(Decimal a, Decimal b, Decimal *result);
MUST_CHECK bool decimal_multiply(Decimal a, Decimal b, Decimal *result);
MUST_CHECK bool decimal_divide(Decimal a, Decimal b, Decimal *result);
MUST_CHECK bool decimal_remainder(Decimal a, Decimal b, Decimal *result);
