/* Errors are values. A function that can fail returns false and fills in the caller's Error with a
 * code for the caller and a sentence for the user: lower case, no full stop, naming what was
 * expected and where. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "base/macros.h"

typedef enum ErrorCode {
    ERROR_GENERAL,         /* Malformed input, or any other failure that no code below describes. */
    ERROR_NO_SUCH_FILE,    /* A file or a folder does not exist. */
    ERROR_SYSTEM,          /* The system refused to read, write or create a file. */
    ERROR_NOT_AN_ASSEMBLY, /* The bytes are no PE image, or one without a CLI header. */
    ERROR_DIAGNOSED,       /* The text has errors, which the diagnostics or findings list. */
    ERROR_WOULD_OVERWRITE, /* The output would replace a file that must be kept. */
} ErrorCode;

typedef struct Error {
    ErrorCode code;
    char message[1024];
} Error;

/* Sets the message, and sets the code to ERROR_GENERAL. If the message does not fit, the middles of
 * long paths and names are elided, so that the cause stays readable. */
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_list(Error *error, const char *format, va_list arguments) VPRINTF_LIKE(2);

/* Puts "CONTEXT: " before the message that is there, and keeps the code. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* These set the error and evaluate to false: `return FAIL(error, "…");` */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
#define FAIL_AS(kind, error, ...) (error_format(error, __VA_ARGS__), (error)->code = (kind), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

/* Receives a library's non-fatal messages for the user. A null Notices discards them. */
typedef struct Notices {
    void (*report)(void *context, const char *message); /* Null to drop them. */
    void *context;
} Notices;

void notice(const Notices *notices, const char *format, ...) PRINTF_LIKE(2);
