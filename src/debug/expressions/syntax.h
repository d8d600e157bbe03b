/* The syntax tree of a C# expression. Types are parsed as expressions too, since only the debugged
 * program can tell whether a name is a type or a value. */
#pragma once

#include "base/list.h"
#include "debug/values/value.h"

typedef enum Operator {
    OPERATOR_NONE,
#define UNARY(id, ...) OPERATOR_##id,
#define BINARY UNARY
#include "debug/expressions/operators.def"
    OPERATOR_COUNT
} Operator;

typedef struct OperatorInfo {
    const char *text, *method, *method_in_place;
    int precedence; /* Zero for a unary one. */
} OperatorInfo;

extern const OperatorInfo operator_infos[OPERATOR_COUNT];

static inline bool operator_compares(Operator operation)
{
    return operator_infos[operation].precedence == operator_infos[OPERATOR_EQUAL].precedence ||
           operator_infos[operation].precedence == operator_infos[OPERATOR_LESS].precedence;
}

static inline bool operator_tests_equality(Operator operation)
{
    return operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL;
}

static inline bool operator_shifts(Operator operation)
{
    return operator_infos[operation].precedence == operator_infos[OPERATOR_SHIFT_LEFT].precedence;
}

typedef enum NodeKind {
    NODE_LITERAL,
    NODE_NAME,   /* name<list> */
    NODE_MEMBER, /* left.name<list> */
    NODE_CALL,   /* left(list) */
    NODE_INDEX,  /* left[list] */
    NODE_GUARD,  /* left? before a dot or a bracket */
    NODE_CHAIN,  /* left, which has guards and is as far as they reach */
    NODE_TUPLE,  /* (list) */
    NODE_TEXT,   /* $"list", of literals and holes */
    NODE_HOLE,   /* {left literal}, where that is an alignment and a format, or empty */
    NODE_GROUP,  /* (left) */

    /* These bind less tightly than a dot. */
    NODE_UNARY,         /* operation left */
    NODE_BINARY,        /* left operation right */
    NODE_LOGICAL,       /* left && right, or left || right */
    NODE_COALESCE,      /* left ?? right */
    NODE_EQUALITY,      /* left = right, or left <> right, in VB and F# */
    NODE_CONDITIONAL,   /* left ? right : third */
    NODE_ASSIGN,        /* left operation= right */
    NODE_PREFIX,        /* operation left, for ++ and -- */
    NODE_POSTFIX,       /* left operation */
    NODE_RANGE,         /* left..right, where either may be missing */
    NODE_CAST,          /* (right)left */
    NODE_IS,            /* left is right, which is a pattern */
    NODE_PATTERN,       /* operation left; or left operation right, for `and` and `or` */
    NODE_AS,            /* left as right */
    NODE_TYPEOF,        /* typeof(left) */
    NODE_DEFAULT,       /* default(left) */
    NODE_SIZEOF,        /* sizeof(left) */
    NODE_CHECKED,       /* checked(left) */
    NODE_UNCHECKED,     /* unchecked(left) */
    NODE_NEW,           /* new left(list) */
    NODE_NEW_ARRAY,     /* new left[right] {list}, where left or right may be missing */
    NODE_ARRAY_TYPE,    /* left[], of this rank */
    NODE_NULLABLE_TYPE, /* left? */
    NODE_TUPLE_TYPE,    /* (list) */
    NODE_KIND_COUNT
} NodeKind;

typedef enum Passing {
    PASSING_VALUE,
    PASSING_IN,
    PASSING_REF, /* Or `out`. */
} Passing;

typedef struct Node {
    NodeKind kind;
    Span text; /* All of it, for messages. */
    Span name;
    Span label;      /* Of an argument or a tuple's element, as in `label: value`. */
    Passing passing; /* Of an argument. */
    Operator operation;
    uint32_t rank;
    Value literal;
    const struct Node *left, *right, *third;
    LIST(struct Node) list;
    struct Node *next;
} Node;

typedef struct Grammar {
    bool equals_compares; /* `=` and `<>` compare, as in VB and F#. */
    bool is_assignment;   /* The text is an assignment: its first `=` assigns in any language. */
    bool never_assigns;   /* Whatever would change a variable is refused. */
} Grammar;

#define NEVER_ASSIGNS "a condition, a message or a hover never assigns"

static inline bool language_compares_with_equals(KnownGuid language)
{
    return language == GUID_VISUAL_BASIC || language == GUID_FSHARP;
}

/* The tree borrows the text, and lasts until the program runs again. Gives null on a failure. */
const Node *expression_parse(Session *session, Span text, Grammar grammar, Error *error);

/* literal_take removes a number, character or string from the start of the text. Call it only if
 * literal_starts is true. */
bool literal_starts(Span text);
MUST_CHECK bool literal_take(Session *session, Span *text, Value *value, Error *error);

/* Removes the characters of an interpolated string that come before its next hole or its end; or
 * with `in_hole`, those before the hole's end. */
MUST_CHECK bool literal_take_part(Span *text, bool is_verbatim, bool in_hole, Buffer *units,
                                  Error *error);
