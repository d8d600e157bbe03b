/* A self-contained single file holds its runtime, and a record that says which build that is. */
#pragma once

#include "base/span.h"

typedef struct RuntimeRecord {
    Span library_id; /* Of the build's debugging library. Empty if there is no record. */
    uint32_t major_version;
} RuntimeRecord;

/* The size of an id depends on the system. The result borrows from the executable. */
RuntimeRecord runtime_record_find(Span executable, size_t id_size);
