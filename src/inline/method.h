/* The code of one method, and the statement that each of its branches comes from. */
#pragma once

#include "inline/compiled.h"

typedef enum BranchKind {
    BRANCH_PLAIN,
    BRANCH_RESUMES, /* A state machine resumes after an await or a yield. */
    BRANCH_JUMPS,   /* An explicit statement, such as `return` or `break`. */
} BranchKind;

typedef struct Branch {
    uint32_t offset, end, target;
    BranchKind kind;
    uint32_t word; /* The first word of the last statement that starts before the branch. */
} Branch;

typedef VECTOR(Branch) Branches;

/* Start with a zeroed HostMethod. */
typedef struct HostMethod {
    const Host *host;
    const HostFile *file;
    uint32_t row;
    uint32_t kickoff; /* For a state machine's MoveNext, the method that it implements. */
    bool is_async;
    Typing typing;
    Points points;     /* By offset. */
    Branches branches; /* By offset. Reachable branches only. */
} HostMethod;

MUST_CHECK bool host_method_init(HostMethod *method, const Host *host, uint32_t row, Error *error);
void host_method_deinit(HostMethod *method);

/* The last visible point that starts before an offset; or null. */
const Point *method_point_before(const HostMethod *method, uint32_t offset);

/* The instruction that ends at an offset; or null. */
const Instruction *method_instruction_before(const HostMethod *method, uint32_t offset);

/* The unconditional branch that ends at an offset; or null. */
const Branch *method_jump_before(const HostMethod *method, uint32_t offset);

/* Whether a word lies within a statement, after its start. */
bool method_statement_spans(const HostMethod *method, uint32_t word);
