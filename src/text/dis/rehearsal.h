/* A rehearsal assembles the module's text in memory, to find what the layout still lacks. It is the
 * only way to be sure of an image that is not as Roslyn writes them. */
#pragma once

#include "format/layout/layout.h"
#include "text/dis/printer.h"

/* Gives the layout its patch. Fails if the text cannot be assembled. */
MUST_CHECK bool rehearse(const Subject *subject, Layout *layout);
