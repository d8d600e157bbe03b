/* Errors are values. A function that can fail returns false and fills in the caller's Error with a
 * sentence for the user: lower case, no full stop, naming what was expected and where. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#include "base/macros.h"

typedef struct Error {
    char message[1024];
} Error;

/* A message that does not fit loses the middles of its long paths and names, and keeps its cause.
 */
void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_format_list(Error *error, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Puts "CONTEXT: " before the message that is there. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* As above, and false: `return FAIL(error, "…");` */
#define FAIL(error, ...) (error_format(error, __VA_ARGS__), false)
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)

/* Where a library sends what the user should hear although the work goes on. */
typedef struct Notices {
    void (*report)(void *context, const char *message);
    void *context;
} Notices;

void notice(const Notices *notices, const char *format, ...) PRINTF_LIKE(2);
