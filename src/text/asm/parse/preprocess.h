/* `#define`, `#ifdef`, `#include` and `.typedef`, which all replace text with other text. */
#pragma once

#include "text/asm/diagnostics.h"

/* A quick test for these directives. It can be a false positive, as when a comment holds one. */
bool may_need_preprocessing(Span text);

/* Preprocesses the source's files, from index `first` on, into its text. The null-terminated
 * `folders` are searched for includes. */
void preprocess(Source *source, size_t first, const char *const *folders,
                DiagnosticLog *diagnostics);
