/* Functions shared by the speller's source files. */
#pragma once

#include "syntax/speller.h"

void spell_method_name(const Speller *speller, Buffer *text, Span name);

/* Each prints a token of its kind, without using the cache. */
void spell_field(Speller *speller, Buffer *text, Token field);
void spell_method(Speller *speller, Buffer *text, Token token);
void spell_call_site(Speller *speller, Buffer *text, Token token);
