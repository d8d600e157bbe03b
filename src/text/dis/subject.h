/* Opens the module to be disassembled, and warns of what the text will lack. */
#pragma once

#include "text/dis/disassemble.h"
#include "text/dis/input_file.h"
#include "text/dis/printer.h"

/* A zeroed Subject can be released, and so can one that failed to open. It borrows the input. */
MUST_CHECK bool subject_init(Subject *subject, const InputFile *input,
                             const DisassembleOptions *options, Error *error);
void subject_deinit(Subject *subject);

/* `totals` holds the counts of all printers. */
void subject_report_losses(const Subject *subject, const Printer *totals, const Notices *notices);

/* Whether any work on it takes too little time for a user to notice, or for a thread to pay. */
bool subject_is_small(const Subject *subject);
