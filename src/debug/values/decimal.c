#include "debug/values/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDE_DIGIT_COUNT = 96, /* Room for a product, or for a number scaled to any other's. */
    SCALE_OF_NOTHING = 47, /* Beyond it, no digit of a 64-bit product is left. */
    SCALE_BYTE = 2,
    SIGN_BYTE = 3,
    SIGN_BIT = 0x80,
};

#define DIGITS_LIMIT ((DecimalDigits)1 << 96)

Decimal decimal_load(const uint8_t bytes[DECIMAL_SIZE])
{
    return (Decimal){(DecimalDigits)load_u32(bytes + 4) << 64 | load_u64(bytes + 8),
                     bytes[SCALE_BYTE], bytes[SIGN_BYTE] & SIGN_BIT};
}

void decimal_store(uint8_t bytes[DECIMAL_SIZE], Decimal number)
{
    store_u32(bytes, 0);
    bytes[SCALE_BYTE] = (uint8_t)number.scale;
    bytes[SIGN_BYTE] = number.is_negative ? SIGN_BIT : 0;
    store_u32(bytes + 4, (uint32_t)(number.digits >> 64));
    store_u32(bytes + 8, (uint32_t)number.digits);
    store_u32(bytes + 12, (uint32_t)(number.digits >> 32));
}

void decimal_spell(Buffer *text, Decimal number)
{
    if (number.is_negative && number.digits)
        buffer_char(text, '-');
    size_t start = text->size;
    for (unsigned place = 0; number.digits || place <= number.scale; place++, number.digits /= 10) {
        if (place && place == number.scale)
            buffer_insert(text, start, SPAN("."));
        char digit = (char)('0' + number.digits % 10);
        buffer_insert(text, start, span_make(&digit, 1));
    }
}

/* An exact result on its way to being rounded. Its lowest digit comes first. */
typedef struct WideDecimal {
    int digits[WIDE_DIGIT_COUNT];
    int scale;
    bool is_negative;
    bool has_more; /* Something other than zeros follows its lowest digit. */
} WideDecimal;

static WideDecimal widen(Decimal number, unsigned scale)
{
    WideDecimal wide = {.scale = (int)scale, .is_negative = number.is_negative};
    for (unsigned place = scale - number.scale; number.digits; number.digits /= 10)
        wide.digits[place++] = (int)(number.digits % 10);
    return wide;
}

/* Brings each digit back to between 0 and 9. */
static void carry(WideDecimal *wide)
{
    for (int place = 0; place + 1 < WIDE_DIGIT_COUNT; place++) {
        int excess = (wide->digits[place] + 10) / 10 - 1;
        wide->digits[place] -= 10 * excess;
        wide->digits[place + 1] += excess;
    }
}

static int compare_sizes(const WideDecimal *a, const WideDecimal *b)
{
    for (int place = WIDE_DIGIT_COUNT; place-- > 0;)
        if (a->digits[place] != b->digits[place])
            return a->digits[place] - b->digits[place];
    return 0;
}

static void add_size(WideDecimal *wide, const WideDecimal *other, int sign)
{
    for (int place = 0; place < WIDE_DIGIT_COUNT; place++)
        wide->digits[place] += sign * other->digits[place];
    carry(wide);
}

/* Multiplies by ten, and adds a digit. */
static void append_digit(WideDecimal *wide, int digit)
{
    memmove(wide->digits + 1, wide->digits, sizeof wide->digits - sizeof *wide->digits);
    wide->digits[0] = digit;
}

/* Drops the lowest digits, and rounds a half to the even neighbour. Fails if the rest do not fit.
 */
static bool round_off(const WideDecimal *wide, int dropped, DecimalDigits *digits)
{
    *digits = 0;
    for (int place = WIDE_DIGIT_COUNT; place-- > dropped && *digits < DIGITS_LIMIT;)
        *digits = *digits * 10 + (unsigned)(place < 0 ? 0 : wide->digits[place]);
    if (dropped > 0 && dropped <= WIDE_DIGIT_COUNT) {
        bool has_more = wide->has_more;
        for (int place = 0; place < dropped - 1; place++)
            has_more |= wide->digits[place] != 0;
        int first = wide->digits[dropped - 1];
        *digits += first > 5 || (first == 5 && (has_more || *digits % 2));
    }
    return *digits < DIGITS_LIMIT;
}

static bool narrow(const WideDecimal *wide, Decimal *result)
{
    for (int scale = MINIMUM(MAXIMUM(wide->scale, 0), DECIMAL_LARGEST_SCALE); scale >= 0; scale--) {
        DecimalDigits digits = 0;
        if (round_off(wide, wide->scale - scale, &digits)) {
            *result = (Decimal){digits, (unsigned)scale, wide->is_negative};
            return true;
        }
    }
    return false;
}

static void drop_last_zeros(Decimal *number, int least_scale)
{
    for (; (int)number->scale > MAXIMUM(least_scale, 0) && number->digits % 10 == 0;
         number->scale--)
        number->digits /= 10;
}

bool decimal_parse(Span text, Decimal *number)
{
    WideDecimal wide = {0};
    bool is_fraction = false;
    for (; text.size && tolower(text.data[0]) != 'e'; text = span_skip(text, 1)) {
        if (text.data[0] == '.') {
            is_fraction = true;
        } else if (wide.digits[WIDE_DIGIT_COUNT - 2]) {
            wide.has_more |= text.data[0] != '0';
            wide.scale -= !is_fraction;
        } else {
            append_digit(&wide, text.data[0] - '0');
            wide.scale += is_fraction;
        }
    }
    char exponent[8] = {0};
    snprintf(exponent, sizeof exponent, "%.*s", SPAN_ARGS(span_skip(text, 1)));
    wide.scale -= (int)strtol(exponent, NULL, 10);
    return narrow(&wide, number);
}

bool decimal_from_real(double real, int digit_count, Decimal *number)
{
    char text[32];
    snprintf(text, sizeof text, "%.*e", digit_count - 1, fabs(real));
    if (!isfinite(real) || !decimal_parse(span_of(text), number))
        return false;
    drop_last_zeros(number, 0);
    number->is_negative = real < 0;
    return true;
}

double decimal_to_real(Decimal number)
{
    double digits = (double)(uint64_t)number.digits + ldexp((double)(number.digits >> 64), 64);
    return (number.is_negative ? -digits : digits) / pow(10, number.scale);
}

DecimalDigits decimal_truncate(Decimal number)
{
    while (number.scale-- > 0)
        number.digits /= 10;
    return number.digits;
}

int decimal_compare(Decimal a, Decimal b)
{
    WideDecimal first = widen(a, DECIMAL_LARGEST_SCALE), second = widen(b, DECIMAL_LARGEST_SCALE);
    if (a.is_negative != b.is_negative && (a.digits || b.digits))
        return a.is_negative ? -1 : 1;
    return a.is_negative ? compare_sizes(&second, &first) : compare_sizes(&first, &second);
}

bool decimal_add(Decimal a, Decimal b, Decimal *result)
{
    unsigned scale = MAXIMUM(a.scale, b.scale);
    WideDecimal first = widen(a, scale), second = widen(b, scale);
    bool first_is_larger = compare_sizes(&first, &second) >= 0;
    WideDecimal *larger = first_is_larger ? &first : &second;
    add_size(larger, first_is_larger ? &second : &first, a.is_negative == b.is_negative ? 1 : -1);
    return narrow(larger, result);
}

/* The runtime drops the scale of some products that come to zero. */
bool decimal_multiply(Decimal a, Decimal b, Decimal *result)
{
    WideDecimal first = widen(a, a.scale), second = widen(b, b.scale);
    WideDecimal product = {.scale = first.scale + second.scale,
                           .is_negative = a.is_negative != b.is_negative};
    for (int i = 0; i < WIDE_DIGIT_COUNT / 2; i++)
        for (int j = 0; j < WIDE_DIGIT_COUNT / 2; j++)
            product.digits[i + j] += first.digits[i] * second.digits[j];
    carry(&product);
    bool are_short = (a.digits | b.digits) <= UINT32_MAX;
    if (are_short ? product.scale > SCALE_OF_NOTHING : !a.digits || !b.digits)
        product = (WideDecimal){0};
    return narrow(&product, result);
}

/* Long division. The dividend becomes the quotient, and the remainder is returned. */
static WideDecimal divide(WideDecimal *dividend, const WideDecimal *divisor)
{
    WideDecimal remainder = {.scale = dividend->scale, .is_negative = dividend->is_negative};
    for (int place = WIDE_DIGIT_COUNT; place-- > 0;) {
        append_digit(&remainder, dividend->digits[place]);
        for (dividend->digits[place] = 0; compare_sizes(&remainder, divisor) >= 0;
             dividend->digits[place]++)
            add_size(&remainder, divisor, -1);
    }
    return remainder;
}

/* An exact quotient has no more places than it needs, or than the dividend has beyond the divisor.
 */
bool decimal_divide(Decimal a, Decimal b, Decimal *result)
{
    if (!b.digits)
        return false;
    WideDecimal quotient = widen(a, DECIMAL_LARGEST_SCALE + 1 + b.scale),
                divisor = widen(b, b.scale);
    WideDecimal remainder = divide(&quotient, &divisor);
    quotient.scale -= divisor.scale;
    quotient.is_negative = a.is_negative != b.is_negative;
    quotient.has_more = compare_sizes(&remainder, &(WideDecimal){0});
    if (!narrow(&quotient, result))
        return false;
    WideDecimal whole = widen(a, a.scale);
    remainder = divide(&whole, &divisor);
    drop_last_zeros(result,
                    compare_sizes(&remainder, &(WideDecimal){0}) ? 0 : (int)a.scale - (int)b.scale);
    return true;
}

bool decimal_remainder(Decimal a, Decimal b, Decimal *result)
{
    if (!b.digits)
        return false;
    unsigned scale = MAXIMUM(a.scale, b.scale);
    WideDecimal dividend = widen(a, scale), divisor = widen(b, scale);
    if (compare_sizes(&dividend, &divisor) < 0) {
        *result = a;
        return true;
    }
    WideDecimal remainder = divide(&dividend, &divisor);
    return narrow(&remainder, result);
}
