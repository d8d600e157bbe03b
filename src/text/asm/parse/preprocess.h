/* `#define`, `#ifdef`, `#include` and `.typedef`, which all replace text with other text. */
#pragma once

#include "text/asm/diagnostics.h"

/* Whether the text may hold any of those. It may only be a comment that does. */
bool may_need_preprocessing(Span text);

/* Makes the source's text of its files, in order from the index `first`. `folders`, ending in null,
 * are searched for includes. */
void preprocess(Source *source, size_t first, const char *const *folders,
                DiagnosticLog *diagnostics);
