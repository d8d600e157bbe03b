/* The code of one method, and which statement each of its branches comes of. */
#pragma once

#include "inline/compiled.h"

typedef enum BranchKind {
    BRANCH_PLAIN,
    BRANCH_RESUMES, /* A state machine goes back to where it was. */
    BRANCH_JUMPS,   /* A statement such as `return` or `break` goes where it says. */
} BranchKind;

typedef struct Branch {
    uint32_t offset, end, target;
    BranchKind kind;
    uint32_t word; /* The first of the last statement that starts before it. */
} Branch;

typedef VECTOR(Branch) Branches;

/* Start with a zeroed one. */
typedef struct HostMethod {
    const Host *host;
    const HostFile *file;
    uint32_t row;
    uint32_t kickoff; /* The method that it stands for, if it is a state machine's. */
    bool is_async;
    Typing typing;
    Points points;     /* By offset. */
    Branches branches; /* The same, and only those that are reached. */
} HostMethod;

MUST_CHECK bool host_method_init(HostMethod *method, const Host *host, uint32_t row, Error *error);
void host_method_deinit(HostMethod *method);

/* The last visible point that starts before an offset; or null. */
const Point *method_point_before(const HostMethod *method, uint32_t offset);

/* The instruction that ends at an offset; or null. */
const Instruction *method_instruction_before(const HostMethod *method, uint32_t offset);

/* The same for a branch that is always taken. */
const Branch *method_jump_before(const HostMethod *method, uint32_t offset);

/* Whether a word lies within a statement, after its start. */
bool method_statement_spans(const HostMethod *method, uint32_t word);
