/* Text in a legacy code page, which the system's own tables convert. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Appends the text as UTF-8. `code_page` is .NET's name, such as "windows-1252". Bytes that stand
 * for no character become U+FFFD, so this fails only if the system lacks the code page. */
MUST_CHECK bool code_page_decode(const char *code_page, Span bytes, Buffer *utf8, Error *error);
