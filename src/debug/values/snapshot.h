/* A copy of a value that has no variable to stay in, such as a call's result. It lasts while the
 * program runs, and keeps the objects that it refers to from the garbage collector. */
#pragma once

#include "arch/result.h"
#include "debug/values/context.h"

typedef struct Snapshot Snapshot;

/* These return null if the value cannot be read. snapshot_of_result copies what a call has
 * returned; the frame must stand at the machine instruction after that call. */
Snapshot *snapshot_of_variable(Session *session, TargetValue *variable, const Type *type);
Snapshot *snapshot_of_result(Session *session, const Frame *frame, const Type *type);

/* These two accept null, whose value is unavailable. */
void snapshot_destroy(Snapshot *snapshot);
Value snapshot_value(Session *session, const Snapshot *snapshot);

/* Appends its bytes, with each reference as it is now. Fails if it has a by-ref, such as a span's,
 * to something that the garbage collector may have moved. */
MUST_CHECK bool snapshot_bytes(Session *session, const Snapshot *snapshot, Buffer *bytes);

/* Has the program make a box that holds the struct. */
MUST_CHECK bool snapshot_box(const Context *context, const Snapshot *snapshot, Value *box,
                             Error *error);
