/* What the files that make and realise pending values share. */
#pragma once

#include "debug/expressions/meaning.h"
#include "debug/expressions/pending.h"

/* What a lambda's body gives for some types of parameters. */
typedef struct Trial {
    struct Trial *next;
    TypeList parameters;
    bool is_sound;
    Value *returned;
    uint32_t count;
} Trial;

struct Pending {
    const Node *node;
    Evaluator evaluator; /* Its context and its error are out of date. */
    Context real;
    BoundName *visible;
    Arguments items; /* Of a collection expression, or of `new(…)`. */
    Trial *trials;
    const char *problem;
};

/* `items` may be null. */
Value pending_value(Evaluator *evaluator, const Node *node, const Arguments *items);
MUST_CHECK bool meaning_of_pending(Evaluator *evaluator, const Node *node, Meaning *meaning);
MUST_CHECK bool meaning_of_throw(Evaluator *evaluator, const Node *node, Meaning *meaning);

/* Lambdas, and methods' names (lambdas.c). */
bool function_converts(Pending *function, const Type *to);
MUST_CHECK bool function_realise(Evaluator *evaluator, Pending *function, const Type *to,
                                 Value *value);
const Type *function_natural_type(Pending *function, Error *error);
int function_compare(Pending *function, const Type *a, const Type *b);
bool function_infer(Pending *function, const Type *parameter, const Inference *inference);

/* Collection expressions (collections.c). */
MUST_CHECK bool meaning_of_collection(Evaluator *evaluator, const Node *node, Meaning *meaning);
bool collection_converts(const Pending *collection, const Type *to);
MUST_CHECK bool collection_realise(Evaluator *evaluator, const Pending *collection, const Type *to,
                                   Value *value);
const Type *collection_natural_type(const Pending *collection);
int collection_compare(const Pending *collection, const Type *a, const Type *b);
void collection_infer(const Pending *collection, const Type *parameter, const Inference *inference);

/* The arguments of a `params` collection, as a collection expression. */
Value collection_of_arguments(Evaluator *evaluator, const Value *items, uint32_t count);
