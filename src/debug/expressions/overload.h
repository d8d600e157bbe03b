/* Choosing among methods of one name as C# does, and calling the one that is chosen. */
#pragma once

#include "debug/expressions/syntax/tree.h"
#include "debug/values/context.h"

typedef struct Arguments {
    Value *items;
    uint32_t count;
    TypeList types;              /* The type arguments that were written. */
    Span *labels;                /* The label of each named argument; or null. */
    Passing *passings;           /* Each argument's `in`, `ref` or `out`; or null. */
    Span *texts;                 /* Each argument as it was written; or null. */
    bool has_receiver;           /* The first is what an extension method is called on. */
    bool takes_spans;            /* The framework's overloads for spans count too. */
    struct Evaluator *evaluator; /* Optional. Without it, `params` gathers only into an array. */
} Arguments;

/* A method, and how the arguments are to fill its parameters. */
typedef struct Choice {
    MethodInstance method;
    uint32_t index;            /* Among the candidates. */
    bool is_expanded;          /* The last arguments go into its `params` array. */
    bool lacks_arguments;      /* Some parameters get their defaults. */
    const uint32_t *positions; /* For each argument, the index of its parameter. */
} Choice;

typedef enum Fit {
    FIT_NONE,
    FIT_ONE,
    FIT_AMBIGUOUS,
} Fit;

/* overload_choose_as_declared uses the arguments' declared types, as the compiler does. If no
 * overload accepts those, overload_choose also tries their run-time types, and does not require
 * `ref` or `out`. */
Fit overload_choose_as_declared(Session *session, const Members *methods,
                                const Arguments *arguments, Choice *choice);
Fit overload_choose(Session *session, const Members *methods, const Arguments *arguments,
                    Choice *choice);

/* As overload_choose, but fails with a message that lists the arguments' types. */
MUST_CHECK bool overload_require(Session *session, Span name, const Members *methods,
                                 const Arguments *arguments, Choice *choice, Error *error);

/* Gives one value for each parameter, converted, gathered or defaulted; or null on a failure. */
Value *overload_bind(const Context *context, const Choice *choice, const Arguments *arguments,
                     Error *error);

/* `self` is passed only to an instance method. An instance method without `self` is a
 * constructor. */
MUST_CHECK bool overload_call(const Context *context, const Choice *choice, const Value *self,
                              const Arguments *arguments, Value *result, Error *error);

/* As invoke and value_assign, but for compiled code too, and for the expression's own variables. */
MUST_CHECK bool call_method(const Context *context, const MethodInstance *method, const Value *self,
                            const Value *arguments, Value *result, Error *error);
MUST_CHECK bool value_store(const Context *context, const Value *target, const Value *source,
                            Error *error);

/* A new array of these values, converted to its element type. */
MUST_CHECK bool array_of_values(const Context *context, const Type *element, const Value *values,
                                uint32_t count, Value *array, Error *error);
