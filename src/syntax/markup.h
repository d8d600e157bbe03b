/* Syntax highlighting of IL text as terminal colours, HTML or RTF. The text itself is escaped. */
#pragma once

#include "base/buffer.h"

typedef enum Markup {
    MARKUP_NONE,
    MARKUP_TERMINAL,
    MARKUP_HTML,
    MARKUP_RTF,
} Markup;

void markup_begin(Markup markup, Buffer *output, Span title);

/* `text` is whole lines. */
void markup_text(Markup markup, Buffer *output, Span text);

void markup_end(Markup markup, Buffer *output);
