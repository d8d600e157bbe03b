/* A place in the code, and what the PDB says of it. */
#pragma once

#include "debug/modules/module.h"
#include "format/il/body.h"
#include "format/il/opcode.h"
#include "format/pdb/names.h"
#include "format/pdb/sequence_points.h"
#include "target/stack.h"

typedef struct Place {
    DebugModule *module;
    uint32_t method; /* A MethodDef row. */
    uint32_t offset;
} Place;

typedef VECTOR(Place) Places;

static inline bool place_same_method(Place a, Place b)
{
    return a.module == b.module && a.method == b.method;
}

/* The method's name in the metadata, without its type's. */
static inline Span place_own_name(Place place)
{
    return metadata_string(debug_module_metadata(place.module), METHOD_NAME, place.method);
}

bool places_have_method(const Places *places, Place method);

static inline Token place_token(Place place)
{
    return token_make(TABLE_METHOD, place.method);
}

typedef struct SourceLine {
    DebugModule *module;
    uint32_t document;
    uint32_t line;                         /* Zero if there is none. */
    uint32_t column, end_line, end_column; /* Of a statement. */
} SourceLine;

/* The method's sequence points. Damaged ones read as none. */
void place_points(Place place, SequencePoints *points);

MUST_CHECK bool place_body(Place place, MethodBody *body, Error *error);

bool place_has_points(Place place);

/* Why the method can take no breakpoint, as a clause that ends a sentence; null if it can. */
const char *place_why_no_breakpoint(Place place);

/* Sets an internal breakpoint, which the user does not see. Returns null on failure. */
TargetBreakpoint *place_break(Place place);

/* Hidden code counts as part of the line before it. */
SourceLine place_line(Place place);

/* Whether the method's source is in a high-level language, whose compiler generates names, and not
 * in IL. */
bool place_has_high_level_source(Place place);

KnownGuid place_language(Place place);

bool place_starts_instruction(Place place);

/* Whether the method has any of these implementation flags. */
bool place_has_flag(Place place, uint32_t flags);

bool place_is_virtual(Place place);

/* Zero if it has no IL. */
size_t place_code_size(Place place);

/* Whether the method is a JIT intrinsic, whose calls the JIT may replace with its own code. */
bool place_is_intrinsic(Place place);

/* The code from one sequence point to the next. */
typedef struct SequenceRange {
    IlRange range;
    SourceLine line; /* No line, if it is hidden or no point covers it. */
} SequenceRange;

SequenceRange place_sequence_range(Place place);

typedef VECTOR(Instruction) Instructions;

/* Appends the method's instructions as far as they can be decoded. Returns the index of the first
 * at the place or after it. */
size_t place_instructions(Place place, Instructions *instructions);

bool instruction_calls_name(const Metadata *metadata, const Instruction *instruction, Span callee);

typedef VECTOR(uint32_t) IlOffsets;

/* Appends the offsets of the method's other instructions, best substitute for a breakpoint first:
 * those that always run just before the place, then those that follow it. */
void place_substitutes(Place place, IlOffsets *offsets);

/* Appends where the user sees the method begin. An async method or an iterator begins in its
 * MoveNext, and in each copy that an edit has made of that. */
void place_entries(DebugModule *module, uint32_t method, Places *places);

/* The start of the entry point; or of an async Main, if the entry point only waits for that. */
Place place_of_main(DebugModule *program);

/* For a caller's frame, the runtime reports the last sequence point before the call. This gives the
 * call instruction itself. */
Place place_of_call(Place place);

/* Where sequence points are far apart, the callee's name locates a call better. Moves the place to
 * the call of `callee` before the offset `end`, if there is exactly one. */
bool place_find_call(Place *place, uint32_t end, Span callee);

/* Appends the method's name as in the source, if that is in a high-level language. */
void place_name_method(Buffer *text, Place place);
void place_name_instance(Buffer *text, Place place, SpelledArguments arguments);

/* Appends `A, B, C`, with each name once, and only a count of those beyond the first few. */
void places_name_methods(Buffer *text, const Places *places);

/* The async method or iterator whose MoveNext this is, or zero. */
uint32_t place_kickoff_method(Place place);
