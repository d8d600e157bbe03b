/* The syntax tree of a C# expression. Types are parsed as expressions too, since only the debugged
 * program can tell whether a name is a type or a value. */
#pragma once

#include "base/list.h"
#include "debug/values/value.h"

typedef enum Operator {
    OPERATOR_NONE,
#define UNARY(id, ...) OPERATOR_##id,
#define BINARY UNARY
#include "debug/expressions/syntax/operators.def"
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
    NODE_BASE,   /* base */
    NODE_UTF8,   /* literal, with `u8` */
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
    NODE_SWITCH,        /* left switch {list}, of arms */
    NODE_WITH,          /* left with third, which is an initialiser */
    NODE_LAMBDA,        /* right (list) => left; the list is of declarations, and right is a type */
    NODE_THROW,         /* throw left */
    NODE_COLLECTION,    /* [list], in which a spread is a range without a start */
    NODE_DECLARATION,   /* left name = right, where left is missing for `var` */
    NODE_AS,            /* left as right */
    NODE_TYPEOF,        /* typeof(left) */
    NODE_DEFAULT,       /* default(left), where left may be missing */
    NODE_SIZEOF,        /* sizeof(left) */
    NODE_CHECKED,       /* checked(left) */
    NODE_UNCHECKED,     /* unchecked(left) */
    NODE_NEW,           /* new left(list) third, where left and the initialiser may be missing */
    NODE_ANONYMOUS,     /* new {list}, with labels */
    NODE_NEW_ARRAY,     /* new left[list] third, of this rank; each of the three may be missing */
    NODE_STACKALLOC,    /* The same. */
    NODE_ARRAY_TYPE,    /* left[], of this rank */
    NODE_NULLABLE_TYPE, /* left? */
    NODE_TUPLE_TYPE,    /* (list) */
    NODE_POINTER_TYPE,  /* left* */
    NODE_KNOWN_TYPE,    /* The declared type of `literal`. Only the evaluator makes these. */

    /* These are only parts of the others. */
    NODE_INITIALISER,   /* {list}, of values, of initialisers and of entries */
    NODE_ENTRY,         /* name = right, or [list] = right */
    NODE_ARM,           /* left when right => third */
    NODE_PATTERN,       /* operation left; or left operation right, for `and` and `or` */
    NODE_VAR_PATTERN,   /* var name; a discard has no name */
    NODE_SHAPE_PATTERN, /* left right third name: a type, positions and properties, each optional */
    NODE_LIST_PATTERN,  /* [list] name */
    NODE_SLICE_PATTERN, /* ..left, where left may be missing */

    /* The statements of a lambda, besides declarations and expressions. */
    NODE_BLOCK,   /* {list} */
    NODE_RETURN,  /* return left */
    NODE_IF,      /* if (left) right else third */
    NODE_LOOP,    /* for (; left; list) right */
    NODE_FOREACH, /* foreach (third in left) right */
    NODE_BREAK,
    NODE_CONTINUE,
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
    uint32_t rank;       /* For a name, how many type arguments are left out, as in `List<>`. */
    bool takes_anything; /* Of `delegate { … }`, which has no list of parameters. */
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

/* How the name of a query's parameter starts, if its members are the query's variables. */
#define TRANSPARENT_PREFIX "<>h__TransparentIdentifier"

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
