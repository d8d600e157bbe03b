/* The end of the text: the fingerprint that guards the MVID, and the layout. */
#pragma once

#include "text/dis/printer.h"

/* Whether the text gets those. Only one that is whole and in the module's own order can use them.
 */
bool text_has_layout(const DisassembleOptions *options);

/* Whether the layout keeps the image's bytes and signatures, and not only its tokens. */
bool layout_keeps_bytes(const Subject *subject);

/* Call it after all else has been printed. */
void print_layout(Printer *totals);
