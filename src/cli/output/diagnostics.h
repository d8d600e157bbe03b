/* The three forms in which commands word diagnostics. Each sink appends lines to a buffer as the
 * tool reports, so that printing them afterwards needs no memory. */
#pragma once

#include "base/buffer.h"
#include "base/diagnostic.h"

/* `file:line:column: error: …`, then the line, and a caret under the place. */
DiagnosticSink worded_with_excerpts(Buffer *lines);

/* `file(line) : error : …` */
DiagnosticSink worded_like_ilasm(Buffer *lines);

/* `file(line,column): error CODE: …` */
DiagnosticSink worded_like_compilers(Buffer *lines);
