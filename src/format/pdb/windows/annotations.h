/* What a method's custom records add to the types of its locals and constants: which parts are
 * `dynamic`, and the names of tuples' elements. The values are encoded as in a Portable PDB. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"
#include "format/pdb/windows/custom_info.h"

/* A zeroed Annotations is empty and ready. */
typedef struct Annotations {
    Map queues; /* From a variable's key to the values that have not been taken yet. */
    Buffer key;
    Arena arena;
} Annotations;

MUST_CHECK bool annotations_read(Annotations *annotations, const CustomInfo *info);
void annotations_deinit(Annotations *annotations);

/* The slot of a constant. */
#define NO_SLOT UINT32_MAX

/* Each removes a variable's value and returns it. It is empty if the variable has none. */
Span annotations_take_dynamic(Annotations *annotations, Span name, uint32_t slot);
Span annotations_take_tuple(Annotations *annotations, Span name, uint32_t slot,
                            uint32_t scope_start);
