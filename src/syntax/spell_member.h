/* What the parts of the speller ask of each other. */
#pragma once

#include "syntax/speller.h"

void spell_method_name(const Speller *speller, Buffer *text, Span name);

/* Each spells a token of its kind afresh. */
void spell_field(Speller *speller, Buffer *text, Token field);
void spell_method(Speller *speller, Buffer *text, Token token);
void spell_call_site(Speller *speller, Buffer *text, Token token);
