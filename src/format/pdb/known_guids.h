/* The languages, hash algorithms and kinds of record that a Portable PDB names by GUID. */
#pragma once

#include "base/guid.h"

typedef enum KnownGuid {
#define KNOWN_GUID(id, word, ...) GUID_##id,
#include "format/pdb/known_guids.def"
    GUID_UNKNOWN
} KnownGuid;

Guid known_guid_value(KnownGuid known);
const char *known_guid_word(KnownGuid known);

KnownGuid known_guid_of(Guid guid);
KnownGuid known_guid_named(Span word);
