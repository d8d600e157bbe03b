/* Methods and their parameters as C# spells them. */
#pragma once

#include "debug/session/session.h"

/* Appends `(int a, out string b)`. For a state machine's MoveNext, uses the kickoff method's
 * parameters. */
void parameters_spell(Buffer *text, Place place);

/* Appends `Pair<int>.Put<string>(in int a, out string b)`, with the frame's type arguments. */
void frame_spell_method(Buffer *text, Session *session, const Frame *frame);

/* Appends `Program.Mix(a = 6, b = 7)`. */
void frame_spell_call(Buffer *text, Session *session, const Frame *frame);

/* Appends ` at Program.cs:9`, if the place has a line. */
void place_spell_line(Buffer *text, Place place);
