/* Divides the classes into printing jobs of about equal size, however large each class is. */
#pragma once

#include "text/dis/printer.h"

/* A class's head or its end, or some of its members. */
typedef struct PlanStep {
    void (*print_row)(Printer *printer, uint32_t row);
    Table table;
    Rows rows;
    uint32_t type;
    int indent;
} PlanStep;

/* A zeroed Plan is empty. */
typedef struct Plan {
    VECTOR(PlanStep) steps;
    VECTOR(size_t) first_steps; /* The index of each job's first step. */
    size_t room;                /* The rows that the last job can still take. */
} Plan;

/* The plan lasts as long as `printer`, which counts the classes. Any printer can then run a job. */
void plan_init(Plan *plan, Printer *printer);
void plan_deinit(Plan *plan);

void print_job(Printer *printer, const Plan *plan, size_t job);
