#include "format/pdb/known_guids.h"

static const struct {
    const char *word;
    Guid value;
} known_guids[GUID_UNKNOWN] = {
#define KNOWN_GUID(id, word, ...) {word, GUID_INIT(__VA_ARGS__)},
#include "format/pdb/known_guids.def"
};

Guid known_guid_value(KnownGuid known)
{
    return known_guids[known].value;
}

const char *known_guid_word(KnownGuid known)
{
    return known_guids[known].word;
}

KnownGuid known_guid_of(Guid guid)
{
    KnownGuid known = 0;
    while (known < GUID_UNKNOWN && !guid_equal(known_guids[known].value, guid))
        known++;
    return known;
}

KnownGuid known_guid_named(Span word)
{
    KnownGuid known = 0;
    while (known < GUID_UNKNOWN && !span_is(word, known_guids[known].word))
        known++;
    return known;
}
