/* Writing the IL of an expression, for what only compiled code can do: lambdas, and calls with
 * spans.
 *
 * The evaluator itself is the compiler. With `only_types` it works out no values, and if its
 * context also has an Emitter, each step writes the IL that would. A Value then has an IlOperand in
 * place of any content. Each result goes into a local of its own, so the stack is empty between
 * steps.
 *
 * Every function here may be called without an Emitter too, and then gives only a type. */
#pragma once

#include "debug/expressions/compile/unit.h"

/* Pieces of IL text. Only `load` is always there. */
typedef struct IlOperand {
    struct Emitter *home;
    const char *load, *address;
    const char *before_store, *store; /* These go around the load of a new value. */
} IlOperand;

/* One method, which is the `Invoke` of a class of its own. */
typedef struct Emitter {
    Unit *unit;
    const char *class_name;
    Buffer locals, code;
    unsigned local_count, label_count;
    VECTOR(Value) captures; /* The values from outside, which the constructor puts into fields. */
    bool runs_at_once;      /* It cannot outlive the frame, so it may use the frame's memory. */
} Emitter;

void emitter_init(Emitter *emitter, Unit *unit);
void emitter_deinit(Emitter *emitter);

/* Adds the class to the unit. If `delegate` is given, the method `Make` makes one of that type. */
void emitter_finish(Emitter *emitter, Signature signature, const Type *delegate);

/* As `newobj` names it. */
const char *emitter_constructor(const Emitter *emitter);

/* Appends instructions, which must leave the stack as it was. */
void emit(const Context *context, const char *format, ...) PRINTF_LIKE(2);

/* Appends instructions that leave one value of the type, or none if that is void. */
Value emit_value(const Context *context, const Type *type, const char *format, ...) PRINTF_LIKE(3);

/* A new variable, which has no value yet. */
Value emit_local(const Context *context, const Type *type);
Value emit_default(const Context *context, const Type *type);

/* The variable that some instructions give the address of. */
Value emit_variable_at(const Context *context, const Type *type, const char *address);

/* A variable's value as it is now, through which the variable can still be reached. */
Value emit_read(const Context *context, const Value *variable);

/* A value of the program or of an outer lambda, as this one's own field. */
Value emit_capture(const Context *context, const Value *value);

const char *emit_label(const Context *context);

/* The text of the instructions that load a value, or its address. */
const char *il_load(const Context *context, const Value *value);
const char *il_address(const Context *context, const Value *value);

/* As il_names.h. */
const char *il_type(const Context *context, const Type *type);
const char *il_owner(const Context *context, const Type *type);

/* Text that lasts until the program runs again. */
const char *il_text(const Context *context, const char *format, ...) PRINTF_LIKE(2);
