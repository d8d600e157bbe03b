/* The decoded value of a pseudo custom attribute. Each has at most one fixed argument, and all of
 * their arguments are numbers or strings. */
#pragma once

#include "text/asm/program.h"

typedef enum NamedArgument {
#define NAMED(id, name, is_text) ARGUMENT_##id,
#include "text/asm/link/pseudo_arguments.def"
    ARGUMENT_COUNT,
} NamedArgument;

/* A set of named arguments: those from `first` to `last` in pseudo_arguments.def. */
#define ARGUMENTS_FROM(first, last) ((2U << ARGUMENT_##last) - (1U << ARGUMENT_##first))

typedef struct Argument {
    bool is_given;
    uint32_t number;
    Span text; /* Borrowed from the attribute. */
} Argument;

typedef struct PseudoArguments {
    Argument fixed, named[ARGUMENT_COUNT];
} PseudoArguments;

/* Fails if the value is malformed, or has a named argument outside the set `allowed`. */
MUST_CHECK bool pseudo_arguments_read(PseudoArguments *arguments, const Attribute *attribute,
                                      uint32_t allowed);

/* Appends the marshalling descriptor that a MarshalAsAttribute stands for (ECMA-335 II.23.4). Fails
 * if an argument is missing or out of range. */
MUST_CHECK bool add_marshal_descriptor(Buffer *descriptor, const PseudoArguments *arguments);
