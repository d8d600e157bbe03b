#include "debug/values/time_text.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    TICKS_PER_SECOND = 10000000,
    SECONDS_PER_DAY = 24 * 60 * 60,
    DATE_KIND_BITS = 2, /* The highest of a DateTime's. */
};

#define TICKS_PER_DAY ((uint64_t)TICKS_PER_SECOND * SECONDS_PER_DAY)

static uint64_t bits_of(Session *session, const Value *value, const char *field)
{
    return value_field(session, value, field).bits;
}

static unsigned days_in_year(unsigned year)
{
    return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* Days count from the first of January of the year 1. */
static void spell_date(Buffer *text, uint32_t day)
{
    enum {
        DAYS_IN_400_YEARS = 400 * 365 + 97
    };
    unsigned year = 1 + day / DAYS_IN_400_YEARS * 400, month = 0;
    for (day %= DAYS_IN_400_YEARS; day >= days_in_year(year); year++)
        day -= days_in_year(year);
    const unsigned lengths[] = {31, days_in_year(year) - 337, 31, 30, 31, 30, 31, 31, 30, 31, 30};
    for (; month < COUNT_OF(lengths) && day >= lengths[month]; month++)
        day -= lengths[month];
    buffer_format(text, "%04u-%02u-%02u", year, month + 1, day + 1);
}

static void spell_clock(Buffer *text, uint64_t ticks)
{
    unsigned seconds = (unsigned)(ticks / TICKS_PER_SECOND % SECONDS_PER_DAY);
    buffer_format(text, "%02u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if (ticks % TICKS_PER_SECOND)
        buffer_format(text, ".%07" PRIu64, ticks % TICKS_PER_SECOND);
}

static uint64_t ticks_of_date(Session *session, const Value *date)
{
    return bits_of(session, date, "_dateData") << DATE_KIND_BITS >> DATE_KIND_BITS;
}

static void spell_moment(Buffer *text, uint64_t ticks)
{
    spell_date(text, (uint32_t)(ticks / TICKS_PER_DAY));
    buffer_char(text, ' ');
    spell_clock(text, ticks);
}

static void spell_date_time(Session *session, Buffer *text, const Value *value)
{
    spell_moment(text, ticks_of_date(session, value));
}

/* It keeps the moment in UTC. */
static void spell_date_time_offset(Session *session, Buffer *text, const Value *value)
{
    Value moment = value_field(session, value, "_dateTime");
    int minutes = (int16_t)bits_of(session, value, "_offsetMinutes");
    spell_moment(text, ticks_of_date(session, &moment) + (uint64_t)minutes * 60 * TICKS_PER_SECOND);
    buffer_format(text, " %c%02d:%02d", minutes < 0 ? '-' : '+', abs(minutes) / 60,
                  abs(minutes) % 60);
}

static void spell_time_span(Session *session, Buffer *text, const Value *value)
{
    uint64_t ticks = bits_of(session, value, "_ticks");
    if ((int64_t)ticks < 0) {
        buffer_char(text, '-');
        ticks = 0 - ticks;
    }
    if (ticks >= TICKS_PER_DAY)
        buffer_format(text, "%" PRIu64 ".", ticks / TICKS_PER_DAY);
    spell_clock(text, ticks);
}

static void spell_date_only(Session *session, Buffer *text, const Value *value)
{
    spell_date(text, (uint32_t)bits_of(session, value, "_dayNumber"));
}

static void spell_time_only(Session *session, Buffer *text, const Value *value)
{
    spell_clock(text, bits_of(session, value, "_ticks"));
}

static void spell_guid(Session *session, Buffer *text, const Value *value)
{
    buffer_format(text, "%08x-%04x-%04x", (uint32_t)bits_of(session, value, "_a"),
                  (uint16_t)bits_of(session, value, "_b"), (uint16_t)bits_of(session, value, "_c"));
    for (char field[] = "_d"; field[1] <= 'k'; field[1]++)
        buffer_format(text, "%s%02x", strchr("df", field[1]) ? "-" : "",
                      (uint8_t)bits_of(session, value, field));
}

bool value_spell_invariant(Session *session, Buffer *text, const Value *value)
{
    static const struct {
        const char *type;
        void (*spell)(Session *, Buffer *, const Value *);
    } ways[] = {{"DateTime", spell_date_time}, {"DateTimeOffset", spell_date_time_offset},
                {"TimeSpan", spell_time_span}, {"DateOnly", spell_date_only},
                {"TimeOnly", spell_time_only}, {"Guid", spell_guid}};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        if (type_is(value->type, "System", ways[i].type) && (value->handle || value->simulated)) {
            ways[i].spell(session, text, value);
            return true;
        }
    return false;
}
