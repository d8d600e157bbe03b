/* What the IL of an async method's MoveNext says: where it awaits, and where it ends. This holds
 * for C#, VB and F#'s `task`, and most of it needs no PDB. */
#pragma once

#include "debug/modules/place.h"
#include "target/stack.h"

/* Whether the method is the MoveNext of a compiler's state machine. That may be an iterator's. */
bool place_is_move_next(Place place);

/* The start of a TypeDef row's MoveNext. It has no module if there is no such method. */
Place move_next_of(DebugModule *module, uint32_t type);

/* Whether the method only starts a state machine. */
bool place_is_kickoff(Place place);

/* Whether a field's name is that of the state in a state machine. */
bool field_holds_state(Span name);

/* Moves the place to the await at which its method is suspended in this state. */
MUST_CHECK bool place_find_await(Place *place, int32_t state);

/* The offsets at which a method yields for an await and resumes after it, from the PDB. */
typedef struct AwaitOffsets {
    uint32_t yield, resume;
} AwaitOffsets;

typedef VECTOR(AwaitOffsets) AwaitOffsetList;

/* Appends those of each await. Returns whether the PDB says that the method is async. */
bool place_list_awaits(Place place, AwaitOffsetList *awaits);

/* Moves a place from place_find_await to where the method resumes. */
MUST_CHECK bool place_find_resumption(Place *place);

typedef VECTOR(IlRange) IlRanges;

/* Appends the statements that hand the method's result or exception to whoever awaits it. An async
 * iterator also passes one for each item. */
void place_list_endings(Place place, IlRanges *endings);
bool place_is_in_ending(Place place);

/* Whether the place is in the handler that the compiler wraps around the whole method. */
bool place_is_in_async_handler(Place place);

/* Whether that is the handler of an `async void` method or an async Main. It throws the exception
 * again elsewhere, where nothing can catch it. */
bool place_is_in_fatal_handler(Place place);
