/* What a check has found, as lines for people and editors, or as JSON for tools. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "analysis/check/check.h"

/* Start with `stream` set, and with findings_use_json if that is wanted. */
typedef struct Findings {
    FILE *stream;
    json_t *json;
    size_t count, unreadable;
    Map warnings;       /* Those already printed; each is printed once. */
    CheckReport totals; /* Only its counts of methods are used. */
} Findings;

void findings_deinit(Findings *findings);
void findings_use_json(Findings *findings);

void findings_add(Findings *findings, const char *assembly, const CheckReport *report);
void findings_add_unreadable(Findings *findings, const char *assembly, const Error *error);

/* Says how many methods were checked, and returns the exit status. */
int findings_finish(Findings *findings);
