/* Values that the interpreter works out, so that showing them neither changes nor blocks the
 * program (see interpreter/machine.h).
 *
 * An object that an interpreted method creates, such as a proxy, is not in the process. A Value
 * reaches it through a Simulated, which records the path to it: a call's result, a field of that
 * result, and so on. If the process has run meanwhile, the call is interpreted again. A Simulated
 * lasts until the program is resumed. */
#pragma once

#include "debug/values/snapshot.h"

/* As `invoke`. If the method has to really run, `result->needs_call` is set with the failure. */
MUST_CHECK bool simulate_call(const Context *context, const MethodInstance *method,
                              const Value *self, const Value *arguments, Value *result,
                              Error *error);

/* The same, for a method that would leave the program as it is. For any other, and for one that has
 * to really run, it fails and leaves `error` alone. */
MUST_CHECK bool simulate_reading_call(const Context *context, const MethodInstance *method,
                                      const Value *self, const Value *arguments, Value *result,
                                      Error *error);

/* What a static field holds once its type is initialised. It fails in the same way. */
MUST_CHECK bool simulate_static(const Context *context, const Member *field, Value *result,
                                Error *error);

/* A field of an object or a struct of the process, as it is in memory. */
Value simulate_field(Session *session, const Value *object, const Member *field);

/* A struct of which the debugger has a copy. */
Value simulate_snapshot(Session *session, const Snapshot *snapshot, const Type *type);

/* How a variable of the type is laid out. Fails if that is unknown, or it is larger than 64 KB. */
MUST_CHECK bool type_flatten(Session *session, const Type *type, ValueLayout *layout);

/* Null if it is unknown, as for a pointer or a by-ref, which have no method table. */
const Type *type_of_method_table(Session *session, uint64_t table);

/* Whether the type has an initialiser that the program has not run. */
bool type_awaits_initialiser(Session *session, const Type *type);

/* The name of a delegate's method; or empty. */
Span delegate_method_name(Session *session, const Value *delegate);

/* The parts of a simulated value. simulated_neighbour is the value `index` items after a
 * variable. */
Value simulated_field(Simulated *object, const Member *field, const Type *declared);
Value simulated_item(Simulated *array, uint32_t position, const Type *declared);
Value simulated_neighbour(Simulated *variable, uint32_t index, const Type *declared);

void simulated_read_string(Simulated *string, uint32_t count, Buffer *units);
ArrayShape simulated_shape(Simulated *array);

/* The address of the object or struct in the machine's memory; or zero. Use simulated_address for
 * an input of the evaluation that is under way, and simulated_identity at any other time. */
uint64_t simulated_address(Simulated *value);
uint64_t simulated_identity(Simulated *value);

/* Makes a simulated value a real one, by having the program make the calls that led to it. */
MUST_CHECK bool value_realise(const Context *context, Value *value, Error *error);
